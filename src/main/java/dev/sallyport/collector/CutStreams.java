package dev.sallyport.collector;

import dev.sallyport.collector.store.AuditDatabase;
import dev.sallyport.protocol.StreamSummary;
import dev.sallyport.resource.AgentSandbox;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Metrics;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Marks the streams whose kernels are gone without a seal. */
final class CutStreams {
    private final AuditDatabase database;
    private final KubernetesClient kubernetes;
    private final Counter cut = Metrics.counter("sallyport.audit.cut.streams");

    CutStreams(AuditDatabase database, KubernetesClient kubernetes) {
        this.database = database;
        this.kubernetes = kubernetes;
    }

    void sweep() throws IOException {
        // Streams first: one that opens after the sandboxes are listed could belong to a sandbox that the list lacks.
        List<StreamSummary> open = database.reader().openStreams();
        if (open.isEmpty()) {
            return;
        }
        Set<String> livePods = kubernetes.resources(AgentSandbox.class).inAnyNamespace().list().getItems().stream()
                .map(AgentSandbox::statusOrNew)
                .filter(status -> !status.hasEnded())
                .flatMap(status -> Stream.ofNullable(status.podUid()))
                .collect(Collectors.toSet());
        for (StreamSummary stream : open) {
            if (!livePods.contains(stream.podUid())) {
                database.writer().markCut(stream.id());
                cut.increment();
            }
        }
    }
}
