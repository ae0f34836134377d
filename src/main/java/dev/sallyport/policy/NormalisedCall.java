package dev.sallyport.policy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sallyport.text.Json;
import java.util.List;

/**
 * A call with one reading. Only {@link Normaliser} makes one, policy accepts nothing else, and its arguments are what
 * the server is sent.
 */
public final class NormalisedCall {
    private final String server;
    private final String profile;
    private final String tool;
    private final ObjectNode arguments;
    private final List<Facet> facets;
    private final List<Resolution.Real> paths;

    NormalisedCall(
            String server,
            String profile,
            String tool,
            ObjectNode arguments,
            List<Facet> facets,
            List<Resolution.Real> paths) {
        this.server = server;
        this.profile = profile;
        this.tool = tool;
        this.arguments = arguments;
        this.facets = facets.isEmpty() ? List.of(new Facet.Bare()) : List.copyOf(facets);
        this.paths = List.copyOf(paths);
    }

    public String server() {
        return server;
    }

    public String profile() {
        return profile;
    }

    public String tool() {
        return tool;
    }

    /** A copy, so that nothing can change what was judged. */
    public ObjectNode arguments() {
        return arguments.deepCopy();
    }

    public List<Facet> facets() {
        return facets;
    }

    /** Equal for calls that differ only in spelling. */
    public String digest() {
        return Json.digest(Json.array().add(server).add(tool).add(arguments));
    }

    List<Resolution.Real> paths() {
        return paths;
    }
}
