package dev.sallyport.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.Json;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** An MCP client for one run of a stdio server. It declares no capabilities, so the server can ask nothing of it. */
public final class StdioClient implements AutoCloseable {
    static final int MAX_TOOLS = 1000;

    private static final Duration SETUP_TIMEOUT = Duration.ofSeconds(60);

    /** Called from the client's own threads, so it must not block. */
    public interface Listener {
        void toolsChanged();

        void closed();

        void note(String text);
    }

    private final StdioChannel channel;
    private final Listener listener;

    public StdioClient(InputStream fromServer, OutputStream toServer, Listener listener) {
        this.channel = new StdioChannel(fromServer, toServer, listener);
        this.listener = listener;
    }

    public void initialize() throws NoReplyException, InterruptedException {
        channel.start();
        ObjectNode params = Json.object().put("protocolVersion", Revisions.NEWEST);
        params.putObject("capabilities");
        params.set("clientInfo", Revisions.implementation());
        String revision = setUp("initialize", params).path("protocolVersion").asText();
        if (!Revisions.WITH_SERVERS.contains(revision)) {
            throw malformed("it speaks MCP revision '" + revision + "', and the kernel speaks "
                    + String.join(", ", Revisions.WITH_SERVERS));
        }
        channel.send(new RpcMessage.Notification("notifications/initialized", Json.object()));
    }

    /** Every page of the list. A tool that is malformed, or whose name is listed twice, is left out. */
    public List<ToolDefinition> listTools() throws NoReplyException, InterruptedException {
        Map<String, List<ToolDefinition>> byName = new TreeMap<>();
        ObjectNode params = Json.object();
        for (int seen = 0; ; ) {
            ObjectNode page = setUp("tools/list", params);
            seen += Math.max(page.path("tools").size(), 1);
            if (!page.path("tools").isArray() || seen > MAX_TOOLS) {
                throw malformed("tools/list must give a list of at most " + MAX_TOOLS + " tools");
            }
            for (JsonNode tool : page.get("tools")) {
                read(tool)
                        .ifPresent(read -> byName.computeIfAbsent(read.name(), _ -> new ArrayList<>())
                                .add(read));
            }
            if (!page.path("nextCursor").isTextual()) {
                return byName.values().stream()
                        .filter(this::isListedOnce)
                        .map(List::getFirst)
                        .toList();
            }
            params = Json.object().set("cursor", page.get("nextCursor"));
        }
    }

    private Optional<ToolDefinition> read(JsonNode tool) {
        try {
            return Optional.of(ToolDefinition.of(tool));
        } catch (InvalidInputException e) {
            listener.note("left out tool '" + tool.path("name").asText() + "': " + e.getMessage());
            return Optional.empty();
        }
    }

    private boolean isListedOnce(List<ToolDefinition> namesakes) {
        if (namesakes.size() > 1) {
            listener.note("left out tool '" + namesakes.getFirst().name() + "': it is listed more than once");
        }
        return namesakes.size() == 1;
    }

    /** A result holds only {@code content}, {@code structuredContent} and a boolean {@code isError}. */
    public Reply callTool(String tool, ObjectNode arguments, Duration timeout, Cancellation cancellation)
            throws NoReplyException, InterruptedException {
        Reply reply = channel.request(
                "tools/call", Json.object().put("name", tool).set("arguments", arguments), timeout, cancellation);
        if (reply instanceof Reply.Result(ObjectNode result)) {
            if (!result.path("content").isArray()
                    || (result.hasNonNull("isError") && !result.get("isError").isBoolean())) {
                throw malformed("its result needs a content list, and an isError that is true or false");
            }
            result.retain("content", "structuredContent", "isError");
        }
        return reply;
    }

    private ObjectNode setUp(String method, ObjectNode params) throws NoReplyException, InterruptedException {
        return switch (channel.request(method, params, SETUP_TIMEOUT, new Cancellation())) {
            case Reply.Result result -> result.value();
            case Reply.Failure failure -> throw malformed("it refused " + method + ": " + failure.message());
        };
    }

    private static NoReplyException malformed(String why) {
        return new NoReplyException(NoReplyException.Kind.MALFORMED, why);
    }

    @Override
    public void close() {
        channel.close();
    }
}
