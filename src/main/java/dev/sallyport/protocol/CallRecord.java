package dev.sallyport.protocol;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One call, put together from its entries: a line of {@code sallyport audit list -o json}. */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record CallRecord(
        Instant time,
        String namespace,
        String sandbox,
        @Nullable String server,
        @Nullable String profile,
        @Nullable String tool,
        ObjectNode arguments,
        boolean argumentsCut,
        List<FacetRecord> facets,
        String decision,
        String rule,
        @Nullable String policy,
        @Nullable String reason,
        @Nullable Trial trial,
        String policyDigest,
        @Nullable Answer answer,
        Outcome outcome,
        @Nullable Cause cause,
        @Nullable Long durationMillis,
        @Nullable Measures result,
        String traceId,
        boolean sandboxed,
        UUID stream,
        long sequence) {

    /** A call with no result yet, or none ever, has the outcome {@code unknown} and no cause. */
    public static CallRecord of(
            String namespace,
            String sandbox,
            AuditEntry entry,
            AuditEvent.Decided call,
            @Nullable Answer answer,
            AuditEvent.@Nullable Finished result) {
        Ending ending = result != null ? result.ending() : call.ending();
        Decision decision = call.decision();
        return new CallRecord(
                entry.time(),
                namespace,
                sandbox,
                call.server(),
                call.profile(),
                call.tool(),
                call.arguments(),
                call.argumentsCut(),
                call.facets(),
                decision.word(),
                decision.rule(),
                decision.policy(),
                decision.explanation().orElse(null),
                call.trial(),
                call.policyDigest(),
                answer,
                ending == null ? Outcome.UNKNOWN : ending.outcome(),
                ending == null ? null : ending.cause(),
                result == null ? null : result.durationMillis(),
                result == null ? null : result.result(),
                call.trace().traceId(),
                call.sandboxed(),
                entry.stream(),
                entry.sequence());
    }
}
