package dev.sallyport.policy;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sallyport.spec.MatchSpec;
import dev.sallyport.spec.PolicySpec;
import dev.sallyport.spec.ProfileSpec;
import dev.sallyport.spec.RuleSpec;
import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.Json;
import dev.sallyport.text.Problems;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The checks on policies and profiles that their schemas cannot make. What fails them never loads. */
public final class PolicyValidation {
    private PolicyValidation() {}

    public static void check(PolicySpec policy) throws InvalidInputException {
        Problems problems = new Problems();
        Problems.each("spec.protectedPaths", policy.protectedPaths(), (at, path) -> checkPath(at, path, problems));
        problems.requireUniqueNames("spec.rules", policy.rules(), RuleSpec::name);
        Problems.each("spec.rules", policy.rules(), (at, rule) -> {
            checkMatch(at + ".match", rule.match(), problems);
            Problems.each(at + ".unless", rule.unless(), (field, exception) -> checkMatch(field, exception, problems));
        });
        problems.throwIfAny();
    }

    public static void check(String name, ProfileSpec profile) throws InvalidInputException {
        Problems problems = new Problems();
        if (BuiltInProfiles.isReserved(name)) {
            problems.add("metadata.name", "'" + name + "' is reserved for a built-in profile; choose another name");
        }
        problems.requireUniqueNames("spec.tools", profile.tools(), ProfileSpec.Tool::name);
        Problems.each("spec.tools", profile.tools(), (at, tool) -> {
            problems.requireUniqueNames(at + ".arguments", tool.arguments(), ProfileSpec.Argument::name);
            Problems.each(at + ".arguments", tool.arguments(), (field, argument) -> {
                if (argument.roles().isEmpty() && Boolean.TRUE.equals(argument.recursive())) {
                    problems.add(field + ".roles", "a recursive argument is a path; give it a role, such as read-path");
                }
            });
        });
        problems.throwIfAny();
    }

    private static void checkMatch(String at, MatchSpec match, Problems problems) {
        JsonNode keys = Json.tree(match);
        if (keys.isEmpty()) {
            problems.add(
                    at, "is empty, and would hold for every call; give it a key, such as servers, tools or within");
        }
        keys.forEachEntry((key, value) -> {
            if (value.isArray() && value.isEmpty()) {
                problems.add(at + "." + key, "is empty; list at least one entry, or remove the key");
            }
        });
        checkNames(at + ".servers", match.servers(), problems);
        checkNames(at + ".profiles", match.profiles(), problems);
        checkNames(at + ".tools", match.tools(), problems);
        Problems.each(
                at + ".within",
                requireNonNullElse(match.within(), List.of()),
                (field, path) -> checkPath(field, path, problems));
    }

    private static void checkNames(String at, @Nullable List<String> names, Problems problems) {
        Problems.each(at, requireNonNullElse(names, List.of()), (field, name) -> {
            if (name.contains("*")) {
                problems.add(
                        field,
                        "names are compared exactly, so '*' would match nothing; list each, or leave the key out");
            }
        });
    }

    private static void checkPath(String field, String path, Problems problems) {
        if (!path.startsWith("/")) {
            problems.add(field, "must be an absolute path, such as /workspace");
        } else if (path.contains("*")) {
            problems.add(field, "takes no wildcard; a folder covers everything below it");
        } else if (SandboxPath.of(path).names().stream().anyMatch(name -> name.equals(".") || name.equals(".."))) {
            problems.add(field, "must not hold '.' or '..'; write the folder out");
        } else {
            PathSpelling.fault(path).ifPresent(fault -> problems.add(field, fault));
        }
    }
}
