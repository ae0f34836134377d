package dev.sallyport.collector.store;

import static java.util.Objects.requireNonNullElse;

import dev.sallyport.audit.AuditSource;
import dev.sallyport.audit.ChainedLine;
import dev.sallyport.protocol.Answer;
import dev.sallyport.protocol.AuditEntry;
import dev.sallyport.protocol.AuditEvent;
import dev.sallyport.protocol.CallRecord;
import dev.sallyport.protocol.Page;
import dev.sallyport.protocol.StreamSummary;
import dev.sallyport.protocol.WithheldTools;
import dev.sallyport.text.InvalidInputException;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Reads the store a page at a time, each on a connection of its own, so that no reader holds up the writer. */
public final class AuditReader implements AuditSource {
    private static final int PAGE_ROWS = 1000;
    private static final int PAGE_CHARACTERS = 256 * 1024;
    private static final String IN_SCOPE = "(?1 IS NULL OR s.namespace = ?1) AND (?2 IS NULL OR s.sandbox = ?2)";

    private static final String CALLS = """
            SELECT d.position AS cursor, d.line, s.namespace, s.sandbox,
                   (SELECT group_concat(r.line, char(10)) FROM entries r INDEXED BY results_by_call
                    WHERE r.stream = d.stream AND json_extract(r.line, '$.event.call') = +d.sequence
                      AND json_extract(r.line, '$.event.type') <> 'requested') AS sequel
            FROM entries d CROSS JOIN streams s ON s.id = d.stream
            WHERE d.position > ?3 AND %s AND json_extract(d.line, '$.event.type') = 'decided'
            ORDER BY d.position""".formatted(IN_SCOPE);

    private record Rows<T>(List<T> items, @Nullable Long next) {}

    private final DataSource source;

    AuditReader(DataSource source) {
        this.source = source;
    }

    @Override
    public Page.Calls calls(@Nullable String namespace, @Nullable String sandbox, long after) throws IOException {
        Rows<CallRecord> rows = page(AuditReader::call, CALLS, namespace, sandbox, after);
        return new Page.Calls(rows.items(), rows.next());
    }

    @Override
    public Page.Streams streams(@Nullable String namespace, @Nullable String sandbox, long after) throws IOException {
        Rows<StreamSummary> rows = page(
                Sql::stream,
                "SELECT *, position AS cursor, '' AS line FROM streams s WHERE position > ?3 AND " + IN_SCOPE
                        + " ORDER BY position",
                namespace,
                sandbox,
                after);
        return new Page.Streams(rows.items(), rows.next());
    }

    @Override
    public Page.Entries entries(String namespace, UUID stream, long after, long until) throws IOException {
        Rows<String> rows = page(row -> row.getString("line"), """
                SELECT e.sequence AS cursor, e.line FROM entries e JOIN streams s ON s.id = e.stream
                WHERE s.namespace = ? AND s.id = ? AND e.sequence > ? AND e.sequence <= ? ORDER BY e.sequence""", namespace, stream.toString(), after, until);
        return new Page.Entries(rows.items(), rows.next());
    }

    public Optional<StreamSummary> stream(UUID id) throws IOException {
        return all(Sql::stream, "SELECT * FROM streams WHERE id = ?", id.toString()).stream()
                .findFirst();
    }

    public List<StreamSummary> openStreams() throws IOException {
        return all(Sql::stream, "SELECT * FROM streams WHERE state = 'open'");
    }

    public List<WithheldTools> withheldTools() throws IOException {
        return all(
                row -> new WithheldTools(
                        row.getString("namespace"),
                        row.getString("sandbox"),
                        row.getString("pod_uid"),
                        read(row.getString("line")).event() instanceof AuditEvent.Withheld withheld
                                ? withheld.tools()
                                : List.of()),
                "SELECT * FROM streams s JOIN entries e ON e.stream = s.id AND e.sequence = s.withheld WHERE s.state = 'open'");
    }

    public boolean knows(Sender sender) throws IOException {
        return !all(
                        Sql::stream,
                        "SELECT * FROM streams WHERE namespace = ? AND sandbox = ? AND pod_uid = ? LIMIT 1",
                        sender.namespace(),
                        sender.sandbox(),
                        sender.podUid())
                .isEmpty();
    }

    /** The cursor after which only calls that are yet to come will be listed. */
    public long endOfCalls() throws IOException {
        return all(row -> row.getLong(1), "SELECT coalesce(max(position), 0) FROM entries")
                .getFirst();
    }

    private <T> List<T> all(Sql.Row<T> row, String sql, Object... values) throws IOException {
        try (Connection connection = source.getConnection()) {
            return Sql.query(connection, row, sql, values);
        } catch (SQLException e) {
            throw unreadable(e);
        }
    }

    /** The query must have the columns {@code cursor}, by which it is ordered, and {@code line}, which is its bulk. */
    private <T> Rows<T> page(Sql.Row<T> row, String sql, @Nullable Object... values) throws IOException {
        try (Connection connection = source.getConnection();
                PreparedStatement statement = Sql.prepare(connection, sql, values);
                ResultSet rows = statement.executeQuery()) {
            List<T> items = new ArrayList<>();
            for (long characters = 0; rows.next(); ) {
                items.add(row.read(rows));
                characters += rows.getString("line").length();
                if (items.size() == PAGE_ROWS || characters >= PAGE_CHARACTERS) {
                    return new Rows<>(items, rows.getLong("cursor"));
                }
            }
            return new Rows<>(items, null);
        } catch (SQLException e) {
            throw unreadable(e);
        }
    }

    private static CallRecord call(ResultSet row) throws SQLException {
        AuditEntry entry = read(row.getString("line"));
        Answer answer = null;
        AuditEvent.Finished finished = null;
        for (String line :
                requireNonNullElse(row.getString("sequel"), "").lines().toList()) {
            AuditEvent event = read(line).event();
            answer = event instanceof AuditEvent.Answered answered ? answered.answer() : answer;
            finished = event instanceof AuditEvent.Finished result ? result : finished;
        }
        return CallRecord.of(
                row.getString("namespace"),
                row.getString("sandbox"),
                entry,
                (AuditEvent.Decided) entry.event(),
                answer,
                finished);
    }

    private static AuditEntry read(String line) throws SQLException {
        try {
            return ChainedLine.read(line);
        } catch (InvalidInputException e) {
            throw new SQLException(
                    "an entry is damaged (" + e.getMessage() + "); 'sallyport audit verify' shows which", e);
        }
    }

    private static IOException unreadable(SQLException cause) {
        return new IOException("the audit store cannot be read: " + cause.getMessage(), cause);
    }
}
