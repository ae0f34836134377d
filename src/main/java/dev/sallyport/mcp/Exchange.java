package dev.sallyport.mcp;

import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One HTTP request and its answer. It can be answered from any thread; the writing happens on its event loop. */
final class Exchange {

    private static final String EVENT_STREAM = "text/event-stream";
    private static final Duration HEARTBEAT = Duration.ofSeconds(5);

    private final Context loop;
    private final HttpServerRequest request;
    private final HttpServerResponse response;
    private final List<Runnable> onClose = new ArrayList<>();
    private long heartbeat = -1;

    Exchange(Context loop, HttpServerRequest request) {
        this.loop = loop;
        this.request = request;
        this.response = request.response();
    }

    Optional<String> header(String name) {
        return Optional.ofNullable(request.getHeader(name));
    }

    /** Agents give up on a reply that sends no headers for a minute, so a slow one becomes an event stream. */
    void keepAlive() {
        if (acceptsEvents()) {
            onLoop(() -> {
                if (heartbeat < 0) {
                    heartbeat = loop.owner().setPeriodic(HEARTBEAT.toMillis(), _ -> beat());
                }
            });
        }
    }

    void whenClosed(Runnable action) {
        loop.runOnContext(_ -> {
            if (response.closed()) {
                action.run();
            } else if (!response.ended()) {
                onClose.add(action);
                response.closeHandler(_ -> onClose.forEach(Runnable::run));
            }
        });
    }

    boolean acceptsEvents() {
        return header("Accept").orElse("").contains(EVENT_STREAM);
    }

    void startEvents() {
        if (acceptsEvents()) {
            onLoop(this::beat);
            keepAlive();
        }
    }

    /** A client that has stopped reading misses it. */
    void event(RpcMessage message) {
        Buffer event = asEvent(Buffer.buffer(message.toBytes()));
        onLoop(() -> {
            if (!response.writeQueueFull()) {
                response.write(event);
            }
        });
    }

    void endEvents() {
        onLoop(response::end);
    }

    private static Buffer asEvent(Buffer message) {
        return Buffer.buffer("event: message\ndata: ").appendBuffer(message).appendString("\n\n");
    }

    private void beat() {
        if (response.closed() || response.ended()) {
            loop.owner().cancelTimer(heartbeat);
            return;
        }
        if (!response.headWritten()) {
            response.setChunked(true).putHeader("Content-Type", EVENT_STREAM).putHeader("Cache-Control", "no-store");
        }
        response.write(": waiting\n\n");
    }

    void startSession(String id) {
        onLoop(() -> response.putHeader(McpHeaders.SESSION, id));
    }

    void answer(int status, RpcMessage message) {
        Buffer body = Buffer.buffer(message.toBytes());
        onLoop(() -> {
            loop.owner().cancelTimer(heartbeat);
            if (response.headWritten()) {
                response.end(asEvent(body));
            } else {
                response.setStatusCode(status)
                        .putHeader("Content-Type", "application/json")
                        .end(body);
            }
        });
    }

    void answerEmpty(int status) {
        onLoop(() -> response.setStatusCode(status).end());
    }

    private void onLoop(Runnable write) {
        loop.runOnContext(_ -> {
            if (!response.ended() && !response.closed()) {
                write.run();
            }
        });
    }
}
