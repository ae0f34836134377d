package dev.sallyport.cli.ironcurtain;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.sallyport.testing.Program;
import dev.sallyport.testing.Yaml;
import dev.sallyport.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** The importer against decisions that were recorded from IronCurtain's own engine, which are not part of this project. */
@EnabledIfEnvironmentVariable(named = RecordedCasesTest.VARIABLE, matches = ".+")
class RecordedCasesTest {
    static final String VARIABLE = "SALLYPORT_TEST_IRONCURTAIN_CASES";
    private static final List<String> BY_STRICTNESS = List.of("allow", "escalate", "deny", "reject-policy");
    private static final String ROOT = "${ROOT}";

    private final Path cases = Path.of(System.getenv(VARIABLE));

    @Test
    void theImportIsNeverLooserAndMostlyTheSame(@TempDir Path temporary) throws IOException {
        JsonNode all = Yaml.json(Files.readString(cases));
        Map<String, List<JsonNode>> groups = all.get("cases")
                .valueStream()
                .filter(call -> !all.get("setups")
                        .get(call.get("setup").asText())
                        .toString()
                        .matches(".*\"(serverDomains|trustedServers)\".*"))
                .filter(call -> !call.get("arguments").toString().contains("\"/workspace"))
                .collect(Collectors.groupingBy(
                        call -> call.get("setup").asText() + "+"
                                + call.get("fixture").asText(),
                        TreeMap::new,
                        Collectors.toList()));
        List<String> looser = new ArrayList<>();
        List<String> different = new ArrayList<>();
        int comparable = 0;
        for (Map.Entry<String, List<JsonNode>> group : groups.entrySet()) {
            Iterator<String> decisions = decide(
                            all,
                            group.getValue(),
                            Files.createDirectory(temporary.toRealPath().resolve(group.getKey())))
                    .iterator();
            for (JsonNode call : group.getValue()) {
                String ours = decisions.next();
                String recorded = call.get("decision").asText();
                String owed = call.path("suggested").asText(recorded).replace("not-allow", "escalate");
                if (BY_STRICTNESS.indexOf(ours)
                        < Math.max(BY_STRICTNESS.indexOf(recorded), BY_STRICTNESS.indexOf(owed))) {
                    looser.add(ours + " " + call);
                }
                if (!call.has("suggested") && !call.has("failsSchemaCheck")) {
                    comparable++;
                    if (!ours.equals(recorded)) {
                        different.add(ours + " " + call);
                    }
                }
            }
        }
        different.forEach(System.out::println);
        System.out.printf(
                "%d cases, %d looser; %d of %d the same%n",
                groups.values().stream().mapToInt(List::size).sum(),
                looser.size(),
                comparable - different.size(),
                comparable);
        assertThat(looser).isEmpty();
        assertThat(different.size() * 10).isLessThan(comparable);
    }

    private List<String> decide(JsonNode all, List<JsonNode> calls, Path root) throws IOException {
        JsonNode setup =
                at(root, all.get("setups").get(calls.getFirst().get("setup").asText()));
        Path home = Files.createDirectories(
                Path.of(at(root, all.get("environment")).get("home").asText()));
        Path workspace = Files.createDirectories(Path.of(setup.path("sandbox").asText(root + "/unused")));
        for (JsonNode entry :
                at(root, all.get("fixtures").get(calls.getFirst().get("fixture").asText()))) {
            create(entry);
        }
        List<Object> command =
                new ArrayList<>(List.of("policy", "import", "ironcurtain", "--workspace", workspace, "--home", home));
        setup.path("protectedPaths").forEach(path -> command.add("--protect=" + path.asText()));
        for (String input : List.of("policy", "annotations", "lists")) {
            if (setup.has(input)) {
                List<String> place =
                        Splitter.on('#').splitToList(setup.get(input).asText());
                JsonNode file = Yaml.json(Files.readString(cases.resolveSibling(place.getFirst())));
                command.add("--" + input + "="
                        + Files.writeString(
                                root.resolve(input + ".json"),
                                at(root, place.size() > 1 ? file.get(place.getLast()) : file)
                                        .toString()));
            }
        }
        Program imported = Program.sallyport(command.toArray());
        if (imported.exitCode() != 0) {
            return Collections.nCopies(calls.size(), "reject-policy");
        }
        String lines = calls.stream()
                .map(call -> ((ObjectNode) at(root, call)).retain("server", "tool", "arguments") + "\n")
                .collect(Collectors.joining());
        return Program.sallyportReading(
                        lines,
                        "policy",
                        "eval",
                        "-f",
                        Files.writeString(root.resolve("imported.yaml"), imported.out()),
                        "--workspace",
                        workspace,
                        "--home",
                        home)
                .out()
                .lines()
                .map(line -> Yaml.json(line).get("decision").asText())
                .toList();
    }

    /** A repository is just a folder here, since no decision depends on what is in one. */
    private static void create(JsonNode entry) throws IOException {
        String kind = entry.fieldNames().next();
        Path path = Path.of(entry.get(kind).asText());
        Files.createDirectories(path.getParent());
        switch (kind) {
            case "file" -> Files.writeString(path, "");
            case "symlink" ->
                Files.createSymbolicLink(path, Path.of(entry.get("target").asText()));
            case "hardlink" ->
                Files.createLink(path, Path.of(entry.get("target").asText()));
            default -> Files.createDirectories(path);
        }
    }

    private static JsonNode at(Path root, JsonNode tree) {
        return Yaml.json(Json.text(tree).replace(ROOT, root.toString()));
    }
}
