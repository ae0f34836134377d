package dev.sallyport.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A condition on one facet of a call. An absent key sets no condition; within a key, one entry is enough. */
public record MatchSpec(
        @JsonPropertyDescription("Server names, as in the sandbox.") @Size(min = 1, max = 256) @Nullable
        List<String> servers,

        @JsonPropertyDescription("Profile names.") @Size(min = 1, max = 256) @Nullable
        List<String> profiles,

        @JsonPropertyDescription("Tool names as the server gives them, without the prefix.")
        @Size(min = 1, max = 256)
        @Nullable
        List<String> tools,

        @JsonPropertyDescription("The roles that the profile gives an argument.") @Size(min = 1, max = 16) @Nullable
        List<Role> roles,

        @JsonPropertyDescription("Absolute folders. Holds for a path that is one of them or lies below one.")
        @Size(min = 1, max = 256)
        @Nullable
        List<String> within) {}
