package dev.sallyport.collector;

import dev.sallyport.protocol.CollectorApi;
import java.util.Map;

/** What turns the one Quarkus application into the collector: TLS alone, and no operator to be healthy. */
public final class CollectorSettings {
    public static final Map<String, String> PROPERTIES = Map.of(
            "sallyport.role", "collector",
            "quarkus.http.insecure-requests", "disabled",
            "quarkus.http.ssl-port", String.valueOf(CollectorApi.PORT),
            "quarkus.http.ssl.certificate.files", "${sallyport.tls-folder}/tls.crt",
            "quarkus.http.ssl.certificate.key-files", "${sallyport.tls-folder}/tls.key",
            "kubernetes.request.retry.backoffLimit", "2",
            "quarkus.smallrye-health.check.\"io.quarkiverse.operatorsdk.runtime.OperatorHealthCheck\".enabled",
                    "false");

    private CollectorSettings() {}
}
