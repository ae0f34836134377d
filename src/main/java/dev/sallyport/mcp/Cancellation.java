package dev.sallyport.mcp;

import java.util.concurrent.CompletableFuture;

/** A caller's word that it no longer wants a result. */
public final class Cancellation {
    private final CompletableFuture<Boolean> requested = new CompletableFuture<>();

    void request() {
        requested.complete(true);
    }

    public boolean isRequested() {
        return requested.isDone();
    }

    void whenRequested(Runnable action) {
        var _ = requested.thenRun(action);
    }
}
