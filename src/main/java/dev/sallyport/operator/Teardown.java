package dev.sallyport.operator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.sallyport.audit.AuditSource;
import dev.sallyport.operator.model.Finding;
import dev.sallyport.operator.model.PodFacts;
import dev.sallyport.operator.model.Reason;
import dev.sallyport.protocol.StreamState;
import dev.sallyport.protocol.StreamSummary;
import dev.sallyport.resource.AgentSandbox;
import dev.sallyport.resource.SandboxStatus;
import dev.sallyport.text.Json;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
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
        SandboxStatus status = sandbox.statusOrNew();
        boolean isCurrent = pod != null && pod.getMetadata().getUid().equals(status.podUid());
        // A deletion that orphans takes the owner off the pod.
        boolean podRemains = pod != null && (isCurrent || pod.hasOwnerReferenceFor(metadata.getUid()));
        if (podRemains && !pod.isMarkedForDeletion()) {
            kubernetes.resource(pod).delete();
        }
        if (pod != null
                && isCurrent
                && PodFacts.hasAgentStarted(pod)
                && !status.agentPods().contains(status.podUid())) {
            patchStatus(
                    sandbox,
                    Json.object()
                            .set(
                                    "agentPodUids",
                                    Json.tree(status.agentPodsWith(
                                            pod.getMetadata().getUid()))));
            return false;
        }
        boolean timeIsUp =
                now.isAfter(Instant.parse(metadata.getDeletionTimestamp()).plus(patience));
        if (podRemains && !timeIsUp) {
            return false;
        }
        return (status.podUid() == null && status.agentPods().isEmpty()) || settleAudit(sandbox, podRemains, timeIsUp);
    }

    /** True once the collector has closed the last stream of each of its pods, or time is up. */
    private boolean settleAudit(AgentSandbox sandbox, boolean podRemains, boolean timeIsUp) {
        SandboxStatus status = sandbox.statusOrNew();
        String obstacle;
        try {
            Map<String, StreamSummary> last = seals.lastStreams(sandbox.getMetadata());
            last.keySet()
                    .removeIf(pod ->
                            !pod.equals(status.podUid()) && !status.agentPods().contains(pod));
            Optional<StreamSummary> open = inState(last.values(), StreamState.OPEN);
            if (open.isPresent()) {
                obstacle = "stream " + open.get().id() + " will be shown as cut";
            } else if (last.keySet().containsAll(status.agentPods())) {
                return last.isEmpty() || conclude(sandbox, findingOn(last.values()));
            } else {
                obstacle = "the collector has nothing from a pod in which the agent ran";
                // The collector cannot see pods. This tells it that nothing more will come, so that it records the cut.
                if (!podRemains && status.livePod().isPresent()) {
                    patchStatus(sandbox, Json.object().putNull("podUid"));
                }
            }
        } catch (IOException e) {
            obstacle = String.valueOf(e.getMessage());
        }
        return timeIsUp
                && conclude(
                        sandbox,
                        Reason.AUDIT_NOT_SEALED.because("No seal after " + patience.toSeconds() + " s: " + obstacle));
    }

    private static Optional<StreamSummary> inState(Collection<StreamSummary> streams, StreamState state) {
        return streams.stream().filter(stream -> stream.state() == state).findFirst();
    }

    private static Finding findingOn(Collection<StreamSummary> closed) {
        return inState(closed, StreamState.CUT)
                .map(cut -> Reason.AUDIT_NOT_SEALED.because("Stream " + cut.id() + " was cut short."))
                .orElse(Reason.AUDIT_SEALED.because("The collector has the whole of stream "
                        + Iterables.getLast(closed).id() + "."));
    }

    private void patchStatus(AgentSandbox sandbox, ObjectNode fields) {
        kubernetes
                .resource(sandbox)
                .subresource("status")
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        Json.text(Json.object().set("status", fields)));
    }

    private boolean conclude(AgentSandbox sandbox, Finding finding) {
        News.tell(kubernetes, sandbox, finding);
        return true;
    }
}
