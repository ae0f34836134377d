package dev.sallyport.collector.approval;

import static java.util.Objects.requireNonNullElse;

import dev.sallyport.resource.AgentSandbox;
import dev.sallyport.resource.ApiFailures;
import dev.sallyport.resource.ApprovalStatus;
import dev.sallyport.resource.Events;
import dev.sallyport.resource.ToolApproval;
import dev.sallyport.resource.Users;
import dev.sallyport.spec.ApprovalPhase;
import dev.sallyport.spec.ApprovalSpec;
import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.Json;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.Store;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Requests for approval as ToolApproval resources, with the rights of whoever the client belongs to. */
public final class KubernetesApprovals implements ApprovalStore {
    private final KubernetesClient kubernetes;
    private volatile @Nullable SharedIndexInformer<ToolApproval> watch;

    public KubernetesApprovals(KubernetesClient kubernetes) {
        this.kubernetes = kubernetes;
    }

    /** From now on reads come from a watch, while it is healthy. */
    public void startWatching() {
        if (watch == null) {
            watch = kubernetes.resources(ToolApproval.class).inAnyNamespace().inform();
        }
    }

    private Optional<Store<ToolApproval>> cache() {
        return Optional.ofNullable(watch)
                .filter(SharedIndexInformer::isWatching)
                .map(SharedIndexInformer::getStore);
    }

    @Override
    public Optional<Approval> find(String namespace, String name) throws IOException {
        return ask(() -> cache().map(cache -> cache.getByKey(namespace + "/" + name))
                .or(() -> Optional.ofNullable(named(namespace, name).get()))
                .flatMap(KubernetesApprovals::read));
    }

    @Override
    public List<Approval> list(@Nullable String namespace) throws IOException {
        var all = kubernetes.resources(ToolApproval.class);
        return ask(() -> (namespace != null
                        ? all.inNamespace(namespace).list().getItems()
                        : cache().map(Store::list)
                                .orElseGet(() -> all.inAnyNamespace().list().getItems()))
                .stream()
                        .flatMap(resource -> read(resource).stream())
                        .sorted(Comparator.comparing(Approval::since))
                        .toList());
    }

    private static Optional<Approval> read(ToolApproval resource) {
        ObjectMeta metadata = resource.getMetadata();
        ApprovalStatus status = requireNonNullElse(resource.getStatus(), new ApprovalStatus(null, null, null));
        try {
            ApprovalSpec spec = resource.parseSpec();
            return Optional.of(new Approval(
                    metadata.getNamespace(),
                    metadata.getName(),
                    requireNonNullElse(status.phase(), ApprovalPhase.PENDING),
                    Instant.parse(requireNonNullElse(status.since(), metadata.getCreationTimestamp())),
                    Boolean.TRUE.equals(status.notified()),
                    spec.request(),
                    spec.verdict(),
                    spec.revokedBy()));
        } catch (InvalidInputException | DateTimeParseException e) {
            return Optional.empty();
        }
    }

    @Override
    public void create(String namespace, String name, ApprovalSpec.Request request) throws IOException {
        AgentSandbox sandbox = ask(() -> ApiFailures.required(
                kubernetes.resources(AgentSandbox.class).inNamespace(namespace).withName(request.sandbox()),
                "Sandbox " + request.sandbox()));
        ToolApproval approval = new ToolApproval();
        approval.setMetadata(new ObjectMetaBuilder()
                .withNamespace(namespace)
                .withName(name)
                .addToLabels(AgentSandbox.LABEL, request.sandbox())
                .build());
        approval.addOwnerReference(sandbox);
        approval.setSpec(Json.tree(new ApprovalSpec(request, null, null)));
        try {
            kubernetes.resource(approval).create();
        } catch (KubernetesClientException e) {
            if (e.getCode() == HttpURLConnection.HTTP_CONFLICT) {
                return;
            }
            throw ApiFailures.explained(e);
        }
        patchStatus(namespace, name, new ApprovalStatus(ApprovalPhase.PENDING, null, null));
        ask(() -> kubernetes
                .resource(Events.about(
                        sandbox,
                        "sallyport-collector",
                        false,
                        "ApprovalRequested",
                        "A call of " + request.server() + "/" + request.tool() + " needs approval, by rule "
                                + request.rule() + ". See: sallyport approvals show -n " + namespace + " " + name))
                .create());
    }

    @Override
    public void setPhase(Approval approval, ApprovalPhase phase) throws IOException {
        patchStatus(
                approval.namespace(),
                approval.name(),
                new ApprovalStatus(
                        phase, Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(), null));
    }

    public void markNotified(Approval approval) throws IOException {
        patchStatus(approval.namespace(), approval.name(), new ApprovalStatus(null, null, true));
    }

    private void patchStatus(String namespace, String name, ApprovalStatus status) throws IOException {
        ask(() -> named(namespace, name)
                .subresource("status")
                .patch(PatchContext.of(PatchType.JSON_MERGE), Json.text(Map.of("status", status))));
    }

    @Override
    public void delete(Approval approval) throws IOException {
        ask(() -> named(approval.namespace(), approval.name()).delete());
    }

    @Override
    public String user() throws IOException {
        return ask(() -> Users.nameOf(kubernetes));
    }

    @Override
    public void decide(Approval approval, ApprovalSpec.Verdict verdict) throws IOException {
        addToSpec(approval, "verdict", verdict);
    }

    @Override
    public void revoke(Approval approval) throws IOException {
        addToSpec(approval, "revokedBy", user());
    }

    private void addToSpec(Approval approval, String field, Object value) throws IOException {
        ask(() -> named(approval.namespace(), approval.name())
                .patch(PatchContext.of(PatchType.JSON_MERGE), Json.text(Map.of("spec", Map.of(field, value)))));
    }

    private Resource<ToolApproval> named(String namespace, String name) {
        return kubernetes.resources(ToolApproval.class).inNamespace(namespace).withName(name);
    }

    private static <T> T ask(Supplier<T> request) throws IOException {
        try {
            return request.get();
        } catch (KubernetesClientException e) {
            throw ApiFailures.explained(e);
        }
    }
}
