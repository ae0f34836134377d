package dev.sallyport.operator;

import dev.sallyport.resource.AgentSandbox;
import dev.sallyport.text.Printable;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import java.io.IOException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** An event source for what cannot be watched. */
abstract class Poll<R> extends AbstractEventSource<R, AgentSandbox> {
    private static final int SECONDS = 2;

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().factory());

    Poll(Class<R> type) {
        super(type);
    }

    abstract void poll() throws IOException;

    void wake(ResourceID sandbox) {
        getEventHandler().handleEvent(new Event(sandbox));
    }

    @Override
    public void start() {
        super.start();
        var _ = timer.scheduleWithFixedDelay(
                () -> {
                    try {
                        poll();
                    } catch (IOException | RuntimeException e) {
                        Logger.getLogger(getClass()).debugf("Cannot poll: %s", Printable.of(e.toString()));
                    }
                },
                0,
                SECONDS,
                TimeUnit.SECONDS);
    }

    @Override
    public void stop() {
        timer.shutdownNow();
        super.stop();
    }
}
