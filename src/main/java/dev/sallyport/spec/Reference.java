package dev.sallyport.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;

/** Names another object in the same namespace. */
public record Reference(
        @JsonPropertyDescription("The object's name: lower-case letters, digits, '-' and '.'.")
        @Required
        @Pattern(Patterns.OBJECT_NAME)
        String name) {}
