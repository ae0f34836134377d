package dev.sallyport.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sallyport.testing.Program;
import dev.sallyport.testing.Yaml;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** The fields that a sandbox hands to its pod, as the scheduler and the kubelet act on them. */
@Tag("cluster")
class PodFieldsTest {
    /** The runtime speaks plain HTTP only to its own node's loopback. */
    private static final String REGISTRY = "127.0.0.1:5055";

    @AutoClose
    private final TestNamespace namespace = new TestNamespace();

    private String author;

    @BeforeEach
    void signUp(@TempDir Path folder) throws IOException {
        author = "--kubeconfig=" + namespace.user(folder, "ann", "sallyport-author");
    }

    @AfterEach
    void deleteClasses() {
        Cluster.kubectl("delete", "runtimeclasses,priorityclasses", "-l", "test=" + namespace.name)
                .output();
    }

    private Program apply(String name, String image, String fields) {
        JsonNode spec = Yaml.object("agent: {image: '%s', command: ['true']}".formatted(image))
                .setAll(Yaml.object(fields));
        return namespace.tryApply(Yaml.text(Yaml.resource("AgentSandbox", name, spec)), author);
    }

    @Test
    void thePodGetsItsPriorityAndItsRuntimeAndNoOther() {
        namespace.apply("""
        ---
        {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: %1$s, labels: {test: %1$s}}, value: 77}
        ---
        {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: %1$s, labels: {test: %1$s}}, handler: runc}
        ---
        {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: %1$s-absent, labels: {test: %1$s}}, handler: absent}
        """.formatted(namespace.name));

        apply("placed", "TOOLS_IMAGE", "{priorityClassName: %1$s, runtimeClassName: %1$s}".formatted(namespace.name))
                .output();
        apply("unrunnable", "TOOLS_IMAGE", "runtimeClassName: " + namespace.name + "-absent")
                .output();
        apply("misspelt", "TOOLS_IMAGE", "runtimeClassName: gvsior").output();

        namespace.awaitReason("placed", "Completed");
        assertThat(namespace.get("pod/placed").at("/spec/priority").asInt()).isEqualTo(77);
        assertThat(namespace.awaitReason("misspelt", "Rejected")).contains("gvsior");
        Cluster.eventually()
                .untilAsserted(() -> assertThat(namespace
                                .kubectl("get", "events", "--field-selector=involvedObject.name=unrunnable")
                                .output())
                        .contains("no runtime for \"absent\""));
        assertThat(namespace.get("agentsandbox/unrunnable").at("/status/phase").asText())
                .isEqualTo("Pending");
    }

    @Test
    @EnabledIfEnvironmentVariable(named = Node.EXEC, matches = ".+")
    void aPrivateImageIsPulledWithASecretThatItsAuthorMayRead() {
        String image = pushToAPrivateRegistry();
        String withSecret = "imagePullSecrets: [{name: registry}]";
        namespace
                .kubectl(
                        "create",
                        "secret",
                        "docker-registry",
                        "registry",
                        "--docker-server=" + REGISTRY,
                        "--docker-username=ann",
                        "--docker-password=sesame")
                .output();

        apply("without", image, "{}").output();
        namespace.apply(
                "AgentSandbox",
                "misnamed",
                Yaml.tree("{agent: {image: '%s'}, imagePullSecrets: [{name: regsitry}]}".formatted(image)));
        assertThat(namespace.awaitReason("misnamed", "BadImage")).contains("pull Secrets [regsitry]");
        assertThat(namespace.awaitReason("without", "BadImage")).contains(image);
        assertThat(apply("with", image, withSecret).err()).contains("spec.imagePullSecrets[0]: you need the right");

        namespace
                .kubectl("create", "role", "pull", "--verb=get", "--resource=secrets", "--resource-name=registry")
                .output();
        namespace
                .kubectl("create", "rolebinding", "pull", "--role=pull", "--serviceaccount=" + namespace.name + ":ann")
                .output();
        Cluster.eventually().until(() -> apply("with", image, withSecret).exitCode() == 0);
        namespace.awaitReason("with", "Completed");
    }

    private String pushToAPrivateRegistry() {
        namespace.start("registry", """
        hostNetwork: true
        containers:
          - name: main
            image: %s
            command: [sh, -c, 'htpasswd -Bbc /tmp/users ann sesame && echo "$0" >/tmp/settings && exec docker-registry serve /tmp/settings']
            args: ['{version: 0.1, http: {addr: "%s"}, storage: {filesystem: {rootdirectory: /tmp/images}}, auth: {htpasswd: {realm: test, path: /tmp/users}}}']
        """.formatted(Cluster.SERVICES_IMAGE, REGISTRY));
        Cluster.eventually()
                .until(() -> namespace.kubectl("logs", "registry").out().contains("listening on " + REGISTRY));
        String image = REGISTRY + "/" + namespace.name + ":1";
        Node.shell("ctr -n k8s.io images push --plain-http --user ann:sesame " + image + " " + Cluster.SMALL_IMAGE)
                .output();
        return image;
    }
}
