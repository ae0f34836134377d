package dev.sallyport.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sallyport.testing.Program;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("cluster")
@Isolated
class OperatorTest {
    private static final Pattern WRITES = Pattern.compile(
            "apiserver_request_total\\{.*resource=\"(agentsandboxes|toolpolicies|networkpolicies|configmaps|pods\",scope=\"resource\",subresource=\")\".*verb=\"(POST|PUT|PATCH|APPLY)\".*");

    @AutoClose
    private final TestNamespace namespace = new TestNamespace();

    @Test
    void aSecondReconcileWritesNothing() {
        namespace.applyProbeSandbox("steady", "{}");
        namespace.awaitReason("steady", "Running");
        String events = namespace.eventReasons("steady");
        // The counts are the whole cluster's, so it may take some tries to meet a quiet moment.
        Cluster.eventually().untilAsserted(() -> {
            long reconciles = reconciles();
            List<String> writes = writesSeenByTheApiServer();
            // A write to the pod's status wakes the reconciler, and is not among those that are counted.
            namespace
                    .kubectl(
                            "patch",
                            "pod/steady",
                            "--subresource=status",
                            "-p",
                            "{\"status\": {\"conditions\": [{\"type\": \"Poked\", \"status\": \"True\", \"message\": \""
                                    + reconciles + "\"}]}}")
                    .output();
            Cluster.eventually().pollDelay(Duration.ofSeconds(1)).until(() -> reconciles() > reconciles);
            assertThat(writesSeenByTheApiServer()).isNotEmpty().isEqualTo(writes);
        });
        assertThat(namespace.eventReasons("steady")).isEqualTo(events);
    }

    private long reconciles() {
        return Cluster.kubectl("-n", Cluster.HOME, "logs", "deployment/sallyport-operator")
                .output()
                .lines()
                .filter(line -> line.contains("Reconciled " + namespace.name + "/steady"))
                .count();
    }

    private static List<String> writesSeenByTheApiServer() {
        return Cluster.kubectl("get", "--raw", "/metrics")
                .output()
                .lines()
                .filter(WRITES.asMatchPredicate())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sallyport-operator", "sallyport-collector"})
    void neitherServiceMayReadASecret(String account) {
        String rights = namespace
                .kubectl("auth", "can-i", "--list", "--as=system:serviceaccount:" + Cluster.HOME + ":" + account)
                .output();

        assertThat(rights).contains("agentsandboxes.sallyport.dev").doesNotContain("secrets", "*.", "pods/exec");
    }

    @Test
    void theChartRefusesAMisspeltValueAndAsksForTheImage() {
        assertThat(Program.run("helm", "template", "helm/sallyport", "--set=image.repository=a,colector.x=1")
                        .err())
                .contains("colector");
        assertThat(Program.run("helm", "template", "helm/sallyport").err()).contains("repository");
    }

    @Test
    void theImagesAheadOfTimeCacheFitsItsRuntime() {
        Program version = Cluster.kubectl(
                "-n",
                Cluster.HOME,
                "exec",
                Cluster.COLLECTOR,
                "--",
                "/opt/sallyport/runtime/bin/java",
                "@/opt/sallyport/jvm.options",
                "-XX:AOTMode=on",
                "-XX:AOTCache=/opt/sallyport/kernel.aot",
                "-cp",
                "/opt/sallyport/app/quarkus-run.jar",
                "dev.sallyport.Main",
                "--version");

        assertThat(version.output()).startsWith("sallyport ");
    }
}
