package dev.sallyport.cli.cluster;

import com.google.common.base.Splitter;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;

/** What an installation tells every user about itself. With no {@code namespaces}, it serves all. */
public record Discovery(
        String home, List<String> collectors, String version, boolean fencesFromNode, List<String> namespaces) {
    public static Discovery of(KubernetesClient kubernetes) throws IOException {
        ClusterRole role =
                kubernetes.rbac().clusterRoles().withName("sallyport-discovery").get();
        if (role == null) {
            throw new IOException("Sallyport is not installed in the cluster at " + kubernetes.getMasterUrl()
                    + "; see docs/install.md");
        }
        UnaryOperator<String> said =
                key -> role.getMetadata().getAnnotations().getOrDefault("sallyport.dev/" + key, "");
        Splitter list = Splitter.on(',').omitEmptyStrings();
        return new Discovery(
                said.apply("namespace"),
                list.splitToList(said.apply("collectors")),
                role.getMetadata().getLabels().getOrDefault("app.kubernetes.io/version", ""),
                said.apply("fence-mode").equals("Node"),
                list.splitToList(said.apply("namespaces")));
    }
}
