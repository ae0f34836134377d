package dev.sallyport.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sallyport.audit.proof.Statement;
import dev.sallyport.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** It leaves no installation behind, so it runs last. */
@Tag("cluster")
@Order(Integer.MAX_VALUE)
@EnabledIfEnvironmentVariable(named = MoveToPostgresTest.VARIABLE, matches = ".+")
class MoveToPostgresTest {
    static final String VARIABLE = "SALLYPORT_TEST_CLUSTER_POSTGRES";

    @Test
    void aRunningSandboxAndItsProofsOutliveTheMoveToSeveralCollectors(@TempDir Path folder) throws IOException {
        try (TestNamespace namespace = new TestNamespace()) {
            namespace.applyProbeSandbox("staying", "{}");
            namespace.awaitReason("staying", "Running");
            namespace.call("staying", "probe__echo");
            Path key = Files.writeString(
                    folder.resolve("key"), Cluster.sallyport("audit", "key").output());
            Path checkpoint = Files.writeString(
                    folder.resolve("checkpoint"),
                    Cluster.eventually()
                            .until(
                                    () -> Cluster.sallyport("audit", "checkpoint")
                                            .out(),
                                    signed -> signed.contains(Statement.Checkpoint.keyOf(namespace.name))));

            Cluster.kubectl(
                            "-n",
                            Cluster.HOME,
                            "create",
                            "secret",
                            "generic",
                            "audit-db",
                            "--from-literal=uri=" + System.getenv(VARIABLE))
                    .output();
            var _ = Cluster.stopCollector();
            Cluster.helmUpgrade("--set=collector.postgres.secretName=audit-db,collector.postgres.importSqlite=true");
            Cluster.helmUpgrade("--set=collector.postgres.secretName=audit-db,collector.replicas=2");
            namespace.call("staying", "probe__touch");
            Cluster.kubectl("-n", Cluster.HOME, "delete", "pod", "sallyport-collectors-0")
                    .output();
            namespace.call("staying", "probe__scan");

            Cluster.eventually()
                    .untilAsserted(() ->
                            assertThat(namespace.verdicts("staying")).hasSize(3).containsOnly("allow probe succeeded"));
            assertThat(Cluster.sallyport(
                                    "audit",
                                    "verify",
                                    "-n",
                                    namespace.name,
                                    "--public-key",
                                    key.toString(),
                                    "--checkpoint",
                                    checkpoint.toString())
                            .output())
                    .contains("intact");
        } finally {
            Program.run("helm", "uninstall", "sallyport", "--namespace=" + Cluster.HOME)
                    .output();
            Cluster.kubectl("delete", "namespace", Cluster.HOME, "--wait=false").output();
        }
    }
}
