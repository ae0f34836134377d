package dev.sallyport.cli;

import dev.sallyport.audit.AuditSource;
import dev.sallyport.protocol.CallRecord;
import dev.sallyport.text.InvalidInputException;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code sallyport audit list}. */
@Command(name = "list", description = "Lists calls, oldest first, a row each.")
final class AuditListCommand implements Callable<Integer> {
    enum Format {
        TABLE,
        JSON
    }

    @CommandLine.Spec
    private CommandLine.Model.CommandSpec spec;

    @Mixin
    private final AuditOptions audit = new AuditOptions();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "table (the default), or json for one object a line.")
    private Format format = Format.TABLE;

    @Override
    public Integer call() throws IOException, InterruptedException, InvalidInputException {
        Terminal terminal = new Terminal(spec.commandLine());
        try (AuditOptions.Scope scope = audit.open(terminal)) {
            AuditSource.Pages<CallRecord> pages = after -> {
                terminal.requireWritten();
                return scope.source().calls(scope.namespace(), scope.sandbox(), after);
            };
            switch (format) {
                case JSON -> AuditSource.readAll(pages, terminal::json);
                case TABLE -> {
                    CallTable table = CallTable.ofManyRuns(terminal);
                    AuditSource.readAll(pages, table::add);
                    table.finish("No calls" + scope.describe() + ".");
                }
            }
        }
        terminal.requireWritten();
        return 0;
    }
}
