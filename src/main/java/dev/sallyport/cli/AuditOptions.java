package dev.sallyport.cli;

import static java.util.Objects.requireNonNullElse;

import dev.sallyport.audit.AuditSource;
import dev.sallyport.cli.local.StateFolder;
import dev.sallyport.protocol.CallRecord;
import dev.sallyport.text.InvalidInputException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which audit a command reads: a local run's, or the cluster's, chosen as kubectl would. */
final class AuditOptions {
    /** An open audit. An absent namespace means all of them. */
    record Scope(
            AuditSource source,
            @Nullable String namespace,
            @Nullable String sandbox,
            Closeable resources) implements Closeable {
        void readCalls(AuditSource.Visitor<CallRecord> visitor) throws IOException {
            AuditSource.readAll(after -> source.calls(namespace, sandbox, after), visitor);
        }

        String describe() {
            return (sandbox == null ? "" : " of sandbox " + sandbox)
                    + (namespace == null ? "" : " in namespace " + namespace);
        }

        @Override
        public void close() throws IOException {
            resources.close();
        }
    }

    @Option(
            names = "--state",
            paramLabel = "DIR",
            description = "Reads the audit of local runs in this folder, and not the cluster's.")
    private @Nullable Path state;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "Default: the context's namespace.")
    private @Nullable String namespace;

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "Reads every namespace, which takes a cluster-wide right.")
    private boolean allNamespaces;

    @Option(names = "--sandbox", paramLabel = "NAME", description = "Only this sandbox.")
    private @Nullable String sandbox;

    @Option(names = "--context", paramLabel = "NAME", description = "The kubeconfig context. Default: the current one.")
    private @Nullable String context;

    @Option(names = "--kubeconfig", paramLabel = "FILE", description = "Default: KUBECONFIG, or ~/.kube/config.")
    private @Nullable Path kubeconfig;

    boolean anyGiven() {
        return allNamespaces
                || Stream.of(state, namespace, sandbox, context, kubeconfig).anyMatch(Objects::nonNull);
    }

    Scope open(Terminal terminal) throws IOException, InterruptedException, InvalidInputException {
        if (state != null) {
            StateFolder folder = StateFolder.forReading(state, terminal::note);
            return new Scope(folder.audit(), allNamespaces ? null : namespace, sandbox, folder);
        }
        ClusterConnection cluster = new ClusterConnection(kubeconfig, context);
        return new Scope(
                cluster.collector(),
                allNamespaces ? null : requireNonNullElse(namespace, cluster.namespace()),
                sandbox,
                cluster);
    }
}
