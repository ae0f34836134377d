package dev.sallyport.spec;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An agent, its tool servers, and what stands between them. */
public record SandboxSpec(
        @JsonPropertyDescription("What the agent is asked to do. It reaches the agent as SALLYPORT_TASK.")
        @Size(max = 16384)
        @Nullable
        String task,

        @JsonPropertyDescription("The untrusted program. It gets no network, no token and no Secret.") @Required
        AgentSpec agent,

        @JsonPropertyDescription("The only place that names Secrets. They are mounted in the kernel alone.")
        @Size(max = 16)
        List<CredentialSpec> credentials,

        @JsonPropertyDescription("Folders. Each has one path, the same in every container that mounts it.")
        @Size(max = 16)
        List<VolumeSpec> volumes,

        @JsonPropertyDescription("The MCP servers that the agent can call through the kernel.") @Size(max = 16)
        List<ServerSpec> servers,

        @JsonPropertyDescription(
                "The ToolPolicies of this namespace whose rules are pooled. With none, every call is denied.")
        @Size(max = 16)
        List<Reference> policyRefs,

        @JsonPropertyDescription(
                "Definitions that are accepted though they differ from the one first seen. Copy them from status.withheldTools.")
        @Size(max = 256)
        List<ToolVersion> acceptedTools,

        @JsonPropertyDescription("Stops an agent that repeats itself.") @Nullable
        BreakerSpec circuitBreaker,

        @JsonPropertyDescription("How escalated calls wait, and whether a model is asked first.") @Nullable
        ApprovalsSpec approvals,

        @JsonPropertyDescription("How the audit is kept.") @Nullable
        AuditSpec audit) {

    public String taskOrEmpty() {
        return requireNonNullElse(task, "");
    }

    public BreakerSpec breakerOrDefault() {
        return requireNonNullElse(circuitBreaker, new BreakerSpec(null, null, null));
    }

    public Durability durability() {
        return audit == null ? Durability.COLLECTOR : requireNonNullElse(audit.durability(), Durability.COLLECTOR);
    }

    public Optional<VolumeSpec> volume(String name) {
        return volumes.stream().filter(volume -> volume.name().equals(name)).findFirst();
    }

    public ApprovalsSpec approvalsOrDefault() {
        return requireNonNullElse(approvals, ApprovalsSpec.DEFAULT);
    }
}
