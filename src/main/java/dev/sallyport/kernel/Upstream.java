package dev.sallyport.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sallyport.mcp.Cancellation;
import dev.sallyport.mcp.NoReplyException;
import dev.sallyport.mcp.Reply;
import dev.sallyport.mcp.StdioClient;
import dev.sallyport.mcp.ToolDefinition;
import dev.sallyport.protocol.CallStoppedException;
import dev.sallyport.protocol.Cause;
import dev.sallyport.protocol.KernelConfig;
import dev.sallyport.spec.ToolVersion;
import dev.sallyport.text.LineReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps one server connected: it follows the server's tools, and connects again whenever the server has died. */
final class Upstream {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);
    private static final Duration LAST_WORDS = Duration.ofMillis(300);
    private static final int LONGEST_LOG_LINE = 64 * 1024;

    private final KernelConfig.Server config;
    private final ServerConnector connector;
    private final KernelLog log;
    private final Thread supervisor =
            Thread.ofPlatform().name("server-supervisor").daemon().unstarted(this::supervise);
    private final CountDownLatch firstAttempt = new CountDownLatch(1);
    private final Pins pins;
    private volatile Runnable onNewTools = () -> {};
    private volatile Map<String, Tool> tools = Map.of();
    private volatile @Nullable StdioClient client;
    private volatile boolean stopping;

    Upstream(KernelConfig.Server config, ServerConnector connector, Pins pins, KernelLog log) {
        this.pins = pins;
        this.config = config;
        this.connector = connector;
        this.log = log;
    }

    KernelConfig.Server config() {
        return config;
    }

    /** The last known tools, by their own names. They stay while the server is down, so its calls are still judged. */
    Map<String, Tool> tools() {
        return tools;
    }

    boolean isUp() {
        return client != null;
    }

    void start(Runnable whenToolsChange) {
        onNewTools = whenToolsChange;
        supervisor.start();
    }

    void awaitFirstAttempt(Duration patience) throws InterruptedException {
        var _ = firstAttempt.await(patience.toMillis(), TimeUnit.MILLISECONDS);
    }

    void stop() {
        stopping = true;
        supervisor.interrupt();
    }

    /** The only way to a server's tools. A call is sent once, and never again after a failure. */
    Reply forward(CallAudit.Grant grant, Cancellation cancellation) throws CallStoppedException, InterruptedException {
        StdioClient connected = client;
        if (connected == null) {
            throw unavailable();
        }
        try {
            return connected.callTool(
                    grant.call().target().tool(),
                    grant.call().arguments(),
                    Duration.ofSeconds(config.timeoutSeconds()),
                    cancellation);
        } catch (NoReplyException e) {
            Cause cause = switch (e.kind()) {
                case NOT_SENT -> Cause.SERVER_UNAVAILABLE;
                case CONNECTION_LOST -> stopping ? Cause.KERNEL_STOPPED : Cause.SERVER_LOST;
                case MALFORMED -> Cause.BAD_REPLY;
                case TIMED_OUT -> Cause.TIMED_OUT;
                case CANCELLED -> Cause.CALLER_CANCELLED;
            };
            throw new CallStoppedException(
                    cause, "There is no result from server '" + config.name() + "': " + e.getMessage() + ".");
        }
    }

    CallStoppedException unavailable() {
        return new CallStoppedException(
                Cause.SERVER_UNAVAILABLE,
                "Server '" + config.name() + "' is not running. It is being restarted; try again shortly.");
    }

    private void supervise() {
        try {
            for (Duration pause = FIRST_PAUSE;
                    !stopping;
                    pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE))) {
                long began = System.nanoTime();
                try {
                    serve(connector.connect());
                } catch (IOException | NoReplyException | RuntimeException e) {
                    if (!stopping) {
                        note("is unavailable: " + e.getMessage());
                    }
                }
                firstAttempt.countDown();
                pause = System.nanoTime() - began > LONGEST_PAUSE.toNanos() ? FIRST_PAUSE : pause;
                Thread.sleep(pause);
            }
        } catch (InterruptedException e) {
            firstAttempt.countDown();
        }
    }

    private void serve(ServerConnector.Streams streams) throws IOException, NoReplyException, InterruptedException {
        Thread errors = Thread.ofPlatform().name("server-errors").daemon().start(() -> relay(streams.errors()));
        Changes changes = new Changes();
        try (Closeable _ = streams.run();
                StdioClient connected = new StdioClient(streams.output(), streams.input(), changes)) {
            try {
                connected.initialize();
                do {
                    adopt(connected.listTools());
                    client = connected;
                    firstAttempt.countDown();
                } while (changes.awaitNewTools());
                note("has stopped");
            } finally {
                client = null;
                if (!stopping) {
                    errors.join(LAST_WORDS);
                }
            }
        }
    }

    private void adopt(List<ToolDefinition> definitions) throws IOException {
        Map<ToolDefinition, ToolVersion> versions = definitions.stream()
                .collect(Collectors.toMap(
                        definition -> definition,
                        definition -> new ToolVersion(config.name(), definition.name(), definition.digest())));
        Map<String, String> firstSeen = pins.pin(config.name(), List.copyOf(versions.values()));
        Map<String, Tool> listed = new HashMap<>();
        versions.forEach((definition, version) -> listed.put(
                definition.name(),
                new Tool(
                        this,
                        definition,
                        new InputSchema(definition.inputSchema()),
                        version,
                        requireNonNull(firstSeen.get(definition.name())))));
        tools = Map.copyOf(listed);
        onNewTools.run();
        note("offers " + listed.size() + " tools");
    }

    /** A server's own log passes through the kernel, which masks the credentials in it. */
    private void relay(InputStream errors) {
        LineReader lines = new LineReader(errors, LONGEST_LOG_LINE);
        for (boolean more = true; more; ) {
            try {
                Optional<byte[]> line = lines.next();
                line.ifPresent(text -> log.accept("[" + config.name() + "] " + new String(text, UTF_8)));
                more = line.isPresent();
            } catch (LineReader.LineTooLongException e) {
                note("logged a line of more than " + LONGEST_LOG_LINE + " bytes");
            } catch (IOException e) {
                more = false;
            }
        }
    }

    private void note(String text) {
        log.accept("Server " + config.name() + " " + text);
    }

    private final class Changes implements StdioClient.Listener {
        private final Semaphore news = new Semaphore(0);
        private volatile boolean closed;

        /** False once the connection has closed. */
        boolean awaitNewTools() throws InterruptedException {
            news.acquire();
            // Keeps a server that announces changes without end from filling the audit.
            Thread.sleep(FIRST_PAUSE);
            news.drainPermits();
            return !closed;
        }

        @Override
        public void toolsChanged() {
            news.release();
        }

        @Override
        public void closed() {
            closed = true;
            news.release();
        }

        @Override
        public void note(String text) {
            log.accept("Server " + config.name() + ": " + text);
        }
    }
}
