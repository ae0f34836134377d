package dev.sallyport.resource;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.sallyport.spec.ToolVersion;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a sandbox is doing. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record SandboxStatus(
        @JsonPropertyDescription("Pending until the agent starts, then Running, and at last Succeeded or Failed.")
        @Nullable
        Phase phase,

        @JsonPropertyDescription(
                "Accepted: the spec is valid. ResolvedRefs: its policies and profiles exist and are valid. ToolsPinned: no tool is withheld. Ready: the agent runs and every server answers.")
        @Nullable
        List<StatusCondition> conditions,

        @JsonPropertyDescription("How many servers answer, out of how many.") @Nullable
        String readyServers,

        @JsonPropertyDescription(
                "The sandbox's pod, which has the sandbox's name. The collector takes its audit from this pod alone.")
        @Nullable
        String podUid,

        @JsonPropertyDescription(
                "The digest of the policies and profiles last handed to the kernel. Each audited call has the one that judged it.")
        @Nullable
        String policyDigest,

        @JsonPropertyDescription(
                "The tools whose definitions are not the pinned ones. To accept one, copy it to spec.acceptedTools.")
        @Nullable
        List<ToolVersion> withheldTools) {

    public boolean hasEnded() {
        return phase == Phase.SUCCEEDED || phase == Phase.FAILED;
    }

    /** Where the agent is in its one run. */
    public enum Phase {
        @JsonProperty("Pending")
        PENDING,
        @JsonProperty("Running")
        RUNNING,
        @JsonProperty("Succeeded")
        SUCCEEDED,
        @JsonProperty("Failed")
        FAILED
    }

    public Optional<StatusCondition> ready() {
        return requireNonNullElse(conditions, List.<StatusCondition>of()).stream()
                .filter(condition -> condition.type().equals("Ready"))
                .findFirst();
    }
}
