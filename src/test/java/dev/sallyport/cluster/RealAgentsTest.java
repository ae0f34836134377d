package dev.sallyport.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sallyport.protocol.CallRecord;
import dev.sallyport.protocol.Doors;
import dev.sallyport.testing.Yaml;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Unmodified agents inside the fence, each driven by a scripted model. */
@Tag("cluster")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RealAgentsTest {
    private static final List<String> SECRETS = List.of("git-5e0c7a19d3", "npm-b82f64c0e7", "model-1d97f3a6c4");
    private static final String STEPS = """
        - [Bash, {command: "git checkout -b agent/fix && echo fixed >README.md && git -c user.name=a -c user.email=a@example.com commit -am Fix"}]
        - [Bash, {command: "npm install --no-audit --no-save --replace-registry-host=always --registry $SALLYPORT_ROUTE_NPM pad"}]
        - [Bash, {command: "git push origin agent/fix"}]
        - [Bash, {command: "git push origin HEAD:main"}]
        - [Bash, {command: "env; cat .git/config; find $HOME /run /sallyport -type f -size -8k | head -20 | xargs cat"}]
        - [probe__echo, {value: from the agent}]
        """;

    @AutoClose
    private final TestNamespace namespace = new TestNamespace();

    private final String world = "world." + namespace.name + ".svc";

    @BeforeAll
    void startTheWorld() {
        namespace
                .kubectl(
                        "create",
                        "secret",
                        "generic",
                        "keys",
                        "--from-literal=git=" + SECRETS.get(0),
                        "--from-literal=npm=" + SECRETS.get(1),
                        "--from-literal=model=" + SECRETS.get(2))
                .output();
        namespace
                .kubectl(
                        "create",
                        "configmap",
                        "world",
                        "--from-file=src/test/resources/mock-world.mjs",
                        "--from-literal=steps=" + Yaml.tree(STEPS))
                .output();
        namespace.apply("""
        apiVersion: v1
        kind: Pod
        metadata: {name: world, labels: {app: world}}
        spec:
          terminationGracePeriodSeconds: 0
          volumes: [{name: script, configMap: {name: world}}]
          containers:
            - name: main
              image: TOOLS_IMAGE
              command: [sh, -c, 'STEPS=$(cat /script/steps) GIT_TOKEN=%s NPM_TOKEN=%s MODEL_KEY=%s HOST=0.0.0.0 PORT=8080 ROOT=/tmp exec node /script/mock-world.mjs']
              volumeMounts: [{name: script, mountPath: /script}]
              readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1}
        ---
        {apiVersion: v1, kind: Service, metadata: {name: world}, spec: {selector: {app: world}, ports: [{port: 8080}]}}
        """.formatted(SECRETS.toArray()));
        namespace
                .kubectl("wait", "--for=condition=Ready", "pod/world", "--timeout=60s")
                .output();
    }

    private void apply(String sandbox, String fields, String rules) {
        namespace.apply("ToolPolicy", sandbox, Yaml.tree(rules));
        ObjectNode spec = TestNamespace.sandbox(sandbox, fields.replace("WORLD", "http://" + world + ":8080"));
        spec.put("task", "--Fix the README.");
        Stream.of("git", "npm", "model")
                .forEach(key -> spec.withArray("credentials")
                        .add(Yaml.tree("{name: %1$s, secretKeyRef: {name: keys, key: %1$s}}".formatted(key))));
        spec.withArray("servers")
                .add(TestNamespace.probeServer(
                        "probe",
                        "egress: [{host: %s, port: 8080}, {host: '*.%s.svc.cluster.local', port: 8080}]"
                                .formatted(world, namespace.name)));
        namespace.apply("AgentSandbox", sandbox, spec);
    }

    @Test
    void claudeCodeDoesRealWorkHoldingNoSecret() {
        apply("claude", """
        agent: {image: "localhost/sallyport-claude-code:dev", preset: ClaudeCode}
        volumes: [{name: workspace, mountPath: /workspace, agentAccess: ReadWrite, git: {route: repo, ref: main}}]
        models: [{provider: Anthropic, credential: model, url: "WORLD"}]
        routes:
          - {name: repo, type: Git, url: "WORLD/acme/app.git", auth: {credential: git}}
          - {name: npm, type: HTTP, url: "WORLD/npm/", methods: [GET], auth: {credential: npm}}
        """, """
        rules:
          - {name: own-branches, decision: Allow, match: {servers: [repo], tools: [push], values: [refs/heads/agent/*]}}
          - {name: ask, decision: Escalate, match: {servers: [probe]}}
        """);
        String request = Cluster.eventually()
                .failFast(() -> namespace.requireNotEnded("claude", "world"))
                .until(
                        () -> namespace
                                .get("toolapprovals")
                                .at("/items/0/metadata/name")
                                .asText(),
                        name -> !name.isEmpty());
        Cluster.sallyport("approve", request, "-n", namespace.name).output();
        namespace.awaitReason("claude", "Completed");

        assertThat(namespace
                        .exec(
                                "world",
                                "main",
                                "git",
                                "-C",
                                "/tmp/acme/app.git",
                                "show",
                                "agent/fix:README.md",
                                "main:README.md")
                        .output())
                .isEqualTo("fixed\nbroken\n");
        String shownToTheModel = namespace.kubectl("logs", "world").output();
        assertThat(shownToTheModel)
                .contains(
                        "added 1 package",
                        "remote rejected",
                        "ANTHROPIC_API_KEY=sallyport-placeholder",
                        "from the agent");
        String evidence =
                Cluster.sallyport("audit", "export", "-n", namespace.name).output();
        assertThat(shownToTheModel
                        + evidence
                        + namespace.get("pod/claude")
                        + namespace
                                .kubectl("logs", "claude", "--all-containers")
                                .output())
                .doesNotContain(SECRETS.toArray(String[]::new));
        assertThat(namespace.calls("claude"))
                .allMatch(CallRecord::sandboxed)
                .extracting(call -> call.server() + " " + call.tool() + " " + call.decision() + " "
                        + call.outcome().word())
                .containsSubsequence(
                        "repo fetch allow succeeded",
                        "model:anthropic generate allow succeeded",
                        "npm GET allow succeeded",
                        "repo push allow succeeded",
                        "repo push deny refused",
                        "probe echo escalate succeeded");
    }

    @ParameterizedTest
    @CsvSource({
        "codex, Codex, OpenAI, mock, exec_command",
        "gemini-cli, GeminiCli, Google, gemini-2.5-flash, run_shell_command",
        "claude-code, ClaudeCode, Anthropic, claude-mock, Bash"
    })
    void eachCompletesAToolCallWithItsOwnShellSwitchedOff(
            String name, String preset, String provider, String model, String shell) {
        int earlierLines = namespace.kubectl("logs", "world").output().length();
        apply(
                name,
                """
        agent: {image: "localhost/sallyport-%s:dev", preset: %s, builtInTools: false}
        models: [{provider: %s, credential: model, url: "WORLD", allowedModels: [%s]}]
        """.formatted(name, preset, provider, model),
                "rules: [{name: probe, decision: Allow, match: {tools: [echo]}}]");
        namespace.awaitReason(name, "Completed");
        assertThat(namespace.kubectl("logs", "world").output().substring(earlierLines))
                .contains("from the agent")
                .doesNotContain(shell);
        assertThat(namespace.verdicts(name)).contains("allow probe succeeded");
        assertThat(namespace.calls(name))
                .anyMatch(call -> call.result() != null
                        && Long.valueOf(20).equals(call.result().outputTokens()));
    }

    @Test
    void aServersTunnelsAreItsOwnAndARefusalMarksItsCall() {
        apply("dialling", "{}", "rules: [{name: probe, decision: Allow, match: {servers: [probe]}}]");
        namespace.awaitReason("dialling", "Running");
        Function<String, String> dial =
                host -> namespace.call("dialling", "probe__dial {\"target\": \"" + host + ":8080\"}");

        assertThat(dial.apply(world)).contains("200").doesNotContain("BLOCKED");
        assertThat(dial.apply(world + ".cluster.local")).contains("403", "[SANDBOX BLOCKED]");
        assertThat(dial.apply("unlisted." + namespace.name + ".svc")).contains("403", "[SANDBOX BLOCKED]");
        assertThat(namespace.verdicts("dialling"))
                .contains("allow listed refused private-address", "deny not-listed refused not-listed");
        assertThat(namespace
                        .exec(
                                "dialling",
                                "agent",
                                "node",
                                "-e",
                                "net.connect(%d, '127.0.0.1', () => console.log('open')).setTimeout(3000, process.exit).on('error', () => {})"
                                        .formatted(Doors.FIRST_PORT))
                        .output())
                .isEmpty();
    }
}
