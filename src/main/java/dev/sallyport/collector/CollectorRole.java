package dev.sallyport.collector;

import dev.sallyport.collector.approval.ApprovalDesk;
import dev.sallyport.collector.approval.KubernetesApprovals;
import dev.sallyport.collector.approval.Notifier;
import dev.sallyport.collector.approval.Webhook;
import dev.sallyport.collector.store.AuditDatabase;
import dev.sallyport.net.Outside;
import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.Printable;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.eclipse.microprofile.config.Config;
import org.jboss.logging.Logger;

/** Opens the store and starts the background work, if this process is the collector. */
@Singleton
final class CollectorRole {
    private static final Logger LOG = Logger.getLogger(CollectorRole.class);
    private static final Duration SWEEP = Duration.ofSeconds(10);

    private interface Chore {
        void run() throws IOException, InterruptedException;
    }

    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(4);

    @Produces
    @Singleton
    AuditDatabase database(Config config) throws IOException {
        return new AuditDatabase(Path.of(config.getValue("sallyport.database", String.class)));
    }

    void close(@Disposes AuditDatabase database) throws IOException {
        database.close();
    }

    @Produces
    @Singleton
    KubernetesApprovals approvals(KubernetesClient kubernetes) {
        return new KubernetesApprovals(kubernetes);
    }

    @Produces
    @Singleton
    ApprovalDesk desk(AuditDatabase database, KubernetesApprovals approvals) {
        return new ApprovalDesk(database.reader(), approvals);
    }

    void start(
            @Observes StartupEvent event,
            Config config,
            Provider<AuditDatabase> database,
            KubernetesApprovals approvals,
            Provider<ApprovalDesk> desk,
            KubernetesClient kubernetes)
            throws InvalidInputException {
        if (!config.getOptionalValue("sallyport.role", String.class).equals(Optional.of("collector"))) {
            return;
        }
        Outside outside = Outside.of(System.getenv());
        every(SWEEP, "look for cut streams", new CutStreams(database.get(), kubernetes)::sweep);
        every(SWEEP, "tidy the approvals", () -> {
            approvals.startWatching();
            desk.get().sweep(Instant.now());
        });
        config.getOptionalValue("sallyport.webhook-format", Webhook.Format.class)
                .ifPresent(format -> every(
                        Duration.ofSeconds(1),
                        "notify the webhook",
                        new Notifier(approvals, new Webhook(Path.of("/sallyport/webhook"), format, outside))::sendDue));
    }

    private void every(Duration pause, String purpose, Chore chore) {
        var _ = timer.scheduleWithFixedDelay(
                () -> {
                    try {
                        chore.run();
                    } catch (IOException | RuntimeException e) {
                        LOG.warn("Cannot " + purpose + ": " + Printable.of(e.toString()));
                    } catch (InterruptedException e) {
                        Thread.currentThread().interrupt();
                    }
                },
                pause.toMillis(),
                pause.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    void stop(@Observes ShutdownEvent event) {
        timer.shutdownNow();
    }
}
