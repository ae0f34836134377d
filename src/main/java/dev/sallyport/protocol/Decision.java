package dev.sallyport.protocol;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What policy says about a call. Switch over it with no default, so that a missed case does not compile. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Decision.Allow.class, name = "allow"),
    @JsonSubTypes.Type(value = Decision.Escalate.class, name = "escalate"),
    @JsonSubTypes.Type(value = Decision.Deny.class, name = "deny")
})
public sealed interface Decision {
    /** The rule that decided: one of a policy, or one of the kernel's own, such as {@code protected-path}. */
    String rule();

    /** The policy that holds the rule; absent for the kernel's own. */
    @Nullable
    String policy();

    record Allow(String rule, @Nullable String policy) implements Decision {}

    record Escalate(String rule, @Nullable String policy, String reason) implements Decision {}

    record Deny(String rule, @Nullable String policy, String reason) implements Decision {}

    default String word() {
        return switch (this) {
            case Allow _ -> "allow";
            case Escalate _ -> "escalate";
            case Deny _ -> "deny";
        };
    }

    default int strictness() {
        return switch (this) {
            case Allow _ -> 0;
            case Escalate _ -> 1;
            case Deny _ -> 2;
        };
    }

    default Optional<String> explanation() {
        return switch (this) {
            case Allow _ -> Optional.empty();
            case Escalate escalate -> Optional.of(escalate.reason());
            case Deny deny -> Optional.of(deny.reason());
        };
    }
}
