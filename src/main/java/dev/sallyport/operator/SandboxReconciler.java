package dev.sallyport.operator;

import dev.sallyport.audit.CollectorClient;
import dev.sallyport.operator.model.Installation;
import dev.sallyport.resource.AgentSandbox;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import jakarta.inject.Inject;
import jakarta.inject.Provider;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jboss.logging.Logger;

/** Turns each AgentSandbox into its pod, and reports on it. It never stops retrying: a policy change must arrive. */
@ControllerConfiguration(name = "sandbox", finalizerName = "sallyport.dev/audit-seal")
@GradualRetry(maxAttempts = -1, initialInterval = 250, maxInterval = 30_000)
public class SandboxReconciler implements Reconciler<AgentSandbox>, Cleaner<AgentSandbox> {
    private static final Logger LOG = Logger.getLogger(SandboxReconciler.class);
    private static final Duration SEAL_POLL = Duration.ofSeconds(2);

    private final Provider<Installation> installation;
    private final Provider<Teardown> teardown;
    private final Provider<CollectorClient> collector;

    @Inject
    SandboxReconciler(
            Provider<Installation> installation, Provider<Teardown> teardown, Provider<CollectorClient> collector) {
        this.collector = collector;
        this.installation = installation;
        this.teardown = teardown;
    }

    @Override
    public List<EventSource<?, AgentSandbox>> prepareEventSources(EventSourceContext<AgentSandbox> context) {
        return Watches.sources(context, collector);
    }

    @Override
    public UpdateControl<AgentSandbox> reconcile(AgentSandbox sandbox, Context<AgentSandbox> context) {
        Watches watches = new Watches(context, sandbox.getMetadata().getNamespace());
        SandboxPass.Result result =
                new SandboxPass(sandbox, context.getClient(), watches, installation.get(), Instant.now()).run();
        result.news().forEach(finding -> News.tell(context.getClient(), sandbox, finding));
        LOG.debugf(
                "Reconciled %s/%s",
                sandbox.getMetadata().getNamespace(), sandbox.getMetadata().getName());
        UpdateControl<AgentSandbox> control = StatusWrites.ifChanged(sandbox, result.status(), AgentSandbox::new);
        return result.lookAgain().map(control::rescheduleAfter).orElse(control);
    }

    @Override
    public DeleteControl cleanup(AgentSandbox sandbox, Context<AgentSandbox> context) {
        return teardown.get().advance(sandbox, Instant.now())
                ? DeleteControl.defaultDelete()
                : DeleteControl.noFinalizerRemoval().rescheduleAfter(SEAL_POLL);
    }
}
