package dev.sallyport.operator;

import dev.sallyport.audit.AuditSource;
import dev.sallyport.operator.model.Finding;
import dev.sallyport.operator.model.Reason;
import dev.sallyport.protocol.StreamSummary;
import dev.sallyport.resource.AgentSandbox;
import dev.sallyport.resource.SandboxStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Stops a deleted sandbox's pod, and holds the sandbox until the collector has the seal, or time is up. */
final class Teardown {
    private final KubernetesClient kubernetes;
    private final Seals seals;
    private final Duration patience;

    Teardown(KubernetesClient kubernetes, AuditSource collector, Duration patience) {
        this.kubernetes = kubernetes;
        this.seals = new Seals(collector);
        this.patience = patience;
    }

    /** Takes the next step. True once the sandbox may go. */
    boolean advance(AgentSandbox sandbox, Instant now) {
        ObjectMeta metadata = sandbox.getMetadata();
        Pod pod = kubernetes
                .pods()
                .inNamespace(metadata.getNamespace())
                .withName(metadata.getName())
                .get();
        String podUid = sandbox.statusOrNew().podUid();
        // A deletion that orphans takes the owner off the pod.
        boolean podRemains = pod != null
                && (pod.hasOwnerReferenceFor(metadata.getUid())
                        || pod.getMetadata().getUid().equals(podUid));
        if (podRemains && !pod.isMarkedForDeletion()) {
            kubernetes.resource(pod).delete();
        }
        boolean timeIsUp =
                now.isAfter(Instant.parse(metadata.getDeletionTimestamp()).plus(patience));
        if (podRemains && !timeIsUp) {
            return false;
        }
        if (podUid == null) {
            return true;
        }
        String obstacle;
        try {
            Optional<StreamSummary> last = seals.lastStream(metadata, podUid);
            if (last.isEmpty()) {
                // An agent that ran had a kernel, and with Spool durability it may have made calls.
                return sandbox.statusOrNew().phase() == SandboxStatus.Phase.PENDING
                        || conclude(
                                sandbox,
                                Reason.AUDIT_NOT_SEALED.because("The collector has nothing from this sandbox's pod."));
            }
            switch (last.get().state()) {
                case SEALED, PRUNED -> {
                    return conclude(
                            sandbox,
                            Reason.AUDIT_SEALED.because("The collector has the whole of stream "
                                    + last.get().id() + "."));
                }
                case CUT -> {
                    return conclude(
                            sandbox,
                            Reason.AUDIT_NOT_SEALED.because(
                                    "Stream " + last.get().id() + " was cut short."));
                }
                case OPEN -> {}
            }
            obstacle = "stream " + last.get().id() + " will be shown as cut";
        } catch (IOException e) {
            obstacle = String.valueOf(e.getMessage());
        }
        return timeIsUp
                && conclude(
                        sandbox,
                        Reason.AUDIT_NOT_SEALED.because("No seal after " + patience.toSeconds() + " s: " + obstacle));
    }

    private boolean conclude(AgentSandbox sandbox, Finding finding) {
        News.tell(kubernetes, sandbox, finding);
        return true;
    }
}
