package dev.sallyport.mcp;

import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;

/** Starts the kernel's HTTP servers. */
public final class Listeners {
    private Listeners() {}

    /** Returns the port. A connection past the limit is closed. */
    public static int onLoopback(Vertx vertx, int port, int maxConnections, Handler<HttpServerRequest> handler)
            throws IOException, InterruptedException {
        AtomicInteger connections = new AtomicInteger();
        HttpServer server = vertx.createHttpServer(new HttpServerOptions()
                        .setHost("127.0.0.1")
                        .setPort(port)
                        .setHttp2ClearTextEnabled(false)
                        .setHandle100ContinueAutomatically(true))
                .connectionHandler(connection -> {
                    connection.closeHandler(_ -> connections.decrementAndGet());
                    if (connections.incrementAndGet() > maxConnections) {
                        connection.close();
                    }
                })
                .exceptionHandler(_ -> {})
                .requestHandler(handler);
        try {
            return server.listen()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .get()
                    .actualPort();
        } catch (ExecutionException e) {
            throw new IOException("cannot listen on port " + port + ": " + e.getMessage(), e);
        }
    }
}
