package dev.sallyport.spec;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One rule of a policy. */
public record RuleSpec(
        @JsonPropertyDescription("Shown in the audit: up to 128 letters, digits, '-', '_' and '.'.")
        @Required
        @Pattern("^[A-Za-z0-9][-_.A-Za-z0-9]{0,127}$")
        String name,

        @JsonPropertyDescription("Allow, Deny, or Escalate to a person.") @Required
        Effect decision,

        @JsonPropertyDescription("Told to the agent when this rule stops a call.") @Size(max = 1024) @Nullable
        String reason,

        @JsonPropertyDescription("The rule applies where every key given here holds. At least one key is needed.")
        @Required
        MatchSpec match,

        @JsonPropertyDescription("Exceptions: the rule does not apply where any of these holds.") @Size(max = 64)
        List<MatchSpec> unless) {

    /** What a rule asks for, from the loosest to the strictest. */
    public enum Effect {
        @JsonProperty("Allow")
        ALLOW,
        @JsonProperty("Escalate")
        ESCALATE,
        @JsonProperty("Deny")
        DENY
    }
}
