package dev.sallyport.policy;

import static java.util.Objects.requireNonNullElse;

import dev.sallyport.protocol.Decision;
import dev.sallyport.spec.RuleSpec;
import java.util.List;

/** A rule, ready to judge facets. */
record Rule(Decision decision, Match match, List<Match> unless) {
    static Rule of(String policy, RuleSpec spec) {
        Decision decision = switch (spec.decision()) {
            case ALLOW -> new Decision.Allow(spec.name(), policy);
            case ESCALATE ->
                new Decision.Escalate(
                        spec.name(), policy, requireNonNullElse(spec.reason(), "A person must approve this call."));
            case DENY ->
                new Decision.Deny(spec.name(), policy, requireNonNullElse(spec.reason(), "Policy forbids this call."));
        };
        return new Rule(
                decision,
                new Match(spec.match()),
                spec.unless().stream().map(Match::new).toList());
    }

    boolean appliesTo(NormalisedCall call, Facet facet, NamedFolders folders) {
        Truth applies = match.holds(call, facet, folders);
        for (Match exception : unless) {
            if (applies != Truth.NO) {
                applies = applies.and(exception.holds(call, facet, folders).not());
            }
        }
        return switch (decision) {
            case Decision.Allow _ -> applies == Truth.YES;
            case Decision.Escalate _, Decision.Deny _ -> applies != Truth.NO;
        };
    }
}
