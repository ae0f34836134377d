package dev.sallyport.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import dev.sallyport.audit.CollectorClient;
import dev.sallyport.audit.CollectorTrust;
import dev.sallyport.net.Outside;
import dev.sallyport.operator.model.Installation;
import dev.sallyport.spec.ResourcesSpec;
import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.Json;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Optional;
import java.util.TreeMap;
import org.eclipse.microprofile.config.Config;

/** Reads the chart's settings and starts the reconcilers, if this process is the operator. */
@Singleton
final class OperatorRole {
    void start(
            @Observes StartupEvent event,
            Config config,
            Provider<Operator> operator,
            Provider<Installation> installation,
            Provider<Teardown> teardown) {
        if (config.getOptionalValue("sallyport.role", String.class).equals(Optional.of("operator"))) {
            // A bad setting stops the start, and not some later reconcile.
            installation.get();
            teardown.get();
            operator.get().start();
        }
    }

    @Produces
    @Singleton
    Installation installation(Config config) throws IOException, InvalidInputException {
        var _ = Outside.of(System.getenv());
        return new Installation(
                config.getValue("sallyport.namespace", String.class),
                config.getValue("sallyport.image", String.class),
                config.getValue("sallyport.image-pull-policy", String.class),
                Json.read(
                        config.getValue("sallyport.kernel-resources", String.class)
                                .getBytes(UTF_8),
                        ResourcesSpec.class),
                Files.readString(Path.of(config.getValue("sallyport.collector-ca-file", String.class))),
                new TreeMap<>(Maps.filterKeys(System.getenv(), Outside.VARIABLES::contains)));
    }

    @Produces
    @Singleton
    CollectorClient collector(Config config, Installation installation) throws IOException, GeneralSecurityException {
        Path token = Path.of(config.getValue("sallyport.token-file", String.class));
        return new CollectorClient(
                installation.collectorUrl(),
                CollectorTrust.of(installation.collectorAuthority().getBytes(UTF_8)),
                () -> Optional.of(Files.readString(token).strip()));
    }

    @Produces
    @Singleton
    Teardown teardown(Config config, CollectorClient collector, KubernetesClient kubernetes) {
        return new Teardown(
                kubernetes,
                collector,
                Duration.ofSeconds(config.getValue("sallyport.seal-timeout-seconds", Long.class)));
    }
}
