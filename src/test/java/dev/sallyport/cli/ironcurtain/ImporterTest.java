package dev.sallyport.cli.ironcurtain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sallyport.spec.CallSpec;
import dev.sallyport.testing.Program;
import dev.sallyport.testing.Yaml;
import dev.sallyport.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImporterTest {
    private static final String ANNOTATIONS = """
        servers:
          filesystem: {tools: [{toolName: read_file, args: {path: [read-path]}}]}
          web: {tools: [{toolName: get, args: {url: [fetch-url]}}]}
        """;

    @TempDir
    Path root;

    private Program translate(String rules) throws IOException {
        return Program.sallyport(
                "policy",
                "import",
                "ironcurtain",
                "--workspace",
                "/home/u/state/ws",
                "--home",
                "/home/u",
                "--protect",
                "~/state",
                "--policy",
                Files.writeString(root.resolve("policy.json"), Yaml.tree(rules).toString()),
                "--annotations",
                Files.writeString(
                        root.resolve("annotations.json"), Yaml.tree(ANNOTATIONS).toString()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        filesystem | read_file | path: /home/u/state/ws/a     | allow
        filesystem | read_file | path: /home/u/state/key      | deny
        filesystem | read_file | path: /home/u/docs/a         | allow
        filesystem | read_file | path: /etc/a                 | escalate
        web        | get       | url: https://good.example/   | allow
        web        | get       | url: https://bad.example/    | deny
        """)
    void theFirstMatchStillWins(String server, String tool, String arguments, String expected) throws IOException {
        Path imported =
                Files.writeString(root.resolve("imported.yaml"), translate("""
        rules:
          - {name: docs, if: {paths: {roles: [read-path], within: ~/docs}}, then: allow}
          - {name: reads, if: {roles: [read-path]}, then: escalate}
          - {name: web, if: {domains: {roles: [fetch-url], allowed: ["*.good.example"]}}, then: allow}
        """).output());
        assertThat(Program.sallyportReading(
                                Json.text(new CallSpec(server, tool, Yaml.object(arguments))),
                                "policy",
                                "eval",
                                "-f",
                                imported)
                        .jsonLines()
                        .getFirst()
                        .get("decision")
                        .asText())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {name: a, if: {tools: [get]}, then: allow}                                  | rules[0].if.tools: unknown field
        {name: a, if: {domains: {roles: [fetch-url], allowed: ["@x"]}}, then: deny} | there is no list @x
        """)
    void aMistakeThatWouldWidenThePolicyIsRefused(String rule, String problem) throws IOException {
        assertThat(translate("rules: [" + rule + "]").err()).contains(problem);
    }
}
