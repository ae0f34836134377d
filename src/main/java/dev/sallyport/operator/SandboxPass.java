package dev.sallyport.operator;

import static java.util.Objects.requireNonNullElse;

import dev.sallyport.operator.model.Binding;
import dev.sallyport.operator.model.Conditions;
import dev.sallyport.operator.model.Finding;
import dev.sallyport.operator.model.Installation;
import dev.sallyport.operator.model.PodReport;
import dev.sallyport.operator.model.Reason;
import dev.sallyport.operator.model.Sandbox;
import dev.sallyport.operator.model.SandboxObjects;
import dev.sallyport.protocol.PolicyBundle;
import dev.sallyport.resource.AgentSandbox;
import dev.sallyport.resource.SandboxStatus;
import dev.sallyport.resource.SandboxStatus.Phase;
import dev.sallyport.resource.StatusCondition;
import dev.sallyport.spec.ToolVersion;
import dev.sallyport.text.InvalidInputException;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One reconcile of one sandbox: it brings the objects in line, and works out the status and what is news in it. */
final class SandboxPass {
    /** For what sends no event when it changes: a quota, a namespace's label, a name that comes free, or time. */
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(5);

    record Result(SandboxStatus status, List<Finding> news, Optional<Duration> lookAgain) {}

    private final AgentSandbox resource;
    private final KubernetesClient kubernetes;
    private final Watches watches;
    private final Installation installation;
    private final Instant now;
    private final SandboxStatus before;
    private final Conditions conditions;
    private final Map<String, Finding> findings = new LinkedHashMap<>();
    private Phase phase = Phase.PENDING;
    private @Nullable String readyServers;
    private @Nullable String podUid;
    private @Nullable String policyDigest;
    private List<ToolVersion> withheld = List.of();

    SandboxPass(
            AgentSandbox resource,
            KubernetesClient kubernetes,
            Watches watches,
            Installation installation,
            Instant now) {
        this.resource = resource;
        this.kubernetes = kubernetes;
        this.watches = watches;
        this.installation = installation;
        this.now = now;
        this.before = resource.statusOrNew();
        this.conditions =
                new Conditions(before.conditions(), resource.getMetadata().getGeneration(), now);
        this.podUid = before.podUid();
        this.policyDigest = before.policyDigest();
    }

    Result run() {
        if (before.hasEnded()) {
            return new Result(before, List.of(), Optional.empty());
        }
        Finding ready = readiness();
        findings.put(Conditions.READY, ready);
        List<StatusCondition> after = findings.entrySet().stream()
                .map(each -> conditions.of(each.getKey(), each.getValue()))
                .toList();
        List<Finding> news = findings.entrySet().stream()
                .filter(each -> each.getKey().equals(Conditions.READY)
                        || each.getValue().reason().isWarning())
                .filter(each -> !conditions.had(each.getKey(), each.getValue().reason()))
                .map(Map.Entry::getValue)
                .distinct()
                .toList();
        boolean unannounced =
                Set.of(Reason.STARTING, Reason.REJECTED, Reason.NAME_TAKEN).contains(ready.reason());
        return new Result(
                new SandboxStatus(
                        phase, after, readyServers, podUid, policyDigest, withheld.isEmpty() ? null : withheld),
                news,
                unannounced ? Optional.of(LOOK_AGAIN) : Optional.empty());
    }

    private Finding readiness() {
        phase = requireNonNullElse(before.phase(), Phase.PENDING);
        try {
            Sandbox sandbox = Sandbox.accept(resource);
            findings.put(Conditions.ACCEPTED, Reason.VALID.because("The spec is valid."));
            Binding binding = new Binding(sandbox, watches);
            findings.put(Conditions.RESOLVED_REFS, binding.finding());
            return converge(sandbox, binding);
        } catch (InvalidInputException e) {
            Finding invalid = Reason.INVALID_SPEC.because(String.valueOf(e.getMessage()));
            findings.put(Conditions.ACCEPTED, invalid);
            return invalid;
        } catch (OwnedObjects.BlockedException e) {
            return e.finding;
        }
    }

    private Finding converge(Sandbox sandbox, Binding binding) throws OwnedObjects.BlockedException {
        OwnedObjects objects = new OwnedObjects(kubernetes, watches, sandbox);
        Optional<Pod> existing = objects.pod()
                .filter(pod -> podUid == null || podUid.equals(pod.getMetadata().getUid()));
        if (existing.isPresent()) {
            PolicyBundle bundle = binding.forRunningKernel(objects.currentBundle());
            objects.update(
                    SandboxObjects.of(sandbox, bundle, installation).withImagesOf(existing.get()), existing.get());
            Finding ready = observe(sandbox, existing.get(), bundle);
            return bundle instanceof PolicyBundle.Revoked && ready.reason() == Reason.RUNNING
                    ? binding.finding()
                    : ready;
        }
        if (podUid != null) {
            phase = Phase.FAILED;
            return PodReport.lost("The pod was deleted.");
        }
        PolicyBundle bundle = binding.forNewKernel().orElse(null);
        return bundle == null
                ? binding.finding()
                : observe(sandbox, objects.create(SandboxObjects.of(sandbox, bundle, installation)), bundle);
    }

    private Finding observe(Sandbox sandbox, Pod pod, PolicyBundle bundle) {
        PodReport report = new PodReport(sandbox.spec(), pod);
        phase = report.phase();
        readyServers = report.readyServers();
        podUid = pod.getMetadata().getUid();
        policyDigest = bundle.digest();
        withheld = watches.withheldTools(podUid).orElse(requireNonNullElse(before.withheldTools(), List.of()));
        findings.put(
                Conditions.TOOLS_PINNED,
                withheld.isEmpty()
                        ? Reason.PINNED.because("No tool is withheld.")
                        : Reason.TOOL_CHANGED.because("Withheld, since the definition is not the pinned one: "
                                + withheld.stream()
                                        .map(tool -> tool.server() + "/" + tool.tool())
                                        .collect(Collectors.joining(", "))
                                + ". See status.withheldTools."));
        boolean wasUp = conditions.had(Conditions.READY, Reason.RUNNING)
                || conditions.had(Conditions.READY, Reason.SERVER_UNAVAILABLE);
        return report.readiness(watches.mountFailuresOf(pod), wasUp, now);
    }
}
