package dev.sallyport.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sallyport.protocol.CallStoppedException;
import dev.sallyport.protocol.Cause;
import dev.sallyport.spec.ProfileSpec;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What the arguments of a server's tools mean. */
public sealed interface Profile {
    String name();

    /** Refuses a tool or a given argument that the profile does not list, since nobody has said what it can do. */
    List<ProfileSpec.Argument> argumentsWithRoles(String tool, ObjectNode given) throws CallStoppedException;

    /** Any tool, with no roles. */
    record Opaque() implements Profile {
        public static final String NAME = "opaque";

        @Override
        public String name() {
            return NAME;
        }

        @Override
        public List<ProfileSpec.Argument> argumentsWithRoles(String tool, ObjectNode given) {
            return List.of();
        }
    }

    record Listed(String name, Map<String, ProfileSpec.Tool> tools) implements Profile {
        static Listed of(String name, ProfileSpec spec) {
            return new Listed(
                    name,
                    spec.tools().stream().collect(Collectors.toUnmodifiableMap(ProfileSpec.Tool::name, tool -> tool)));
        }

        @Override
        public List<ProfileSpec.Argument> argumentsWithRoles(String tool, ObjectNode given)
                throws CallStoppedException {
            ProfileSpec.Tool listed = tools.get(tool);
            if (listed == null) {
                throw unlisted("tool '" + tool + "'");
            }
            for (Map.Entry<String, JsonNode> argument : given.properties()) {
                if (listed.arguments().stream().noneMatch(known -> known.name().equals(argument.getKey()))) {
                    throw unlisted("argument '" + argument.getKey() + "' of tool '" + tool + "'");
                }
            }
            return listed.arguments().stream()
                    .filter(argument -> !argument.roles().isEmpty())
                    .toList();
        }

        private CallStoppedException unlisted(String what) {
            return new CallStoppedException(
                    Cause.MISSING_ANNOTATION, "Profile '" + name + "' does not list " + what + ".");
        }
    }
}
