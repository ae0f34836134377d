package dev.sallyport.resource;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.sallyport.spec.ApprovalPhase;
import org.jspecify.annotations.Nullable;

/** What became of a request for approval. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ApprovalStatus(
        @JsonPropertyDescription(
                "Pending; Approved, until a call uses it; Remembered; or at last Used, Denied, Expired, Revoked or Void.")
        @Nullable
        ApprovalPhase phase,

        @JsonPropertyDescription("When the phase began.") @Nullable
        String since,

        @JsonPropertyDescription("Whether the webhook has taken word of it.") @Nullable
        Boolean notified) {}
