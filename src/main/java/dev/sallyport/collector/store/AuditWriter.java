package dev.sallyport.collector.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sallyport.audit.ChainedLine;
import dev.sallyport.protocol.AuditEntry;
import dev.sallyport.protocol.AuditEvent;
import dev.sallyport.protocol.StreamState;
import dev.sallyport.protocol.StreamSummary;
import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.LineReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Takes entries into the store: each (stream, sequence) once, and only from the pod that began the stream. */
public final class AuditWriter {
    private final Connection connection;

    AuditWriter(Connection connection) {
        this.connection = connection;
    }

    /** Stores the whole batch, or none of it. */
    public void ingest(Sender sender, byte[] batch) throws InvalidInputException, IOException {
        List<ChainedLine> lines = parse(batch);
        try {
            store(sender, lines);
        } catch (SQLException e) {
            throw new IOException("the audit store cannot be written: " + e.getMessage(), e);
        }
    }

    /** For a stream whose kernel is gone. A seal that arrives later still seals it. */
    public synchronized void markCut(UUID stream) throws IOException {
        try {
            Sql.update(
                    connection, "UPDATE streams SET state = 'cut' WHERE id = ? AND state = 'open'", stream.toString());
        } catch (SQLException e) {
            throw new IOException("the audit store cannot be written: " + e.getMessage(), e);
        }
    }

    private static List<ChainedLine> parse(byte[] batch) throws InvalidInputException {
        List<ChainedLine> lines = new ArrayList<>();
        LineReader reader = new LineReader(new ByteArrayInputStream(batch), ChainedLine.MAX_BYTES);
        try {
            for (Optional<byte[]> line = reader.next(); line.isPresent(); line = reader.next()) {
                lines.add(ChainedLine.parse(new String(line.get(), UTF_8)));
            }
        } catch (InvalidInputException | IOException e) {
            throw new InvalidInputException("line " + (lines.size() + 1), String.valueOf(e.getMessage()));
        }
        if (lines.stream().map(line -> line.entry().stream()).distinct().count() != 1) {
            throw new InvalidInputException("a batch must hold entries of exactly one stream");
        }
        return lines;
    }

    private synchronized void store(Sender sender, List<ChainedLine> lines) throws SQLException, InvalidInputException {
        Sql.update(connection, "BEGIN IMMEDIATE");
        try {
            StreamSummary stream = findOrBegin(sender, lines.getFirst().entry().stream());
            for (ChainedLine line : lines) {
                stream = add(stream, line);
            }
            Sql.update(
                    connection,
                    "UPDATE streams SET state = ?, head_sequence = ?, head_hash = ? WHERE id = ?",
                    stream.state().word(),
                    stream.headSequence(),
                    stream.headHash(),
                    stream.id().toString());
            Sql.update(connection, "COMMIT");
        } catch (SQLException | InvalidInputException | RuntimeException e) {
            rollBack(e);
            throw e;
        }
    }

    /** SQLite has already rolled back after some errors, such as a full disk, and then refuses to do it again. */
    private void rollBack(Exception cause) {
        try {
            Sql.update(connection, "ROLLBACK");
        } catch (SQLException e) {
            cause.addSuppressed(e);
        }
    }

    private StreamSummary findOrBegin(Sender sender, UUID id) throws SQLException, InvalidInputException {
        for (StreamSummary known :
                Sql.query(connection, Sql::stream, "SELECT * FROM streams WHERE id = ?", id.toString())) {
            if (!sender.equals(new Sender(known.namespace(), known.sandbox(), known.podUid()))) {
                throw new InvalidInputException("stream", "belongs to another sender");
            }
            return known;
        }
        // A kernel ships what its predecessor left before it ships its own, so nothing more will come for those.
        Sql.update(
                connection, "UPDATE streams SET state = 'cut' WHERE pod_uid = ? AND state = 'open'", sender.podUid());
        Sql.update(
                connection,
                "INSERT INTO streams (id, namespace, sandbox, pod_uid, state, head_sequence, head_hash) VALUES (?, ?, ?, ?, 'open', 0, ?)",
                id.toString(),
                sender.namespace(),
                sender.sandbox(),
                sender.podUid(),
                ChainedLine.START);
        return new StreamSummary(
                id, sender.namespace(), sender.sandbox(), sender.podUid(), StreamState.OPEN, 0, ChainedLine.START);
    }

    /** Entries after a gap are taken: refusing them would lose more evidence, and verification shows the gap. */
    private StreamSummary add(StreamSummary stream, ChainedLine line) throws SQLException, InvalidInputException {
        AuditEntry entry = line.entry();
        String field = "entry " + entry.sequence();
        if (entry.sequence() <= stream.headSequence()) {
            List<String> stored = Sql.query(
                    connection,
                    row -> row.getString(1),
                    "SELECT line FROM entries WHERE stream = ? AND sequence = ?",
                    stream.id().toString(),
                    entry.sequence());
            if (!stored.contains(line.text())) {
                throw new InvalidInputException(field, "differs from what is stored");
            }
            return stream;
        }
        if (stream.state() == StreamState.SEALED) {
            throw new InvalidInputException(field, "comes after the stream's seal");
        }
        if (entry.sequence() == stream.headSequence() + 1 && !entry.previous().equals(stream.headHash())) {
            throw new InvalidInputException(field, "does not follow from the entry before it");
        }
        if (entry.event() instanceof AuditEvent.Opened opened
                && !(opened.namespace().equals(stream.namespace())
                        && opened.sandbox().equals(stream.sandbox()))) {
            throw new InvalidInputException(field, "names another sandbox than its sender's");
        }
        Sql.update(
                connection,
                "INSERT INTO entries (stream, sequence, line) VALUES (?, ?, ?)",
                stream.id().toString(),
                entry.sequence(),
                line.text());
        if (entry.event() instanceof AuditEvent.Withheld withheld) {
            Sql.update(
                    connection,
                    "UPDATE streams SET withheld = ? WHERE id = ?",
                    withheld.tools().isEmpty() ? null : entry.sequence(),
                    stream.id().toString());
        }
        StreamState state = entry.event() instanceof AuditEvent.Sealed ? StreamState.SEALED : stream.state();
        return new StreamSummary(
                stream.id(),
                stream.namespace(),
                stream.sandbox(),
                stream.podUid(),
                state,
                entry.sequence(),
                line.hash());
    }

    synchronized void close() throws IOException {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new IOException("cannot close the audit store", e);
        }
    }
}
