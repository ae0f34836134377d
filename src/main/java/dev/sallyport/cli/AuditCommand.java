package dev.sallyport.cli;

import picocli.CommandLine.Command;

/** {@code sallyport audit}. */
@Command(
        name = "audit",
        description = "Reads and checks the audit.",
        subcommands = {AuditListCommand.class, AuditVerifyCommand.class, AuditExportCommand.class})
final class AuditCommand {}
