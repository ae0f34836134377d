package dev.sallyport.operator;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import dev.sallyport.audit.CollectorClient;
import dev.sallyport.protocol.WithheldTools;
import dev.sallyport.resource.AgentSandbox;
import dev.sallyport.spec.ToolVersion;
import dev.sallyport.text.Printable;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import jakarta.inject.Provider;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Learns from the collector which tools each kernel withholds, since a kernel cannot write to Kubernetes itself. */
final class WithheldToolsPoll extends AbstractEventSource<WithheldTools, AgentSandbox> {
    private static final Logger LOG = Logger.getLogger(WithheldToolsPoll.class);
    private static final int POLL_SECONDS = 2;

    private final Provider<CollectorClient> collector;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().factory());
    private volatile @Nullable Set<WithheldTools> known;

    WithheldToolsPoll(Provider<CollectorClient> collector) {
        super(WithheldTools.class);
        this.collector = collector;
    }

    @Override
    public void start() {
        super.start();
        var _ = timer.scheduleWithFixedDelay(this::poll, 0, POLL_SECONDS, TimeUnit.SECONDS);
    }

    @Override
    public void stop() {
        timer.shutdownNow();
        super.stop();
    }

    @Override
    public Set<WithheldTools> getSecondaryResources(AgentSandbox sandbox) {
        return requireNonNullElse(known, Set.<WithheldTools>of()).stream()
                .filter(each -> each.podUid().equals(sandbox.statusOrNew().podUid()))
                .collect(Collectors.toSet());
    }

    /** Empty until the collector has answered once. */
    Optional<List<ToolVersion>> of(String podUid) {
        return Optional.ofNullable(known)
                .map(all -> all.stream()
                        .filter(each -> each.podUid().equals(podUid))
                        .flatMap(each -> each.tools().stream())
                        .toList());
    }

    private void poll() {
        try {
            Set<WithheldTools> before = requireNonNullElse(known, Set.of());
            Set<WithheldTools> now = Set.copyOf(collector.get().withheldTools());
            known = now;
            Sets.symmetricDifference(before, now)
                    .forEach(changed -> getEventHandler()
                            .handleEvent(new Event(new ResourceID(changed.sandbox(), changed.namespace()))));
        } catch (IOException | RuntimeException e) {
            LOG.debugf("Cannot ask for withheld tools: %s", Printable.of(e.toString()));
        }
    }
}
