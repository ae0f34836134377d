package dev.sallyport.operator;

import dev.sallyport.operator.model.Binding;
import dev.sallyport.resource.ToolPolicy;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;

/** Reports whether each ToolPolicy is valid. */
// A mended file may change only kubectl's annotation, and no generation.
@ControllerConfiguration(name = "policy", generationAwareEventProcessing = false)
public class PolicyReconciler implements Reconciler<ToolPolicy> {
    @Override
    public UpdateControl<ToolPolicy> reconcile(ToolPolicy policy, Context<ToolPolicy> context) {
        return Acceptance.report(context.getClient(), policy, Binding::accept, ToolPolicy::new);
    }
}
