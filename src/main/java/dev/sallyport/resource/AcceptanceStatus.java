package dev.sallyport.resource;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether a profile can be used. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record AcceptanceStatus(
        @JsonPropertyDescription("Accepted says whether the spec can be used, and if not, what to change.") @Nullable
        List<StatusCondition> conditions) {}
