package dev.sallyport.operator;

import dev.sallyport.audit.AuditSource;
import dev.sallyport.protocol.StreamState;
import dev.sallyport.protocol.StreamSummary;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Asks the collector how far a pod's audit has got. */
record Seals(AuditSource collector) {
    Optional<StreamSummary> lastStream(ObjectMeta sandbox, String podUid) throws IOException {
        List<StreamSummary> streams = new ArrayList<>();
        AuditSource.<StreamSummary>readAll(
                after -> collector.streams(sandbox.getNamespace(), sandbox.getName(), after), streams::add);
        return streams.reversed().stream()
                .filter(stream -> stream.podUid().equals(podUid))
                .findFirst();
    }

    /** False too if the collector does not answer. */
    boolean has(Pod pod) {
        try {
            return lastStream(pod.getMetadata(), pod.getMetadata().getUid())
                    .filter(stream -> stream.state() == StreamState.SEALED)
                    .isPresent();
        } catch (IOException e) {
            return false;
        }
    }
}
