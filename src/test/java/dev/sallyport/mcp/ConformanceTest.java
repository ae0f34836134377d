package dev.sallyport.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sallyport.testing.Background;
import dev.sallyport.testing.Program;
import dev.sallyport.testing.WithLocalRun;
import dev.sallyport.testing.Yaml;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** MCP's own suite, and clients that others wrote. The TypeScript SDK's is the examples' scripted agent. */
@Tag("conformance")
@Timeout(600)
class ConformanceTest extends WithLocalRun {
    private static final Path FOLDER = Path.of("src/test/conformance").toAbsolutePath();
    private static final String FIXTURE = FOLDER.resolve("fixture.mjs").toString();
    private static final Pattern REFUSED_FEATURES =
            Pattern.compile("logging|sampling|elicitation|input-required|resources-(un)?subscribe");

    @AutoClose
    private Background fixture;

    private String serve(String way) throws Exception {
        String eras = way.endsWith("modern") ? "modern" : "both";
        fixture = new Background(Map.of(), "node", FIXTURE, "http", eras);
        if (way.equals("direct")) {
            return fixture.firstLine();
        }
        start(scenario()
                .server("{name: fixture, toolPrefix: '', profileRef: {name: opaque}, expose: [Resources, Prompts]}")
                .with(
                        way.startsWith("http")
                                ? "remote: {url: '%s'}".formatted(fixture.firstLine())
                                : "container: {image: none, command: [node, '%s', stdio, %s]}".formatted(FIXTURE, eras))
                .spec("circuitBreaker: {maxIdenticalCalls: 1000}")
                .policy("rules: [{name: all, decision: Allow, match: {servers: [fixture]}}]"));
        assertThat(agent.toolNames()).as(run::log).contains("test_trigger_prompt_change");
        return run.url().toString();
    }

    @ParameterizedTest
    @CsvSource({
        "direct, 2025-11-25",
        "direct, 2026-07-28",
        "stdio legacy, 2025-11-25",
        "stdio legacy, 2026-07-28",
        "stdio modern, 2025-11-25",
        "http legacy, 2025-11-25",
        "http modern, 2026-07-28"
    })
    void everyScenarioPassesButThoseOfRefusedFeatures(String way, String revision) throws Exception {
        Path results = Files.createDirectory(root.resolve("results"));
        Program.run(
                FOLDER + "/node_modules/.bin/conformance",
                "server",
                "--url",
                serve(way),
                "--requirements",
                revision,
                "-o",
                results.toString());

        List<String> scenarios = Yaml.tree(Files.readString(FOLDER.resolve(
                        "node_modules/@modelcontextprotocol/conformance/requirements/" + revision + ".yaml")))
                .get("server")
                .valueStream()
                .map(JsonNode::asText)
                .filter(REFUSED_FEATURES.asPredicate().negate())
                .toList();
        assertThat(scenarios).hasSizeGreaterThan(20).allSatisfy(scenario -> {
            try (DirectoryStream<Path> found = Files.newDirectoryStream(results, "server-" + scenario + "-[0-9]*")) {
                assertThat(Yaml.json(Files.readString(found.iterator().next().resolve("checks.json"))))
                        .isNotEmpty()
                        .filteredOn(check -> check.get("status").asText().equals("FAILURE"))
                        .extracting(check -> check.get("id") + " " + check.get("errorMessage"))
                        .isEmpty();
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"stdio legacy", "http modern"})
    void theJavaSdkGetsResultsUnchanged(String way) throws Exception {
        URI url = URI.create(serve(way));
        try (McpSyncClient client = io.modelcontextprotocol.client.McpClient.sync(
                        HttpClientStreamableHttpTransport.builder("http://" + url.getAuthority())
                                .endpoint(url.getPath())
                                .build())
                .build()) {
            client.initialize();
            McpSchema.CallToolResult result = client.callTool(
                    McpSchema.CallToolRequest.builder("test_simple_text").build());
            assertThat(result.content().toString()).contains("Simple text.");
            assertThat(result.meta()).containsOnlyKeys("example.com/kept");
        }
        assertThat(agent.call("test_mirrored", "region: zürich").text()).isEqualTo("zürich");
    }

    @Test
    void theInspectorsCliCallsATool() throws Exception {
        assertThat(Program.run(
                                new ProcessBuilder(
                                                "node",
                                                "index.js",
                                                serve("stdio legacy"),
                                                "--transport",
                                                "http",
                                                "--method",
                                                "tools/call",
                                                "--tool-name",
                                                "test_simple_text")
                                        .directory(
                                                FOLDER.resolve("node_modules/@modelcontextprotocol/inspector-cli/build")
                                                        .toFile()),
                                "")
                        .output())
                .contains("Simple text.");
    }
}
