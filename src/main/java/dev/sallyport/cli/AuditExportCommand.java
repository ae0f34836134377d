package dev.sallyport.cli;

import dev.sallyport.audit.Evidence;
import dev.sallyport.text.InvalidInputException;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code sallyport audit export}. */
@Command(name = "export", description = "Writes the evidence as JSON lines, for 'audit verify --file'.")
final class AuditExportCommand implements Callable<Integer> {
    @CommandLine.Spec
    private CommandLine.Model.CommandSpec spec;

    @Mixin
    private final AuditOptions audit = new AuditOptions();

    @Override
    public Integer call() throws IOException, InterruptedException, InvalidInputException {
        Terminal terminal = new Terminal(spec.commandLine());
        try (AuditOptions.Scope scope = audit.open(terminal)) {
            // Exactly as stored, since the hashes cover every byte. A kernel writes no invisible character raw.
            Evidence.export(scope.source(), scope.namespace(), scope.sandbox(), terminal.out()::println);
        }
        terminal.requireWritten();
        return 0;
    }
}
