package dev.sallyport.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a server's arguments mean. */
public record ProfileSpec(
        @JsonPropertyDescription("The tools that may be called. Any other is denied as missing-annotation.")
        @Required
        @Size(min = 1, max = 1000)
        List<Tool> tools) {

    /** One tool of a server. */
    public record Tool(
            @JsonPropertyDescription("The tool's name, as the server gives it.") @Required @Size(min = 1, max = 128)
            String name,

            @JsonPropertyDescription("The arguments that may be given. Any other is denied as missing-annotation.")
            @Size(max = 256)
            List<Argument> arguments) {}

    /** One argument of a tool. */
    public record Argument(
            @JsonPropertyDescription("The argument's name.") @Required @Size(min = 1, max = 128)
            String name,

            @JsonPropertyDescription("What its value, or each value of its list, means. With no role it is not judged.")
            @Size(max = 16)
            List<Role> roles,

            @JsonPropertyDescription("The tool also reaches everything below this path. Default: false.") @Nullable
            Boolean recursive,

            @JsonPropertyDescription(
                    "Leaving it out is harmless. Otherwise an absent or empty value counts against the caller. Default: false.")
            @Nullable
            Boolean optional) {}
}
