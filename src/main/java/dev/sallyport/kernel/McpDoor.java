package dev.sallyport.kernel;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sallyport.audit.Redactor;
import dev.sallyport.kernel.approval.Waiter;
import dev.sallyport.mcp.Caller;
import dev.sallyport.mcp.Listing;
import dev.sallyport.mcp.Lookup;
import dev.sallyport.mcp.Refusal;
import dev.sallyport.mcp.Reply;
import dev.sallyport.mcp.ToolCall;
import dev.sallyport.mcp.ToolService;
import dev.sallyport.policy.BoundPolicy;
import dev.sallyport.policy.DoorProfile;
import dev.sallyport.protocol.CallStoppedException;
import dev.sallyport.protocol.Cause;
import dev.sallyport.protocol.Trace;
import dev.sallyport.text.Json;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The door for MCP: it turns the agent's requests into passages, and their conclusions into replies. */
final class McpDoor implements ToolService {
    private final Coordinator coordinator;
    private final Catalog catalog;
    private final Redactor redactor;

    McpDoor(Coordinator coordinator, Catalog catalog, Redactor redactor) {
        this.coordinator = coordinator;
        this.catalog = catalog;
        this.redactor = redactor;
    }

    @Override
    public Set<Listing> offers() {
        return catalog.offers();
    }

    @Override
    public List<ObjectNode> list(Listing listing) {
        try {
            catalog.awaitStart();
            return catalog.listed(listing, coordinator.policy()).stream()
                    .map(redactor::mask)
                    .toList();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for servers", e);
        }
    }

    @Override
    public Reply callTool(ToolCall call, Caller caller) {
        return reply(
                coordinator.pass(new ToolPassage(call, caller)),
                stopped -> stopped.cause() == Cause.UNKNOWN_TOOL
                        ? new Reply.Failure(Reply.INVALID_PARAMS, stopped.message(), null)
                        : Reply.toolError(stopped.message()));
    }

    @Override
    public Reply lookUp(Lookup lookup, Caller caller) {
        return reply(
                coordinator.pass(new LookupPassage(lookup, caller)),
                stopped -> new Reply.Failure(
                        stopped.cause() == Cause.UNKNOWN_TOOL ? Reply.INVALID_PARAMS : Reply.STOPPED,
                        stopped.message(),
                        null));
    }

    private static Reply reply(Conclusion conclusion, Function<Conclusion.Stopped, Reply> ifStopped) {
        return switch (conclusion) {
            case Conclusion.Replied replied -> replied.reply();
            case Conclusion.Stopped stopped -> ifStopped.apply(stopped);
            case Conclusion.Streamed _ -> throw new IllegalStateException("No MCP result is streamed");
        };
    }

    @Override
    public void refusedMessage(Refusal refusal, JsonNode message) {
        ObjectNode evidence =
                message.isMissingNode() ? Json.object() : Json.object().set("message", message);
        coordinator.refuse(
                new Passage.Attempt(null, message.at("/params/name").textValue(), evidence, Trace.childOf(null)),
                refusal.isOverload() ? Cause.OVERLOADED : Cause.REFUSED_MESSAGE,
                refusal.reason());
    }

    private abstract static class McpPassage implements Passage, Waiter {
        final Caller caller;
        final Trace trace;

        McpPassage(Caller caller) {
            this.caller = caller;
            this.trace = Trace.childOf(caller.traceParent());
        }

        @Override
        public Waiter waiter() {
            return this;
        }

        @Override
        public boolean isCounted() {
            return true;
        }

        @Override
        public boolean isGone() {
            return caller.isGone();
        }

        @Override
        public boolean asksForProgress() {
            return caller.asksForProgress();
        }

        @Override
        public void tellOfWait(String message) {
            caller.tellOfWait(message);
        }
    }

    private final class ToolPassage extends McpPassage {
        private final ToolCall request;
        private @Nullable Tool found;

        ToolPassage(ToolCall request, Caller caller) {
            super(caller);
            this.request = request;
        }

        @Override
        public Attempt attempt() {
            return new Attempt(null, request.name(), request.arguments(), trace);
        }

        @Override
        public Attempt find() throws CallStoppedException, InterruptedException {
            Tool tool = catalog.find(request.name());
            found = tool;
            return new Attempt(tool.version().server(), tool.version().tool(), request.arguments(), trace);
        }

        @Override
        public Reading read(BoundPolicy policy) throws CallStoppedException {
            Tool tool = requireNonNull(found);
            return new Reading(
                    tool.read(request.arguments(), policy), tool.version().digest());
        }

        @Override
        public Conclusion run(Grant grant, BoundPolicy policy) throws CallStoppedException, InterruptedException {
            Tool tool = requireNonNull(found);
            long refusalsBefore = tool.server().refusedConnections();
            Reply reply = tool.server()
                    .forward(
                            grant,
                            caller,
                            trace,
                            (client, arguments, terms) -> client.callTool(tool.definition(), arguments, terms));
            if (!policy.stillResolvesAsJudged(grant.call())) {
                throw new CallStoppedException(
                        Cause.PATH_CHANGED, "A path changed while the call ran, so its result is withheld.");
            }
            return Scrubbed.of(reply, redactor, tool.server().refusedConnections() > refusalsBefore);
        }
    }

    private final class LookupPassage extends McpPassage {
        /** A file would be out of sight of the rules for paths, and servers read the others in more than one way. */
        private static final Pattern UNSAFE_URI = Pattern.compile(
                "(?i)^(?![a-z][-+.a-z0-9]*:)|^file:|\\\\|%(2[ef5]|5c|[46][1-9a-f]|[57][0-9a]|3\\d|2d|5f|7e)|/\\.\\.?([/?#]|$)");

        private final Lookup lookup;
        private Catalog.@Nullable Source found;

        LookupPassage(Lookup lookup, Caller caller) {
            super(caller);
            this.lookup = lookup;
        }

        @Override
        public Attempt attempt() {
            return new Attempt(null, lookup.kind().method, lookup.params(), trace);
        }

        @Override
        public Attempt find() throws CallStoppedException, InterruptedException {
            Catalog.Source source = catalog.find(lookup);
            found = source;
            return new Attempt(
                    source.server().config().name(), lookup.kind().method, lookup.paramsFor(source.subject()), trace);
        }

        @Override
        public Reading read(BoundPolicy policy) throws CallStoppedException {
            Catalog.Source source = requireNonNull(found);
            if (!lookup.isForPrompt() && UNSAFE_URI.matcher(source.subject()).find()) {
                throw new CallStoppedException(
                        Cause.UNSAFE_VALUE,
                        "The URI names a file, or could be read in two ways. Read files with a tool.");
            }
            return new Reading(
                    policy.normalise(
                            DoorProfile.LOOKUP,
                            source.server().config().name(),
                            lookup.kind().method,
                            lookup.paramsFor(source.subject())),
                    "");
        }

        @Override
        public Conclusion run(Grant grant, BoundPolicy policy) throws CallStoppedException, InterruptedException {
            return Scrubbed.of(
                    requireNonNull(found)
                            .server()
                            .forward(
                                    grant,
                                    caller,
                                    trace,
                                    (client, params, terms) -> client.lookUp(lookup.kind(), params, terms)),
                    redactor,
                    false);
        }
    }
}
