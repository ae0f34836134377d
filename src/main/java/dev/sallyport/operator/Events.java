package dev.sallyport.operator;

import static java.util.Objects.requireNonNullElse;

import dev.sallyport.operator.model.Finding;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jboss.logging.Logger;

/** Writes Events. They repeat what status says, so a failure to write one stops nothing. */
final class Events {
    private static final Logger LOG = Logger.getLogger(Events.class);

    private Events() {}

    static void tell(KubernetesClient kubernetes, HasMetadata subject, Finding finding) {
        ObjectMeta about = subject.getMetadata();
        String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        LOG.infof(
                "%s %s/%s: %s: %s",
                subject.getKind(),
                about.getNamespace(),
                about.getName(),
                finding.reason().word(),
                finding.message());
        try {
            kubernetes
                    .resource(new EventBuilder()
                            .withNewMetadata()
                            .withNamespace(requireNonNullElse(about.getNamespace(), "default"))
                            .withGenerateName(about.getName() + "-")
                            .endMetadata()
                            .withNewInvolvedObject()
                            .withApiVersion(subject.getApiVersion())
                            .withKind(subject.getKind())
                            .withNamespace(about.getNamespace())
                            .withName(about.getName())
                            .withUid(about.getUid())
                            .endInvolvedObject()
                            .withType(finding.reason().isWarning() ? "Warning" : "Normal")
                            .withReason(finding.reason().word())
                            .withMessage(finding.message())
                            .withNewSource("sallyport-operator", null)
                            .withFirstTimestamp(now)
                            .withLastTimestamp(now)
                            .withCount(1)
                            .build())
                    .create();
        } catch (KubernetesClientException e) {
            LOG.debugf("Cannot write the Event: %s", e.getMessage());
        }
    }
}
