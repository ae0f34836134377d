package dev.sallyport.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sallyport.testing.Program;
import dev.sallyport.testing.Yaml;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("cluster")
class StopTest {
    /** Ignores SIGTERM, and reports when its tunnel and its route open and close. */
    private static final String AGENT = """
      process.on("SIGTERM", () => {});
      setInterval(() => {}, 1000);
      const tunnel = net.connect(9000, "127.0.0.1", () => tunnel.write("hello"));
      tunnel.on("data", () => console.log("tunnel open")).on("error", () => {}).on("close", () => console.log("tunnel closed"));
      http.get(process.env.SALLYPORT_ROUTE_FEED, (feed) => {
        feed.once("data", () => console.log("route open")).on("error", () => {}).on("close", () => console.log("route closed"));
      });""";

    /** Answers whatever it is sent, and never ends. */
    private static final String PEER =
            "net.createServer(s => s.on('error', () => {}).once('data', () => s.write('HTTP/1.1 200 OK\\r\\n\\r\\n' + 'news '.repeat(999)))).listen(8080)";

    @AutoClose
    private final TestNamespace namespace = new TestNamespace();

    @Test
    void aResponderCutsEverythingOffForGood(@TempDir Path folder) throws IOException {
        String responder = "--kubeconfig=" + namespace.user(folder, "rae", "sallyport-responder");
        String sandbox = startABusySandbox();
        CompletableFuture<Program> running = later("probe__hold");
        CompletableFuture<Program> waiting = later("probe__touch");
        Cluster.eventually()
                .until(() -> namespace.calls("busy").size() == 4
                        && !namespace.get("toolapprovals").get("items").isEmpty());
        assertThat(patchStatus(responder, "{stop: {by: someone-else, reason: x}}"))
                .contains("in your own name");
        assertThat(patchStatus(responder, "{podUid: other}")).contains("Only Sallyport's operator");

        assertThat(namespace.kubectl("logs", "busy").output()).doesNotContain("closed");

        assertThat(Cluster.sallyport("stop", "-l", "risk=high", "--reason", "It leaks.", responder)
                        .output())
                .isEqualTo(namespace.name + "/busy stopped\n");

        Cluster.eventually()
                .untilAsserted(
                        () -> assertThat(namespace.kubectl("logs", "busy").output())
                                .contains("tunnel closed", "route closed"));
        assertThat(running.join().out() + waiting.join().out()).doesNotContain("released", "\"{}\"");
        assertThat(namespace.awaitReason("busy", "Stopped")).contains(":rae: It leaks.");
        assertThat(namespace.verdicts("busy"))
                .contains("allow probe unknown kernel-stopped", "escalate ask refused approval-void");
        assertThat(Cluster.sallyport("audit", "verify", "-n", namespace.name).output())
                .contains("sealed", "intact");
        assertThat(Cluster.sallyport("audit", "export", "-n", namespace.name).output())
                .contains(":rae\",\"reason\":\"It leaks.\"");
        Cluster.eventually()
                .until(() -> namespace
                        .get("toolapprovals")
                        .at("/items/0/status/phase")
                        .asText()
                        .equals("Void"));

        assertThat(patchStatus(responder, "{stop: null}")).contains("cannot be changed or taken back");
        namespace.tryApply(sandbox, "--server-side", "--force-conflicts").output();
        namespace.apply(sandbox);
        assertThat(namespace.get("agentsandbox/busy").at("/status/phase").asText())
                .isEqualTo("Failed");
        assertThat(namespace.get("pod/busy").at("/status/phase").asText()).isEqualTo("Failed");
    }

    private String startABusySandbox() {
        namespace.serve("peer", PEER);
        namespace.apply(
                "ToolPolicy",
                "busy",
                Yaml.tree(
                        "rules: [{name: probe, decision: Allow, match: {servers: [probe]}}, {name: ask, decision: Escalate, match: {tools: [touch]}}]"));
        ObjectNode spec = TestNamespace.sandbox(
                "busy",
                "{ttlSecondsAfterFinished: 0, egress: [{host: peer.%1$s.svc, port: 8080, localPort: 9000}], routes: [{name: feed, type: HTTP, url: 'http://peer.%1$s.svc:8080/'}]}"
                        .formatted(namespace.name));
        spec.withObject("/agent").putArray("command").add("node").add("-e").add(AGENT);
        spec.withArray("servers").add(TestNamespace.probeServer("probe", "{}"));
        ObjectNode sandbox = Yaml.resource("AgentSandbox", "busy", spec);
        sandbox.withObject("/metadata/labels").put("risk", "high");
        namespace.apply(sandbox.toString());
        namespace.awaitReason("busy", "Running");
        Cluster.eventually()
                .until(
                        () -> namespace.kubectl("logs", "busy").output(),
                        log -> log.contains("tunnel open") && log.contains("route open"));
        return sandbox.toString();
    }

    private CompletableFuture<Program> later(String tool) {
        return CompletableFuture.supplyAsync(
                () -> namespace.exec("busy", "agent", "scripted-agent", tool), Thread::startVirtualThread);
    }

    private String patchStatus(String user, String status) {
        return namespace
                .kubectl(
                        user,
                        "patch",
                        "agentsandbox/busy",
                        "--subresource=status",
                        "--type=merge",
                        "-p",
                        Yaml.tree("status: " + status).toString())
                .err();
    }
}
