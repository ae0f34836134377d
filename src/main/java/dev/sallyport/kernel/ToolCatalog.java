package dev.sallyport.kernel;

import static java.util.Objects.requireNonNull;

import dev.sallyport.policy.BoundPolicy;
import dev.sallyport.protocol.CallStoppedException;
import dev.sallyport.protocol.Cause;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All the servers' tools, under the names that the agent sees. */
final class ToolCatalog {
    /** Servers start after the kernel. For this long, one that has not yet answered is waited for. */
    private static final Duration START_UP_WAIT = Duration.ofSeconds(20);

    private final List<Upstream> servers;
    private final AtomicReference<@Nullable Instant> waitEnds = new AtomicReference<>();

    ToolCatalog(List<Upstream> servers) {
        this.servers = servers;
    }

    Stream<Tool> offered() {
        return servers.stream().flatMap(server -> server.tools().values().stream());
    }

    /** Leaves out what is withheld, what policy can never let through, and names that two servers claim. */
    List<Tool> listed(BoundPolicy policy) {
        return offered()
                .collect(Collectors.groupingBy(Tool::exposedName, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(namesakes ->
                        namesakes.size() == 1 && namesakes.getFirst().isListed(policy))
                .map(List::getFirst)
                .toList();
    }

    void awaitStart() throws InterruptedException {
        awaitStart(servers);
    }

    Tool find(String name) throws CallStoppedException, InterruptedException {
        List<Upstream> candidates = servers.stream()
                .filter(server -> name.startsWith(server.config().toolPrefix()))
                .toList();
        awaitStart(candidates);
        List<Tool> found = candidates.stream()
                .flatMap(server -> Stream.ofNullable(server.tools()
                        .get(name.substring(server.config().toolPrefix().length()))))
                .toList();
        if (found.size() > 1) {
            throw new CallStoppedException(
                    Cause.UNKNOWN_TOOL, "Several servers offer a tool of this name. Give each its own toolPrefix.");
        }
        if (found.isEmpty()) {
            throw candidates.stream()
                    .filter(server -> !server.isUp() && server.tools().isEmpty())
                    .findFirst()
                    .map(Upstream::unavailable)
                    .orElseGet(() ->
                            new CallStoppedException(Cause.UNKNOWN_TOOL, "There is no tool named '" + name + "'."));
        }
        return found.getFirst();
    }

    /** The wait is counted from the agent's first request, since images may take long to arrive before that. */
    private void awaitStart(List<Upstream> awaited) throws InterruptedException {
        Instant end = requireNonNull(
                waitEnds.updateAndGet(set -> set != null ? set : Instant.now().plus(START_UP_WAIT)));
        for (Upstream server : awaited) {
            server.awaitFirstAttempt(Duration.between(Instant.now(), end));
        }
    }
}
