package dev.sallyport.collector.approval;

import dev.sallyport.spec.ApprovalPhase;
import dev.sallyport.spec.ApprovalSpec;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A stored request for approval: a line of {@code sallyport approvals list -o json}. */
public record Approval(
        String namespace,
        String name,
        ApprovalPhase phase,
        Instant since,
        boolean notified,
        ApprovalSpec.Request request,
        ApprovalSpec.@Nullable Verdict verdict,
        @Nullable String revokedBy) {
    public boolean awaitsVerdict() {
        return phase == ApprovalPhase.PENDING
                && verdict == null
                && revokedBy == null
                && Instant.now().isBefore(Instant.parse(request.expiresAt()));
    }

    /** Whether an approval stands, and so can be revoked. */
    public boolean stands() {
        return phase.isOpen()
                && revokedBy == null
                && verdict != null
                && verdict.decision() == ApprovalSpec.Word.APPROVE;
    }
}
