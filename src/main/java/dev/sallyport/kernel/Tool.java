package dev.sallyport.kernel;

import dev.sallyport.mcp.ToolDefinition;
import dev.sallyport.protocol.CallStoppedException;
import dev.sallyport.protocol.Cause;

/** A tool that a server offers. It is {@code changed} if its definition is not the one that was first seen. */
record Tool(Upstream server, ToolDefinition definition, InputSchema schema, boolean changed) {
    String exposedName() {
        return server.config().toolPrefix() + definition.name();
    }

    void checkPin() throws CallStoppedException {
        if (changed) {
            throw new CallStoppedException(
                    Cause.TOOL_CHANGED,
                    "The server has changed this tool's definition since it was first seen, so it is withheld.");
        }
    }
}
