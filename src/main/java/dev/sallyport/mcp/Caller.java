package dev.sallyport.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sallyport.text.Json;
import java.util.concurrent.CompletableFuture;

/** Whoever waits for one request's answer. */
public final class Caller {
    private final Exchange exchange;
    private final JsonNode progressToken;
    private final Cancellation cancellation = new Cancellation();
    private final CompletableFuture<Boolean> gone = new CompletableFuture<>();
    private long ticks;

    Caller(Exchange exchange, JsonNode progressToken) {
        this.exchange = exchange;
        this.progressToken = progressToken;
        cancellation.whenRequested(this::leave);
        exchange.whenClosed(this::leave);
    }

    public Cancellation cancellation() {
        return cancellation;
    }

    void leave() {
        gone.complete(true);
    }

    /** It cancelled, hung up or ended its session. Only the first stops a call that is already running. */
    public boolean isGone() {
        return gone.isDone();
    }

    public void whenGone(Runnable action) {
        var _ = gone.thenRun(action);
    }

    public boolean asksForProgress() {
        return RpcMessage.isId(progressToken) && exchange.acceptsEvents();
    }

    /** Starts the answer's event stream, and says why there is no result yet. */
    public synchronized void tellOfWait(String message) {
        exchange.startEvents();
        if (asksForProgress()) {
            exchange.event(new RpcMessage.Notification(
                    "notifications/progress",
                    Json.object()
                            .put("progress", ++ticks)
                            .put("message", message)
                            .set("progressToken", progressToken)));
        }
    }
}
