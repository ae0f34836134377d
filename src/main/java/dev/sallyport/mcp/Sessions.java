package dev.sallyport.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The agent's sessions. Past the limit the one that has been idle longest ends, and its client starts anew. */
final class Sessions {
    static final int MAX_SESSIONS = 1024;

    /** {@code calls} are those that are running, by their request ids. */
    record Session(String id, Map<JsonNode, Cancellation> calls) {}

    private final LinkedHashMap<String, Session> byRecentUse = new LinkedHashMap<>();

    synchronized Session open() {
        if (byRecentUse.size() == MAX_SESSIONS) {
            byRecentUse.pollFirstEntry();
        }
        Session session = new Session(UUID.randomUUID().toString(), new ConcurrentHashMap<>());
        byRecentUse.put(session.id(), session);
        return session;
    }

    synchronized Optional<Session> find(String id) {
        Session session = byRecentUse.get(id);
        if (session != null) {
            byRecentUse.putLast(id, session);
        }
        return Optional.ofNullable(session);
    }

    synchronized boolean end(String id) {
        return byRecentUse.remove(id) != null;
    }
}
