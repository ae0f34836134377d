package dev.sallyport.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sallyport.audit.ChainCheck;
import dev.sallyport.audit.ChainedLine;
import dev.sallyport.audit.Evidence;
import dev.sallyport.protocol.StreamSummary;
import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.LineReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code sallyport audit verify}. A store and a file get the same check, on the same lines. */
@Command(
        name = "verify",
        description =
                "Checks every chain. Exits with 0 only if none has a gap, a change or a cut; an open stream is fine.")
final class AuditVerifyCommand extends TerminalCommand {

    @Mixin
    private final AuditOptions audit = new AuditOptions();

    @Option(names = "--file", paramLabel = "FILE", description = "Checks this export, offline.")
    private @Nullable Path file;

    private int streams;
    private int faulty;

    @Override
    int run(Terminal terminal) throws IOException, InterruptedException, InvalidInputException {

        Table table = new Table(terminal, List.of("NAMESPACE", "SANDBOX", "STREAM", "STATE", "ENTRIES", "RESULT"));
        Evidence.Check check = new Evidence.Check(report -> table.add(row(report)));
        if (file == null) {
            try (AuditOptions.Scope scope = audit.open(terminal)) {
                Evidence.export(scope.source(), scope.namespace(), scope.sandbox(), check::accept);
                if (scope.sandbox() != null && check.isEmpty()) {
                    throw new IOException("there is no stream" + scope.describe());
                }
            }
        } else if (audit.anyGiven()) {
            throw new InvalidInputException("--file", "is checked whole and offline; leave the other options out");
        } else if (Files.isDirectory(file)) {
            throw new InvalidInputException("--file", file + " is a folder; give an export, or use --state");
        } else {
            read(file, check);
        }
        Optional<String> fault = check.finish();
        table.finish("There are no streams to check.");
        fault.ifPresent(terminal::note);
        if (faulty > 0) {
            terminal.note(faulty + " of " + streams + " streams failed the check.");
        }
        return fault.isEmpty() && faulty == 0 ? 0 : Cli.FAILED;
    }

    /** A byte-order mark and carriage returns are an editor's or a shell's doing, and no part of the evidence. */
    private static void read(Path export, Evidence.Check check) throws IOException {
        try (InputStream bytes = Files.newInputStream(export)) {
            LineReader lines = new LineReader(bytes, ChainedLine.MAX_BYTES);
            for (Optional<byte[]> line = lines.next(); line.isPresent(); line = lines.next()) {
                check.accept(new String(line.get(), UTF_8)
                        .replaceFirst("^\uFEFF", "")
                        .strip());
            }
        }
    }

    private List<String> row(ChainCheck.Report report) {
        streams++;
        faulty += report.faults().isEmpty() ? 0 : 1;
        StreamSummary stream = report.stream();
        String result = report.faults().isEmpty() ? "intact" : String.join("; ", report.faults());
        String unrecorded = report.unrecordedCalls() == 0
                ? ""
                : "; " + report.unrecordedCalls() + " calls were refused while the spool could take no entry";
        return List.of(
                stream.namespace(),
                stream.sandbox(),
                stream.id().toString(),
                stream.state().word(),
                String.valueOf(report.entries()),
                result + unrecorded);
    }
}
