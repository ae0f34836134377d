package dev.sallyport.cli;

import dev.sallyport.audit.AuditSource;
import dev.sallyport.protocol.CallRecord;
import dev.sallyport.text.InvalidInputException;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code sallyport audit list}. */
@Command(name = "list", description = "Lists calls, oldest first, a row each.")
final class AuditListCommand extends TerminalCommand {

    @Mixin
    private final AuditOptions audit = new AuditOptions();

    @Mixin
    private final OutputOption output = new OutputOption();

    @Override
    int run(Terminal terminal) throws IOException, InterruptedException, InvalidInputException {

        try (AuditOptions.Scope scope = audit.open(terminal)) {
            AuditSource.Pages<CallRecord> pages = after -> {
                terminal.requireWritten();
                return scope.source().calls(scope.namespace(), scope.sandbox(), after);
            };
            if (output.isJson()) {
                AuditSource.readAll(pages, terminal::json);
            } else {
                CallTable table = CallTable.ofManyRuns(terminal);
                AuditSource.readAll(pages, table::add);
                table.finish("No calls" + scope.describe() + ".");
            }
        }
        return 0;
    }
}
