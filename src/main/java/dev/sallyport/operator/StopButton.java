package dev.sallyport.operator;

import dev.sallyport.operator.model.Conditions;
import dev.sallyport.operator.model.Finding;
import dev.sallyport.operator.model.PodReport;
import dev.sallyport.operator.model.Reason;
import dev.sallyport.protocol.PolicyBundle;
import dev.sallyport.spec.StopRequest;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;

/**
 * Carries out a stop. The kernel is told first, since an agent can sit out its pod's grace period, and the kubelet
 * refreshes no file in a pod that is ending. It needs nothing of the spec, so it works on any sandbox.
 */
record StopButton(OwnedObjects objects, Seals seals, StatusDraft status) {
    private static final Duration POLL = Duration.ofMillis(300);
    private static final Duration SEAL_PATIENCE = Duration.ofSeconds(10);

    Finding press(StopRequest stop) throws OwnedObjects.BlockedException {
        Finding stopped = Reason.STOPPED.because(stop.sentence());
        Pod pod = objects.pod().orElse(null);
        if (pod == null || PodReport.phaseOf(pod).isFinal()) {
            status.exitCode = pod == null ? null : PodReport.exitCodeOf(pod);
            status.put(Conditions.STOPPED, stopped);
            return status.fail(stopped);
        }
        PolicyBundle bundle = new PolicyBundle.Stopped(stop);
        objects.replacePolicy(bundle, pod);
        status.policyDigest = bundle.digest();
        Finding stopping = Reason.STOPPING.because(stop.sentence());
        boolean sealed = status.conditions.had(Conditions.STOPPED, Reason.STOPPED) || (!isOverdue() && seals.has(pod));
        status.put(Conditions.STOPPED, sealed ? stopped : stopping);
        if (sealed || isOverdue() || !PodReport.hasKernel(pod)) {
            objects.halt(pod);
        } else {
            status.lookAgainIn(POLL);
        }
        return stopping;
    }

    private boolean isOverdue() {
        return status.conditions
                .earlier(Conditions.STOPPED)
                .filter(since -> Instant.parse(since.lastTransitionTime())
                        .plus(SEAL_PATIENCE)
                        .isBefore(status.now))
                .isPresent();
    }
}
