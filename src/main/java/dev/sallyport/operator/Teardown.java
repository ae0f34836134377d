package dev.sallyport.operator;

import dev.sallyport.audit.AuditSource;
import dev.sallyport.operator.model.Finding;
import dev.sallyport.operator.model.Reason;
import dev.sallyport.protocol.StreamState;
import dev.sallyport.protocol.StreamSummary;
import dev.sallyport.resource.AgentSandbox;
import dev.sallyport.resource.SandboxStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;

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
        SandboxStatus status = sandbox.statusOrNew();
        String podUid = status.podUid() != null ? status.podUid() : status.agentPodUid();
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
            StreamSummary last = seals.lastStream(metadata, podUid).orElse(null);
            if (last == null && !podUid.equals(status.agentPodUid())) {
                return true;
            }
            if (last != null && last.state() != StreamState.OPEN) {
                return conclude(sandbox, findingOn(last));
            }
            if (last == null && !podRemains) {
                disownPod(sandbox);
            }
            obstacle = last == null
                    ? "the collector has nothing from this sandbox's pod"
                    : "stream " + last.id() + " will be shown as cut";
        } catch (IOException e) {
            obstacle = String.valueOf(e.getMessage());
        }
        return timeIsUp
                && conclude(
                        sandbox,
                        Reason.AUDIT_NOT_SEALED.because("No seal after " + patience.toSeconds() + " s: " + obstacle));
    }

    private static Finding findingOn(StreamSummary closed) {
        return closed.state() == StreamState.CUT
                ? Reason.AUDIT_NOT_SEALED.because("Stream " + closed.id() + " was cut short.")
                : Reason.AUDIT_SEALED.because("The collector has the whole of stream " + closed.id() + ".");
    }

    /** The collector cannot see pods. This tells it that nothing more will come, so that it records the cut. */
    private void disownPod(AgentSandbox sandbox) {
        if (sandbox.statusOrNew().livePod().isPresent()) {
            kubernetes
                    .resource(sandbox)
                    .subresource("status")
                    .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"status\": {\"podUid\": null}}");
        }
    }

    private boolean conclude(AgentSandbox sandbox, Finding finding) {
        News.tell(kubernetes, sandbox, finding);
        return true;
    }
}
