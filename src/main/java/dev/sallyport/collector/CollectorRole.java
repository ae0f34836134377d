package dev.sallyport.collector;

import dev.sallyport.collector.store.AuditDatabase;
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
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.eclipse.microprofile.config.Config;
import org.jboss.logging.Logger;

/** Opens the store and starts the sweep, if this process is the collector. */
@Singleton
final class CollectorRole {
    private static final Logger LOG = Logger.getLogger(CollectorRole.class);
    private static final int SWEEP_SECONDS = 10;

    private final ScheduledExecutorService sweeper = Executors.newSingleThreadScheduledExecutor();

    @Produces
    @Singleton
    AuditDatabase database(Config config) throws IOException {
        return new AuditDatabase(Path.of(config.getValue("sallyport.database", String.class)));
    }

    void close(@Disposes AuditDatabase database) throws IOException {
        database.close();
    }

    void start(
            @Observes StartupEvent event,
            Config config,
            Provider<AuditDatabase> database,
            KubernetesClient kubernetes) {
        if (config.getOptionalValue("sallyport.role", String.class).equals(Optional.of("collector"))) {
            CutStreams cuts = new CutStreams(database.get(), kubernetes);
            var _ = sweeper.scheduleWithFixedDelay(() -> sweep(cuts), SWEEP_SECONDS, SWEEP_SECONDS, TimeUnit.SECONDS);
        }
    }

    void stop(@Observes ShutdownEvent event) {
        sweeper.shutdownNow();
    }

    private static void sweep(CutStreams cuts) {
        try {
            cuts.sweep();
        } catch (IOException | RuntimeException e) {
            LOG.warn("Cannot look for cut streams: " + Printable.of(e.toString()));
        }
    }
}
