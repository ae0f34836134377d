package dev.sallyport.protocol;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sallyport.spec.ApprovalPhase;
import dev.sallyport.spec.ApprovalSpec;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A kernel's word on its requests for approval. It repeats all that are open, so the collector needs to remember nothing. */
public record ApprovalSync(UUID stream, List<Item> items) {
    public static final int MAX_ITEMS = 512;

    /** {@code entry} holds the request in the audit; {@code published} is whether its ToolApproval has existed. */
    public record Item(String name, long entry, ApprovalPhase phase, boolean published) {}

    /** The collector's answer. It leaves out a request whose entry has not arrived yet. */
    public record Reply(List<News> news) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
    @JsonSubTypes({
        @JsonSubTypes.Type(value = Standing.class, name = "standing"),
        @JsonSubTypes.Type(value = Voided.class, name = "voided")
    })
    public sealed interface News {
        String name();
    }

    public record Standing(
            String name,
            String digest,
            ApprovalSpec.@Nullable Verdict verdict,
            @Nullable String revokedBy) implements News {}

    public record Voided(String name, String why) implements News {}
}
