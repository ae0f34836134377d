package dev.sallyport.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;

/** A name for one key of a Secret. */
public record CredentialSpec(
        @JsonPropertyDescription("The name that servers use: up to 32 lower-case letters, digits and '-'.")
        @Required
        @Pattern(Patterns.SHORT_NAME)
        String name,

        @JsonPropertyDescription("Where the value is.") @Required
        SecretKey secretKeyRef) {

    /** One key of a Secret in the sandbox's namespace. */
    public record SecretKey(
            @JsonPropertyDescription("The Secret's name.") @Required @Pattern(Patterns.OBJECT_NAME)
            String name,

            @JsonPropertyDescription("The key within it.") @Required @Pattern("^[-._a-zA-Z0-9]{1,253}$")
            String key) {}
}
