package dev.sallyport.kernel;

import dev.sallyport.policy.BoundPolicy;
import dev.sallyport.protocol.AuditEvent;
import dev.sallyport.spec.ToolVersion;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;

/** Tells the audit when the withheld tools change, and the agent when its list does. */
final class ToolWatch {
    private final ToolCatalog catalog;
    private final CallAudit.Ledger ledger;
    private final KernelLog log;
    private List<ToolVersion> withheld = List.of();
    private List<ToolVersion> listed = List.of();

    ToolWatch(ToolCatalog catalog, CallAudit.Ledger ledger, KernelLog log) {
        this.catalog = catalog;
        this.ledger = ledger;
        this.log = log;
    }

    /** True if the agent's list has changed. */
    synchronized boolean review(Supplier<BoundPolicy> current) {
        BoundPolicy policy = current.get();
        if (!policy.isRevoked()) {
            recordWithheld(catalog.offered()
                    .filter(tool -> tool.isWithheld(policy))
                    .map(Tool::version)
                    .map(tool ->
                            new ToolVersion(tool.server(), ledger.redactor().mask(tool.tool()), tool.digest()))
                    .sorted(Comparator.comparing(ToolVersion::server).thenComparing(ToolVersion::tool))
                    .limit(AuditEvent.Withheld.MAX_TOOLS)
                    .toList());
        }
        List<ToolVersion> before = listed;
        listed = catalog.listed(policy).stream().map(Tool::version).toList();
        return !listed.equals(before);
    }

    private void recordWithheld(List<ToolVersion> now) {
        if (now.equals(withheld)) {
            return;
        }
        now.stream()
                .filter(tool -> !withheld.contains(tool))
                .forEach(tool -> log.accept("Server " + tool.server() + " offers tool '" + tool.tool() + "' as "
                        + tool.digest() + ", which is withheld"));
        try {
            ledger.log().recordIfRoom(new AuditEvent.Withheld(now));
            withheld = now;
        } catch (IOException e) {
            log.accept("Cannot record which tools are withheld: " + e.getMessage());
        }
    }
}
