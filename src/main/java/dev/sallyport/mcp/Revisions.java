package dev.sallyport.mcp;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sallyport.text.Json;
import java.util.List;

/** The revisions of MCP that are spoken. */
final class Revisions {
    static final String NEWEST = "2025-11-25";

    /** Older ones are not offered to agents, since they require batches. */
    static final List<String> WITH_AGENTS = List.of("2025-06-18", NEWEST);

    /** For listing and calling tools over stdio, these differ in nothing that the kernel relies on. */
    static final List<String> WITH_SERVERS = List.of("2024-11-05", "2025-03-26", "2025-06-18", NEWEST);

    private Revisions() {}

    static ObjectNode implementation() {
        String version = Revisions.class.getPackage().getImplementationVersion();
        return Json.object().put("name", "sallyport").put("version", requireNonNullElse(version, "unpackaged"));
    }
}
