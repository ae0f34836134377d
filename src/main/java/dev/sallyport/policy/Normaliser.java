package dev.sallyport.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sallyport.protocol.CallStoppedException;
import dev.sallyport.protocol.Cause;
import dev.sallyport.spec.ProfileSpec;
import dev.sallyport.spec.Role;
import java.util.ArrayList;
import java.util.List;

/** Gives the calls to one server their one reading, by its profile and its volumes. */
public final class Normaliser {
    /** The audit always holds a call's facets whole, and these limits keep them within one entry. */
    static final int MAX_FACETS = 1024;

    static final int MAX_FACET_CHARACTERS = 128 * 1024;

    private final String server;
    private final Profile profile;
    private final PathResolver resolver;

    public Normaliser(String server, Profile profile, PathResolver resolver) {
        this.server = server;
        this.profile = profile;
        this.resolver = resolver;
    }

    /** {@code inputSchema} supplies the defaults of absent arguments, which are then judged and sent like any other. */
    public NormalisedCall normalise(String tool, ObjectNode given, JsonNode inputSchema) throws CallStoppedException {
        Draft draft = new Draft(given.deepCopy());
        for (ProfileSpec.Argument argument : profile.argumentsWithRoles(tool, given)) {
            JsonNode fallback =
                    inputSchema.path("properties").path(argument.name()).path("default");
            draft.read(argument, given.has(argument.name()) ? given.get(argument.name()) : fallback);
        }
        return new NormalisedCall(server, profile.name(), tool, draft.arguments, draft.facets, draft.paths);
    }

    /** False once a link has been put in the way of one of the call's paths. */
    public boolean stillResolvesAsJudged(NormalisedCall call) {
        return call.paths().stream()
                .allMatch(judged -> resolver.resolve(judged.onDisk()) instanceof Resolution.Real now
                        && now.path().equals(judged.path()));
    }

    private final class Draft {
        final ObjectNode arguments;
        final List<Facet> facets = new ArrayList<>();
        final List<Resolution.Real> paths = new ArrayList<>();
        int characters;

        Draft(ObjectNode arguments) {
            this.arguments = arguments;
        }

        void read(ProfileSpec.Argument argument, JsonNode value) throws CallStoppedException {
            if (value.isArray() && !value.isEmpty()) {
                ArrayNode items = arguments.putArray(argument.name());
                for (JsonNode item : value) {
                    items.add(readOne(argument, item));
                }
            } else if (value.isMissingNode() || value.isArray()) {
                leaveUnstated(argument);
            } else {
                arguments.set(argument.name(), readOne(argument, value));
            }
        }

        private JsonNode readOne(ProfileSpec.Argument argument, JsonNode value) throws CallStoppedException {
            if (value.isNull() || (value.isTextual() && value.asText().isEmpty())) {
                leaveUnstated(argument);
                return value;
            }
            if (!value.isTextual()) {
                throw new CallStoppedException(
                        Cause.BAD_ARGUMENTS, "Argument '" + argument.name() + "' must be text, or a list of texts.");
            }
            Resolution.Real real = switch (resolver.resolve(value.asText())) {
                case Resolution.Real found -> found;
                case Resolution.Nowhere(String why) -> throw unsafe(argument, why);
                case Resolution.Unknown(String why) -> throw unsafe(argument, why);
            };
            paths.add(real);
            for (Role role : argument.roles()) {
                characters += real.path().toString().length();
                add(new Facet.OnPath(argument.name(), role, real.path(), Boolean.TRUE.equals(argument.recursive())));
            }
            return TextNode.valueOf(real.onDisk());
        }

        private void leaveUnstated(ProfileSpec.Argument argument) throws CallStoppedException {
            if (!Boolean.TRUE.equals(argument.optional())) {
                for (Role role : argument.roles()) {
                    add(new Facet.Unstated(argument.name(), role));
                }
            }
        }

        private void add(Facet facet) throws CallStoppedException {
            facets.add(facet);
            if (facets.size() > MAX_FACETS || characters > MAX_FACET_CHARACTERS) {
                throw new CallStoppedException(
                        Cause.BAD_ARGUMENTS,
                        "A call may name " + MAX_FACETS + " values, of " + MAX_FACET_CHARACTERS
                                + " characters in all. Split it.");
            }
        }
    }

    private static CallStoppedException unsafe(ProfileSpec.Argument argument, String why) {
        return new CallStoppedException(Cause.UNSAFE_PATH, "The path in '" + argument.name() + "' " + why + ".");
    }
}
