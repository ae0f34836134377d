package dev.sallyport.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;

/** One definition of one server's tool. */
public record ToolVersion(
        @JsonPropertyDescription("The server's name.") @Required @Pattern(Patterns.SHORT_NAME)
        String server,

        @JsonPropertyDescription("The tool's name, without the prefix.") @Required @Size(min = 1, max = 128)
        String tool,

        @JsonPropertyDescription(
                "The digest of its name, descriptions, schemas and annotations: sha256: and 64 hex digits.")
        @Required
        @Pattern(Patterns.DIGEST)
        String digest) {}
