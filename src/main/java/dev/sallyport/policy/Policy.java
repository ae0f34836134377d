package dev.sallyport.policy;

import static java.util.Objects.requireNonNullElse;

import dev.sallyport.protocol.Decision;
import dev.sallyport.protocol.PolicyBundle;
import dev.sallyport.spec.PolicySpec;
import java.util.Comparator;
import java.util.List;

/** The pooled rules of all the policies that bind a sandbox. */
public final class Policy {
    public static final String PROTECTED_PATH = "protected-path";
    public static final String UNMATCHED = "unmatched";

    /** Among equally strict decisions the names choose, so that not even the reported rule depends on order. */
    private static final Comparator<Decision> STRICTEST_FIRST = Comparator.comparingInt(Decision::strictness)
            .reversed()
            .thenComparing(decision -> decision.policy() == null)
            .thenComparing(decision -> requireNonNullElse(decision.policy(), ""))
            .thenComparing(Decision::rule);

    private final List<Rule> rules;
    private final List<SandboxPath> protectedPaths;
    private final boolean escalateUnmatched;
    private final PathResolver allVolumes;

    /** For policies that {@link PolicyValidation} has passed. */
    public Policy(List<PolicyBundle.NamedPolicy> policies, PathResolver allVolumes) {
        this.allVolumes = allVolumes;
        this.rules = policies.stream()
                .flatMap(policy -> policy.spec().rules().stream().map(rule -> Rule.of(policy.name(), rule)))
                .sorted(Comparator.comparing(Rule::decision, STRICTEST_FIRST))
                .toList();
        this.protectedPaths = policies.stream()
                .flatMap(policy -> policy.spec().protectedPaths().stream())
                .map(SandboxPath::of)
                .toList();
        this.escalateUnmatched = !policies.isEmpty()
                && policies.stream().allMatch(policy -> policy.spec().unmatched() == PolicySpec.Unmatched.ESCALATE);
    }

    public Decision evaluate(NormalisedCall call) {
        NamedFolders folders = new NamedFolders(allVolumes);
        for (Facet facet : call.facets()) {
            if (touchesProtectedPath(facet, folders)) {
                return new Decision.Deny(
                        PROTECTED_PATH, null, "A protected path may be reached by " + describe(call, facet) + ".");
            }
        }
        return call.facets().stream()
                .map(facet -> judge(call, facet, folders))
                .min(STRICTEST_FIRST)
                .orElseThrow();
    }

    private boolean touchesProtectedPath(Facet facet, NamedFolders folders) {
        return switch (facet) {
            case Facet.Bare _ -> false;
            case Facet.Unstated _ -> !protectedPaths.isEmpty();
            case Facet.OnPath path -> protectedPaths.stream().anyMatch(guarded -> folders.endangers(path, guarded));
        };
    }

    private Decision judge(NormalisedCall call, Facet facet, NamedFolders folders) {
        for (Rule rule : rules) {
            if (rule.appliesTo(call, facet, folders)) {
                return rule.decision();
            }
        }
        String reason = "No rule allows " + describe(call, facet) + ".";
        return escalateUnmatched
                ? new Decision.Escalate(UNMATCHED, null, reason)
                : new Decision.Deny(UNMATCHED, null, reason);
    }

    /** Names the argument and not its resolved value, which could tell the agent where a link leads. */
    private static String describe(NormalisedCall call, Facet facet) {
        return switch (facet) {
            case Facet.Bare _ -> "tool '" + call.tool() + "'";
            case Facet.OnPath path -> "the " + path.role().written() + " in '" + path.argument() + "'";
            case Facet.Unstated unstated -> "an absent or empty '" + unstated.argument() + "'";
        };
    }
}
