package dev.sallyport.spec;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

/** An environment variable. It has no {@code valueFrom}, which would be a way around the kernel to a Secret. */
public record EnvSpec(
        @JsonPropertyDescription("Letters, digits and '_'. Names that start with SALLYPORT_ are reserved.")
        @Required
        @Pattern(Patterns.ENV_NAME)
        String name,

        @JsonPropertyDescription("The value, as text. Default: empty.") @Nullable
        String value) {

    public String valueOrEmpty() {
        return requireNonNullElse(value, "");
    }
}
