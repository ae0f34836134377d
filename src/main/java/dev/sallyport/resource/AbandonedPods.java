package dev.sallyport.resource;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sallyport.text.Json;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The pods whose sandboxes went before the collector had accounted for them. The operator adds them to a ConfigMap in
 * Sallyport's namespace, and the collector takes them off, however late it returns.
 */
public record AbandonedPods(KubernetesClient kubernetes, String home) {
    public static final String CONFIG_MAP = "sallyport-abandoned-pods";

    private static final Pattern KEY = Pattern.compile("([-a-z0-9]+)_([-.a-z0-9]+)_([-a-f0-9]+)");

    /** For a part that runs in Sallyport's namespace. */
    public AbandonedPods(KubernetesClient kubernetes) {
        this(kubernetes, kubernetes.getNamespace());
    }

    public void add(Collection<AgentPod> pods) {
        patch(pods, "");
    }

    public void remove(Collection<AgentPod> pods) {
        patch(pods, null);
    }

    /**
     * Keys of another form name no pod, and are left alone. This makes the ConfigMap if it is missing: as part of the
     * chart, it would be emptied by a removal or a forced upgrade.
     */
    public List<AgentPod> list() {
        ConfigMap notes = configMap().get();
        if (notes == null) {
            notes = kubernetes
                    .resource(new ConfigMapBuilder()
                            .withNewMetadata()
                            .withNamespace(home)
                            .withName(CONFIG_MAP)
                            .endMetadata()
                            .build())
                    .create();
        }
        return notes.getData().keySet().stream()
                .map(KEY::matcher)
                .filter(Matcher::matches)
                .map(key -> new AgentPod(key.group(1), key.group(2), key.group(3)))
                .toList();
    }

    private void patch(Collection<AgentPod> pods, @Nullable String value) {
        if (!pods.isEmpty()) {
            ObjectNode patch = Json.object();
            pods.forEach(pod ->
                    patch.withObject("/data").put(String.join("_", pod.namespace(), pod.sandbox(), pod.uid()), value));
            configMap().patch(PatchContext.of(PatchType.JSON_MERGE), Json.text(patch));
        }
    }

    private Resource<ConfigMap> configMap() {
        return kubernetes.configMaps().inNamespace(home).withName(CONFIG_MAP);
    }
}
