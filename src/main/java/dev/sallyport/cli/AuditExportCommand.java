package dev.sallyport.cli;

import dev.sallyport.audit.Evidence;
import dev.sallyport.text.InvalidInputException;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code sallyport audit export}. */
@Command(name = "export", description = "Writes the evidence as JSON lines, for 'audit verify --file'.")
final class AuditExportCommand extends TerminalCommand {

    @Mixin
    private final AuditOptions audit = new AuditOptions();

    @Override
    int run(Terminal terminal) throws IOException, InterruptedException, InvalidInputException {

        try (AuditOptions.Scope scope = audit.open(terminal)) {
            // Exactly as stored, since the hashes cover every byte. A kernel writes no invisible character raw.
            Evidence.export(scope.source(), scope.namespace(), scope.sandbox(), terminal.out()::println);
        }

        return 0;
    }
}
