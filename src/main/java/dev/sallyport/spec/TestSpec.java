package dev.sallyport.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** A call, and the decision that it must get. */
public record TestSpec(
        @JsonPropertyDescription("What the test shows.") @Size(max = 256) @Nullable
        String name,

        @JsonPropertyDescription("The call. It is judged as if every volume were empty.") @Required
        CallSpec call,

        @JsonPropertyDescription("Allow, Deny or Escalate.") @Required
        RuleSpec.Effect expect,

        @JsonPropertyDescription("The rule that must decide. Default: any.") @Size(max = 128) @Nullable
        String rule) {}
