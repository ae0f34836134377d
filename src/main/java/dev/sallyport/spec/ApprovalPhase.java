package dev.sallyport.spec;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Locale;

/** Where a request for approval is. */
public enum ApprovalPhase {
    @JsonProperty("Pending")
    PENDING,
    /** No call has used it yet. */
    @JsonProperty("Approved")
    APPROVED,
    @JsonProperty("Remembered")
    REMEMBERED,
    @JsonProperty("Used")
    USED,
    @JsonProperty("Denied")
    DENIED,
    @JsonProperty("Expired")
    EXPIRED,
    @JsonProperty("Revoked")
    REVOKED,
    /** Its kernel is gone, it was deleted or changed, or its verdict was not valid. */
    @JsonProperty("Void")
    VOID;

    public boolean isOpen() {
        return this == PENDING || this == APPROVED || this == REMEMBERED;
    }

    public String word() {
        return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
    }
}
