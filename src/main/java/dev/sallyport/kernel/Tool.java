package dev.sallyport.kernel;

import dev.sallyport.mcp.ToolDefinition;
import dev.sallyport.policy.BoundPolicy;
import dev.sallyport.protocol.CallStoppedException;
import dev.sallyport.protocol.Cause;
import dev.sallyport.spec.ToolVersion;

/** A tool that a server offers, and the digest that it had when it was first seen. */
record Tool(Upstream server, ToolDefinition definition, InputSchema schema, ToolVersion version, String firstSeen) {
    String exposedName() {
        return server.config().toolPrefix() + definition.name();
    }

    boolean isWithheld(BoundPolicy policy) {
        return !policy.admits(version, firstSeen);
    }

    boolean isListed(BoundPolicy policy) {
        return !isWithheld(policy) && policy.mayEverPass(version.server(), version.tool());
    }

    void checkPin(BoundPolicy policy) throws CallStoppedException {
        if (isWithheld(policy)) {
            throw new CallStoppedException(
                    Cause.TOOL_CHANGED,
                    "This tool's definition is not the one that was pinned, so it is withheld until someone accepts it.");
        }
    }
}
