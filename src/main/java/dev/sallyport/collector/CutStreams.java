package dev.sallyport.collector;

import com.google.common.collect.Sets;
import dev.sallyport.collector.store.AuditDatabase;
import dev.sallyport.collector.store.Sender;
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
    private Set<Sender> accountedFor = Set.of();

    CutStreams(AuditDatabase database, KubernetesClient kubernetes) {
        this.database = database;
        this.kubernetes = kubernetes;
    }

    void sweep() throws IOException {
        // Streams first: one that opens after the sandboxes are listed could belong to a sandbox that the list lacks.
        List<StreamSummary> open = database.reader().openStreams();
        List<AgentSandbox> sandboxes =
                kubernetes.resources(AgentSandbox.class).inAnyNamespace().list().getItems();
        Set<String> livePods = sandboxes.stream()
                .flatMap(sandbox -> sandbox.statusOrNew().livePod().stream())
                .collect(Collectors.toSet());
        for (StreamSummary stream : open) {
            if (!livePods.contains(stream.podUid())) {
                database.writer().markCut(stream.id());
                cut.increment();
            }
        }
        markUnheard(sandboxes.stream()
                .flatMap(CutStreams::sendersOf)
                .filter(sender -> !livePods.contains(sender.podUid()))
                .collect(Collectors.toSet()));
    }

    private static Stream<Sender> sendersOf(AgentSandbox sandbox) {
        return sandbox.statusOrNew().agentPods().stream()
                .map(pod -> new Sender(
                        sandbox.getMetadata().getNamespace(),
                        sandbox.getMetadata().getName(),
                        pod));
    }

    /** With Spool durability, an agent may have made calls in a pod that never reached the collector. */
    private void markUnheard(Set<Sender> gone) throws IOException {
        for (Sender sender : Sets.difference(gone, accountedFor)) {
            if (database.writer().markCutIfUnheard(sender)) {
                cut.increment();
            }
        }
        accountedFor = gone;
    }
}
