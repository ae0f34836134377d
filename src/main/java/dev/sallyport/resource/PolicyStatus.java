package dev.sallyport.resource;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether a policy can be used, and what its tests and its lint have found. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record PolicyStatus(
        @JsonPropertyDescription(
                "Accepted says whether the spec is valid and its tests pass, and if not, what to change.")
        @Nullable
        List<StatusCondition> conditions,

        @JsonPropertyDescription("The digest of this policy's rules. A sandbox's own digest covers all that binds it.")
        @Nullable
        String digest,

        @JsonPropertyDescription("How many tests pass, out of how many.") @Nullable
        String tests,

        @JsonPropertyDescription("The tests that fail, or could not be run.") @Nullable
        List<String> testFindings,

        @JsonPropertyDescription(
                "The rules that can never match, or never matter. They do not keep the policy from loading.")
        @Nullable
        List<String> lint) {}
