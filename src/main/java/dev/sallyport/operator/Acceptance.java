package dev.sallyport.operator;

import dev.sallyport.operator.model.Conditions;
import dev.sallyport.operator.model.Finding;
import dev.sallyport.operator.model.Reason;
import dev.sallyport.resource.AcceptanceStatus;
import dev.sallyport.resource.StrictResource;
import dev.sallyport.text.InvalidInputException;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;

/** Tells the author of a policy or a profile whether it can be used, before any sandbox refers to it. */
final class Acceptance {
    interface Check<R> {
        void run(R resource) throws InvalidInputException;
    }

    private Acceptance() {}

    static <R extends StrictResource<?, AcceptanceStatus>> UpdateControl<R> report(
            KubernetesClient kubernetes, R resource, Check<R> check, Supplier<R> blank) {
        Finding finding = Reason.VALID.because("The spec is valid.");
        try {
            check.run(resource);
        } catch (InvalidInputException e) {
            finding = Reason.INVALID_SPEC.because(String.valueOf(e.getMessage()));
        }
        AcceptanceStatus before = resource.getStatus();
        Conditions conditions = new Conditions(
                before == null ? null : before.conditions(),
                resource.getMetadata().getGeneration(),
                Instant.now());
        AcceptanceStatus status = new AcceptanceStatus(List.of(conditions.of(Conditions.ACCEPTED, finding)));
        if (finding.reason().isWarning() && !status.equals(before)) {
            Events.tell(kubernetes, resource, finding);
        }
        return StatusWrites.ifChanged(resource, status, blank);
    }
}
