package dev.sallyport.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.Json;

/** Answers the agent's messages. Only tools are offered: any other method could fetch data with no rule to judge it. */
final class Dispatcher {
    private static final class RefusedException extends Exception {
        private static final long serialVersionUID = 1L;

        private final transient Refusal refusal;

        RefusedException(Refusal refusal) {
            super(refusal.reason(), null, false, false);
            this.refusal = refusal;
        }
    }

    private final ToolService tools;
    private final Sessions sessions = new Sessions();

    Dispatcher(ToolService tools) {
        this.tools = tools;
    }

    void dispatch(Exchange exchange, byte[] body) {
        JsonNode message = MissingNode.getInstance();
        try {
            message = Json.parse(body);
            switch (RpcMessage.of(message)) {
                case RpcMessage.Request request ->
                    exchange.answer(200, new RpcMessage.Response(request.id(), answer(exchange, request)));
                case RpcMessage.Notification notification -> take(exchange, notification);
                case RpcMessage.Response _ ->
                    throw new InvalidInputException("the kernel sends no requests, so it takes no responses");
            }
        } catch (InvalidInputException e) {
            int code = message.isMissingNode() ? Reply.PARSE_ERROR : Reply.INVALID_REQUEST;
            refuse(exchange, new Refusal(400, code, "Invalid message: " + e.getMessage()), message);
        } catch (RefusedException e) {
            refuse(exchange, e.refusal, message);
        } catch (RuntimeException | OutOfMemoryError e) {
            refuse(
                    exchange,
                    new Refusal(
                            500,
                            Reply.INTERNAL_ERROR,
                            "The kernel failed on this message: " + e.getClass().getSimpleName()),
                    MissingNode.getInstance());
        }
    }

    void refuse(Exchange exchange, Refusal refusal) {
        refuse(exchange, refusal, MissingNode.getInstance());
    }

    private void refuse(Exchange exchange, Refusal refusal, JsonNode message) {
        tools.refusedMessage(refusal, message);
        JsonNode id = RpcMessage.isId(message.path("id")) ? message.get("id") : NullNode.getInstance();
        exchange.answer(
                refusal.status(), new RpcMessage.Response(id, new Reply.Failure(refusal.code(), refusal.reason())));
    }

    /** A session has one such stream, which carries nothing but word of a changed list. */
    void openStream(Exchange exchange) {
        if (!exchange.acceptsEvents()) {
            exchange.answerEmpty(406);
            return;
        }
        try {
            session(exchange).listenOn(exchange);
        } catch (RefusedException e) {
            exchange.answerEmpty(e.refusal.status());
        }
    }

    void announceNewTools() {
        RpcMessage news = new RpcMessage.Notification("notifications/tools/list_changed", Json.object());
        sessions.all().forEach(session -> session.tell(news));
    }

    void endSession(Exchange exchange) {
        exchange.answerEmpty(exchange.header(Exchange.SESSION_HEADER)
                .map(id -> sessions.end(id) ? 204 : 404)
                .orElse(400));
    }

    private Reply answer(Exchange exchange, RpcMessage.Request request) throws RefusedException {
        if (request.method().equals("initialize")) {
            return initialize(exchange, request.params());
        }
        Sessions.Session session = session(exchange);
        return switch (request.method()) {
            case "ping" -> new Reply.Result(Json.object());
            case "tools/list" -> listTools(exchange, request.params());
            case "tools/call" -> callTool(exchange, session, request);
            default ->
                throw new RefusedException(new Refusal(
                        200,
                        Reply.METHOD_NOT_FOUND,
                        "The kernel offers tools only, and not " + request.method() + "."));
        };
    }

    private Reply initialize(Exchange exchange, ObjectNode params) throws RefusedException {
        String wanted = params.path("protocolVersion").textValue();
        if (wanted == null) {
            throw invalidParams("protocolVersion: must be a revision of MCP, such as " + Revisions.NEWEST);
        }
        exchange.startSession(sessions.open().id());
        ObjectNode result = Json.object()
                .put("protocolVersion", Revisions.WITH_AGENTS.contains(wanted) ? wanted : Revisions.NEWEST);
        result.putObject("capabilities").putObject("tools").put("listChanged", true);
        return new Reply.Result(result.set("serverInfo", Revisions.implementation()));
    }

    private Reply listTools(Exchange exchange, ObjectNode params) throws RefusedException {
        if (params.hasNonNull("cursor")) {
            throw invalidParams("cursor: the list has one page; leave it out");
        }
        exchange.keepAlive();
        ObjectNode result = Json.object();
        result.putArray("tools").addAll(tools.listTools());
        return new Reply.Result(result);
    }

    private Reply callTool(Exchange exchange, Sessions.Session session, RpcMessage.Request request)
            throws RefusedException {
        ToolCall call;
        try {
            call = ToolCall.of(request.params());
        } catch (InvalidInputException e) {
            throw invalidParams(String.valueOf(e.getMessage()));
        }
        Caller caller = new Caller(exchange, request.params().at("/_meta/progressToken"));
        if (session.calls().putIfAbsent(request.id(), caller) != null) {
            throw new RefusedException(
                    Refusal.invalid(400, "id: a call with this id is still running; use a new id for each"));
        }
        try {
            exchange.keepAlive();
            return tools.callTool(call, caller);
        } finally {
            session.calls().remove(request.id());
        }
    }

    private void take(Exchange exchange, RpcMessage.Notification notification) throws RefusedException {
        Sessions.Session session = session(exchange);
        if (!notification.method().startsWith("notifications/")) {
            throw new RefusedException(Refusal.invalid(400, "id: a request needs one"));
        }
        Caller running = session.calls().get(notification.params().path("requestId"));
        if (notification.method().equals("notifications/cancelled") && running != null) {
            running.cancellation().request();
        }
        exchange.answerEmpty(202);
    }

    private Sessions.Session session(Exchange exchange) throws RefusedException {
        if (exchange.header(Exchange.VERSION_HEADER)
                .filter(version -> !Revisions.WITH_AGENTS.contains(version))
                .isPresent()) {
            throw new RefusedException(Refusal.invalid(
                    400,
                    Exchange.VERSION_HEADER + " must be one of " + String.join(", ", Revisions.WITH_AGENTS) + "."));
        }
        String id = exchange.header(Exchange.SESSION_HEADER)
                .orElseThrow(() -> new RefusedException(
                        Refusal.invalid(400, Exchange.SESSION_HEADER + " is missing; send initialize first.")));
        return sessions.find(id)
                .orElseThrow(() ->
                        new RefusedException(Refusal.invalid(404, "The session has ended; send initialize again.")));
    }

    private static RefusedException invalidParams(String reason) {
        return new RefusedException(new Refusal(200, Reply.INVALID_PARAMS, reason));
    }
}
