package dev.sallyport.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sallyport.testing.Program;
import dev.sallyport.testing.Yaml;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("cluster")
class TemplatesTest {
    @AutoClose
    private final TestNamespace namespace = new TestNamespace();

    @AfterEach
    void deleteTemplate() {
        Cluster.kubectl("delete", "clustersandboxtemplate", namespace.name, "--ignore-not-found")
                .output();
    }

    private String use(String name, String fields) {
        return Yaml.text(Yaml.resource(
                "AgentSandbox",
                name,
                Yaml.object("templateRef: {name: " + namespace.name + "}").setAll(Yaml.object(fields))));
    }

    private Program changeOlder(String user, String spec) {
        return namespace.kubectl(
                user,
                "patch",
                "agentsandbox/older",
                "--type=merge",
                "-p",
                Yaml.tree("spec: " + spec).toString());
    }

    private void applyTemplate(String greeting) {
        namespace.apply("ClusterSandboxTemplate", namespace.name, Yaml.tree("""
        parameters: [{name: who}]
        sandbox:
          agent: {image: TOOLS_IMAGE, command: [sh, -c, 'echo "$0" "$SALLYPORT_TASK"', "%s $(params.who)"]}
          credentials: [{name: key, secretKeyRef: {name: approved, key: key}}]
        """.formatted(greeting)));
    }

    @Test
    void aUserWithNoRightToItsSecretsRunsATemplateAndNothingElse(@TempDir Path folder) throws IOException {
        String user = "--kubeconfig=" + namespace.user(folder, "uma", "sallyport-author");
        String wanted = use("greeter", "{task: Wave., parameters: {who: world}}");
        String own = Yaml.text(Yaml.resource("AgentSandbox", "own", TestNamespace.sandbox("none", "{}")));
        namespace
                .kubectl("create", "secret", "generic", "approved", "--from-literal=key=0123456789")
                .output();
        namespace.apply("AgentSandbox", "older", TestNamespace.sandbox("none", "{}"));
        Cluster.kubectl("label", "namespace", namespace.name, "sallyport.dev/templates=required")
                .output();

        assertThat(namespace.tryApply(wanted, user).err()).contains("you need the verb use");
        Cluster.eventually()
                .untilAsserted(() -> assertThat(namespace
                                .tryApply(own, user, "--dry-run=server")
                                .err())
                        .contains("needs spec.templateRef"));
        assertThat(changeOlder(user, "{suspend: true, policyRefs: [{name: wider}]}")
                        .err())
                .contains("needs spec.templateRef");
        changeOlder(user, "{suspend: true}").output();
        assertThat(changeOlder(user, "{suspend: false}").err()).contains("needs spec.templateRef");
        namespace.apply("""
        {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: use},
         rules: [{apiGroups: [sallyport.dev], resources: [clustersandboxtemplates], resourceNames: [%s], verbs: [use]}]}""".formatted(namespace.name));
        namespace
                .kubectl("create", "rolebinding", "use", "--role=use", "--serviceaccount=" + namespace.name + ":uma")
                .output();
        Cluster.eventually().until(() -> namespace.tryApply(wanted, user).exitCode() == 0);
        assertThat(namespace
                        .tryApply(use("wider", "egress: [{host: '*'}]"), user)
                        .err())
                .contains("with a template, the only fields are");
        namespace.awaitReason("greeter", "MissingTemplate");

        applyTemplate("Hello");
        namespace.tryApply(use("odd", "parameters: {who: '--force'}"), user).output();

        assertThat(namespace.awaitReason("odd", "InvalidSpec")).contains("spec.parameters.who: must fit");
        namespace.awaitReason("greeter", "Completed");
        assertThat(namespace.kubectl("logs", "greeter").output()).isEqualTo("Hello world Wave.\n");
        applyTemplate("$(params.typo)");
        Cluster.eventually()
                .untilAsserted(() -> assertThat(namespace
                                .condition("clustersandboxtemplate/" + namespace.name, "Accepted")
                                .path("message")
                                .asText())
                        .contains("no parameter 'typo'"));
    }
}
