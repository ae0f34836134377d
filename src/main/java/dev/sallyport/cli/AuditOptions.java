package dev.sallyport.cli;

import dev.sallyport.audit.AuditSource;
import dev.sallyport.cli.local.StateFolder;
import dev.sallyport.collector.approval.KubernetesApprovals;
import dev.sallyport.collector.approval.RequestView;
import dev.sallyport.protocol.CallRecord;
import dev.sallyport.text.InvalidInputException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Whose records a command reads: a local run's, or the cluster's. */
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
            description = "Uses the local runs in this folder, and not the cluster.")
    private @Nullable Path state;

    @Option(names = "--sandbox", paramLabel = "NAME", description = "Only this sandbox.")
    private @Nullable String sandbox;

    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    boolean anyGiven() {
        return state != null || sandbox != null || cluster.anyGiven();
    }

    Scope open(Terminal terminal) throws IOException, InterruptedException, InvalidInputException {
        if (state != null) {
            StateFolder folder = StateFolder.forReading(state, terminal::note);
            return new Scope(folder.audit(), cluster.namespace(null), sandbox, folder);
        }
        ClusterConnection connection = cluster.connect();
        return new Scope(connection.collector(), cluster.namespace(connection.namespace()), sandbox, connection);
    }

    Inbox openInbox(Terminal terminal) throws IOException, InterruptedException, InvalidInputException {
        if (state != null) {
            StateFolder folder = StateFolder.forReading(state, terminal::note);
            return new Inbox(
                    folder.approvals(),
                    approval -> RequestView.whole(
                                    folder.audit(),
                                    approval.namespace(),
                                    UUID.fromString(approval.request().stream()),
                                    approval.request().sequence())
                            .orElseThrow(() -> new IOException("the audit does not hold this request")),
                    cluster.namespace(null),
                    sandbox,
                    folder);
        }
        ClusterConnection connection = cluster.connect();
        return new Inbox(
                new KubernetesApprovals(connection.kubernetes()),
                approval -> connection.collector().wholeRequest(approval.namespace(), approval.name()),
                cluster.namespace(connection.namespace()),
                sandbox,
                connection);
    }
}
