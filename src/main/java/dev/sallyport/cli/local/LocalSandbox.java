package dev.sallyport.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sallyport.audit.AuditLog;
import dev.sallyport.kernel.Credentials;
import dev.sallyport.kernel.Kernel;
import dev.sallyport.kernel.KernelLog;
import dev.sallyport.kernel.ServerConnector;
import dev.sallyport.net.Outside;
import dev.sallyport.operator.model.Sandbox;
import dev.sallyport.protocol.PodLayout;
import dev.sallyport.protocol.PolicyBundle;
import dev.sallyport.spec.AgentSpec;
import dev.sallyport.spec.ServerContainerSpec;
import dev.sallyport.spec.ServerSpec;
import dev.sallyport.text.InvalidInputException;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A sandbox that runs on this machine. It has no fence, so its calls are recorded as not sandboxed. */
public final class LocalSandbox implements Closeable {
    private static final Duration SEAL_WAIT = Duration.ofSeconds(10);

    private final LocalPlan plan;
    private final LocalFolders folders;
    private final ChildProcesses children = new ChildProcesses();
    private final Kernel kernel;
    private final URI url;
    private @Nullable Process agent;
    private boolean closed;

    public LocalSandbox(LocalPlan plan, StateFolder state, AuditLog.Limits limits, Consumer<String> log)
            throws IOException, InvalidInputException, InterruptedException {
        this.plan = plan;
        this.folders = new LocalFolders(plan, state);
        Sandbox sandbox = plan.sandbox;
        Credentials credentials = new Credentials();
        plan.credentials.forEach(credentials::put);
        Map<String, ServerConnector> connectors = new HashMap<>();
        for (ServerSpec server : sandbox.spec().servers()) {
            connectors.put(server.name(), children.connector(command(server)));
        }
        this.kernel = new Kernel(
                new Kernel.Wiring(
                        sandbox.kernelConfig(),
                        folders.byVolume(),
                        server -> requireNonNull(connectors.get(server.name())),
                        state.spool(sandbox.namespace(), sandbox.name()),
                        folders.home("kernel").resolve("pins.json"),
                        state.receiver(sandbox.namespace(), sandbox.name()),
                        limits,
                        state.approvalChannel(sandbox.namespace(), sandbox.name()),
                        credentials,
                        Outside.of(System.getenv()),
                        new KernelLog(credentials.redactor(), log),
                        /* fenced= */ false),
                plan.bundle);
        // With no fence, every user of this machine can reach the port, so the URL itself is the key.
        this.url = kernel.serve(0, PodLayout.MCP_PATH + "/" + UUID.randomUUID());
    }

    public URI url() {
        return url;
    }

    LocalPlan plan() {
        return plan;
    }

    boolean reaches(Path file) {
        return folders.byVolume().values().stream().anyMatch(file::startsWith);
    }

    void usePolicy(PolicyBundle bundle) throws InvalidInputException {
        kernel.usePolicy(bundle);
    }

    public synchronized Process startAgent() throws IOException {
        AgentSpec spec = plan.sandbox.spec().agent();
        agent = children.start(new LocalCommand(mountPaths(), folders.home("agent"))
                .declare(PodLayout.MCP_URL_VARIABLE, url.toString())
                .declare(PodLayout.TASK_VARIABLE, plan.sandbox.spec().taskOrEmpty())
                .build(spec.env(), spec.command(), spec.args())
                .inheritIO()
                .redirectInput(new File("/dev/null")));
        return agent;
    }

    private ProcessBuilder command(ServerSpec server) throws IOException {
        ServerContainerSpec container = server.container();
        Path home = folders.home("server-" + server.name());
        Map<String, Path> paths = mountPaths();
        Map<String, String> variables = new HashMap<>();
        for (ServerContainerSpec.Delivery delivery : container.credentials()) {
            byte[] value = requireNonNull(plan.credentials.get(delivery.name()));
            if (delivery.file() != null) {
                paths.put(
                        delivery.file(), Files.write(home.resolve(PodLayout.handedCredential(delivery.name())), value));
            } else {
                variables.put(requireNonNull(delivery.env()), new String(value, UTF_8));
            }
        }
        LocalCommand command = new LocalCommand(paths, home);
        variables.forEach(command::hide);
        return command.build(container.env(), container.command(), container.args());
    }

    private Map<String, Path> mountPaths() {
        Map<String, Path> paths = new HashMap<>();
        folders.byVolume()
                .forEach((name, folder) ->
                        paths.put(plan.sandbox.spec().volume(name).orElseThrow().mountPath(), folder));
        return paths;
    }

    /** Stops in a pod's order: the agent, and then the kernel, which seals the audit. */
    @Override
    public synchronized void close() throws IOException {
        if (closed) {
            return;
        }
        closed = true;
        try (folders) {
            if (agent != null) {
                children.end(agent);
            }
            try {
                if (!kernel.stop(SEAL_WAIT)) {
                    throw new IOException(
                            "the audit's last entries are still in the spool; the next command with this --state stores them");
                }
            } finally {
                children.endAll();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted while sealing the audit", e);
        }
    }
}
