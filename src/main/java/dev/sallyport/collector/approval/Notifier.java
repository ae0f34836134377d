package dev.sallyport.collector.approval;

import dev.sallyport.text.Printable;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;

/** Sends each waiting request to the webhook until it is taken. That is noted in the request's status, so a restart loses none. */
public final class Notifier {
    private static final Logger LOG = Logger.getLogger(Notifier.class);
    private static final int LONGEST_PAUSE_SECONDS = 300;

    private record Retry(Instant due, int pauseSeconds) {}

    private final KubernetesApprovals approvals;
    private final Webhook webhook;
    private final Map<String, Retry> retries = new HashMap<>();

    public Notifier(KubernetesApprovals approvals, Webhook webhook) {
        this.approvals = approvals;
        this.webhook = webhook;
    }

    public void sendDue() throws IOException, InterruptedException {
        List<Approval> waiting = approvals.list(null).stream()
                .filter(approval -> approval.awaitsVerdict() && !approval.notified())
                .toList();
        retries.keySet().retainAll(waiting.stream().map(Approval::name).collect(Collectors.toSet()));
        for (Approval approval : waiting) {
            Retry retry = retries.getOrDefault(approval.name(), new Retry(Instant.MIN, 1));
            if (Instant.now().isAfter(retry.due())) {
                retries.put(
                        approval.name(),
                        new Retry(
                                Instant.now().plusSeconds(retry.pauseSeconds()),
                                Math.min(retry.pauseSeconds() * 2, LONGEST_PAUSE_SECONDS)));
                try {
                    webhook.send(approval);
                    approvals.markNotified(approval);
                } catch (IOException e) {
                    LOG.warnf(
                            "Cannot tell the webhook of %s, and will try again: %s",
                            approval.name(), Printable.of(String.valueOf(e.getMessage())));
                }
            }
        }
    }
}
