package dev.sallyport.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The agent's container. */
public record AgentSpec(
        @JsonPropertyDescription("The agent's image.") @Required @Pattern(Patterns.IMAGE)
        String image,

        @JsonPropertyDescription("Replaces the image's entry point. 'sallyport run' needs it.") @Size(max = 64)
        List<String> command,

        @JsonPropertyDescription("Arguments. $(NAME) stands for an environment variable, as in a pod.") @Size(max = 256)
        List<String> args,

        @JsonPropertyDescription("Environment variables: plain values only.") @Size(max = 128)
        List<EnvSpec> env,

        @JsonPropertyDescription("CPU, memory and disk.") @Nullable
        ResourcesSpec resources) {}
