package dev.sallyport.operator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sallyport.operator.model.Finding;
import dev.sallyport.operator.model.Names;
import dev.sallyport.operator.model.Reason;
import dev.sallyport.operator.model.Sandbox;
import dev.sallyport.operator.model.SandboxObjects;
import dev.sallyport.protocol.PolicyBundle;
import dev.sallyport.text.Json;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.HttpURLConnection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Writes a sandbox's objects where they differ from what should be. It never touches an object of another owner. */
final class OwnedObjects {
    /** Something that only a user can mend is in the way. */
    static final class BlockedException extends Exception {
        private static final long serialVersionUID = 1L;

        final transient Finding finding;

        BlockedException(Finding finding) {
            super(finding.message());
            this.finding = finding;
        }
    }

    private static final int UNPROCESSABLE = 422;

    private final KubernetesClient kubernetes;
    private final Watches watches;
    private final Sandbox sandbox;

    OwnedObjects(KubernetesClient kubernetes, Watches watches, Sandbox sandbox) {
        this.kubernetes = kubernetes;
        this.watches = watches;
        this.sandbox = sandbox;
    }

    Optional<Pod> pod() {
        return find(Pod.class, sandbox.name()).filter(this::isOwn);
    }

    Optional<PolicyBundle> currentBundle() {
        return find(ConfigMap.class, Names.companion(sandbox.name()))
                .filter(this::isOwn)
                .flatMap(SandboxObjects::bundleIn);
    }

    /** The pod comes last, so that it never runs without its NetworkPolicy. */
    Pod create(SandboxObjects wanted) throws BlockedException {
        createIfAbsent(wanted.account());
        keepCompanions(wanted);
        for (PersistentVolumeClaim claim : wanted.claims()) {
            requireOwn(createIfAbsent(claim));
        }
        return requireOwn(createIfAbsent(wanted.pod()));
    }

    /** A change to the pod's annotation makes the kubelet refresh the mounted ConfigMap at once. */
    void update(SandboxObjects wanted, Pod pod) throws BlockedException {
        keepCompanions(wanted);
        Map<String, String> annotations = wanted.pod().getMetadata().getAnnotations();
        if (!pod.getMetadata().getAnnotations().entrySet().containsAll(annotations.entrySet())) {
            ObjectNode patch = Json.object();
            patch.putObject("metadata").set("annotations", Json.tree(annotations));
            kubernetes.resource(pod).patch(PatchContext.of(PatchType.JSON_MERGE), Json.text(patch));
        }
    }

    private void keepCompanions(SandboxObjects wanted) throws BlockedException {
        keep(ConfigMap.class, wanted.config(), ConfigMap::getData);
        keep(NetworkPolicy.class, wanted.networkPolicy(), NetworkPolicy::getSpec);
    }

    private <T extends HasMetadata> void keep(Class<T> type, T wanted, Function<T, Object> content)
            throws BlockedException {
        Optional<T> found = find(type, wanted.getMetadata().getName());
        T actual = requireOwn(found.isPresent() ? found.get() : createIfAbsent(wanted));
        if (!content.apply(actual).equals(content.apply(wanted))) {
            kubernetes
                    .resource(wanted)
                    .lockResourceVersion(actual.getMetadata().getResourceVersion())
                    .update();
        }
    }

    /** The cache lags behind writes, so only the API server is believed when it says that something is absent. */
    private <T extends HasMetadata> Optional<T> find(Class<T> type, String name) {
        return watches.cached(type, name)
                .filter(this::isOwn)
                .or(() -> Optional.ofNullable(kubernetes
                        .resources(type)
                        .inNamespace(sandbox.namespace())
                        .withName(name)
                        .get()));
    }

    private <T extends HasMetadata> T createIfAbsent(T wanted) throws BlockedException {
        T existing = kubernetes.resource(wanted).get();
        try {
            return existing != null ? existing : kubernetes.resource(wanted).create();
        } catch (KubernetesClientException e) {
            if (e.getStatus() != null
                    && Set.of(HttpURLConnection.HTTP_BAD_REQUEST, HttpURLConnection.HTTP_FORBIDDEN, UNPROCESSABLE)
                            .contains(e.getCode())) {
                throw new BlockedException(Reason.REJECTED.because("Kubernetes refused the " + wanted.getKind() + ": "
                        + e.getStatus().getMessage()));
            }
            throw e;
        }
    }

    private <T extends HasMetadata> T requireOwn(T object) throws BlockedException {
        if (!isOwn(object)) {
            throw new BlockedException(
                    Reason.NAME_TAKEN.because(
                            object.getKind() + " '" + object.getMetadata().getName()
                                    + "' exists, and does not belong to this sandbox; delete it, or give the sandbox another name"));
        }
        return object;
    }

    private boolean isOwn(HasMetadata object) {
        return object.hasOwnerReferenceFor(sandbox.uid());
    }
}
