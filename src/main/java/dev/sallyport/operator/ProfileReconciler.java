package dev.sallyport.operator;

import dev.sallyport.operator.model.Accepted;
import dev.sallyport.operator.model.Finding;
import dev.sallyport.operator.model.Reason;
import dev.sallyport.resource.AcceptanceStatus;
import dev.sallyport.resource.StatusCondition;
import dev.sallyport.resource.ToolProfile;
import dev.sallyport.text.InvalidInputException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.util.List;

/** Reports whether each ToolProfile is valid. */
// A mended file may change only kubectl's annotation, and no generation.
@ControllerConfiguration(name = "profile", generationAwareEventProcessing = false)
public class ProfileReconciler implements Reconciler<ToolProfile> {
    @Override
    public UpdateControl<ToolProfile> reconcile(ToolProfile profile, Context<ToolProfile> context) {
        Finding finding = Reason.VALID.because("The spec is valid.");
        try {
            Accepted.profile(profile);
        } catch (InvalidInputException e) {
            finding = Acceptance.invalid(e);
        }
        List<StatusCondition> before =
                profile.getStatus() == null ? null : profile.getStatus().conditions();
        return StatusWrites.ifChanged(
                profile,
                new AcceptanceStatus(List.of(Acceptance.condition(context.getClient(), profile, before, finding))),
                ToolProfile::new);
    }
}
