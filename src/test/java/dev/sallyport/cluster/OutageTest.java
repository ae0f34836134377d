package dev.sallyport.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sallyport.testing.Program;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("cluster")
class OutageTest {
    @AutoClose
    private final TestNamespace namespace = new TestNamespace();

    @Test
    void eachDurabilityKeepsItsPromiseWhileTheCollectorIsAway() throws Exception {
        namespace.applyProbeSandbox("strict", "{}");
        namespace.applyProbeSandbox("spooled", "audit: {durability: Spool}");
        namespace.applyProbeSandbox("deleted", "{}");
        Stream.of("strict", "spooled", "deleted").forEach(sandbox -> namespace.awaitReason(sandbox, "Running"));
        namespace.call("deleted", "probe__echo");

        try (var _ = Cluster.stopCollector()) {
            namespace.kubectl("delete", "agentsandbox/deleted", "--wait=false").output();
            assertThat(namespace.call("spooled", "probe__echo")).contains("-> \"{}\"");
            assertThat(namespace
                            .get("agentsandbox/deleted")
                            .at("/metadata/finalizers/0")
                            .asText())
                    .isEqualTo("sallyport.dev/audit-seal");
            assertThat(namespace.call("strict", "probe__echo")).contains("did not run", "collector does not answer");
            namespace
                    .kubectl("wait", "--for=delete", "agentsandbox/deleted", "--timeout=60s")
                    .output();
        }
        namespace.call("strict", "probe__echo");

        assertThat(namespace.eventReasons("deleted")).contains("AuditNotSealed");
        Cluster.eventually().untilAsserted(() -> {
            assertThat(namespace.verdicts("spooled")).containsExactly("allow probe succeeded");
            assertThat(namespace.verdicts("strict"))
                    .containsExactly("allow probe refused audit-unavailable", "allow probe succeeded");
            Program verify = Cluster.sallyport("audit", "verify", "-n", namespace.name);
            assertThat(verify.out()).containsPattern("deleted .* cut ").containsPattern("spooled .* intact");
            assertThat(verify.exitCode()).isEqualTo(1);
        });
    }

    @Test
    void aServerAndTheKernelEachComeBack() {
        namespace.applyProbeSandbox("fragile", "{}");
        namespace.awaitReason("fragile", "Running");

        assertThat(namespace.call("fragile", "probe__die")).contains("may or may not have taken effect");
        awaitAnswer("first");

        namespace.exec("fragile", "kernel", "sh", "-c", "kill 1").output();
        Cluster.eventually()
                .until(() -> namespace
                                .get("pod/fragile")
                                .at("/status/initContainerStatuses/1/restartCount")
                                .asInt()
                        == 1);
        awaitAnswer("second");

        assertThat(Cluster.sallyport("audit", "verify", "-n", namespace.name).output())
                .containsPattern("sealed .* intact\\s.* open .* intact");
    }

    private void awaitAnswer(String word) {
        Cluster.eventually()
                .until(() -> namespace
                        .exec("fragile", "agent", "scripted-agent", "probe__say {\"text\": \"" + word + "\"}")
                        .out()
                        .contains(word));
    }
}
