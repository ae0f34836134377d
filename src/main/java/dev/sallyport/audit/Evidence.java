package dev.sallyport.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sallyport.protocol.StreamSummary;
import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.Json;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The export format: for each stream a summary line and then its entries, and last a line that counts them. */
public final class Evidence {
    private static final int VERSION = 1;
    private static final String SUMMARY_START = "{\"summary\":";
    private static final String END_START = "{\"end\":";

    record SummaryLine(StreamSummary summary) {}

    record EndLine(Totals end) {}

    record Totals(int version, long streams) {}

    private Evidence() {}

    public static void export(
            AuditSource source, @Nullable String namespace, @Nullable String sandbox, AuditSource.Visitor<String> lines)
            throws IOException {
        AtomicLong streams = new AtomicLong();
        AuditSource.<StreamSummary>readAll(after -> source.streams(namespace, sandbox, after), stream -> {
            streams.incrementAndGet();
            lines.visit(Json.text(new SummaryLine(stream)));
            source.readEntries(stream, lines);
        });
        lines.visit(Json.text(new EndLine(new Totals(VERSION, streams.get()))));
    }

    /** Checks an export line by line, and reports on each stream as it ends. */
    public static final class Check {
        private final Consumer<ChainCheck.Report> reports;
        private @Nullable ChainCheck current;
        private @Nullable Totals totals;
        private @Nullable String fault;
        private long streams;
        private long lineNumber;

        public Check(Consumer<ChainCheck.Report> reports) {
            this.reports = reports;
        }

        public void accept(String line) {
            lineNumber++;
            try {
                if (!line.isBlank()) {
                    take(line);
                }
            } catch (InvalidInputException e) {
                fault = requireNonNullElse(fault, "line " + lineNumber + ": " + e.getMessage());
            }
        }

        private void take(String line) throws InvalidInputException {
            if (totals != null) {
                throw new InvalidInputException("comes after the closing line");
            } else if (line.startsWith(SUMMARY_START)) {
                finishStream();
                streams++;
                current = new ChainCheck(
                        Json.read(line.getBytes(UTF_8), SummaryLine.class).summary());
            } else if (line.startsWith(END_START)) {
                totals = Json.read(line.getBytes(UTF_8), EndLine.class).end();
            } else if (current == null) {
                throw new InvalidInputException(
                        "is not a stream's summary; give the unchanged output of 'sallyport audit export'");
            } else {
                current.accept(line);
            }
        }

        public boolean isEmpty() {
            return streams == 0;
        }

        /** What is wrong with the export as a whole, apart from its chains. */
        public Optional<String> finish() {
            finishStream();
            if (fault != null) {
                return Optional.of(fault);
            } else if (totals == null) {
                return Optional.of("cut: the export has no closing line");
            } else if (totals.version() != VERSION) {
                return Optional.of(
                        "the export has version " + totals.version() + "; this release reads version " + VERSION);
            } else if (totals.streams() != streams) {
                return Optional.of(
                        "gap: the export was made with " + totals.streams() + " streams, and holds " + streams);
            }
            return Optional.empty();
        }

        private void finishStream() {
            if (current != null) {
                reports.accept(current.finish());
                current = null;
            }
        }
    }
}
