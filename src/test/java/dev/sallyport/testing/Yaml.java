package dev.sallyport.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;

/** YAML for the files that tests write and read. */
public final class Yaml {
    public static final YAMLMapper MAPPER = YAMLMapper.builder()
            .enable(YAMLGenerator.Feature.MINIMIZE_QUOTES, YAMLGenerator.Feature.ALWAYS_QUOTE_NUMBERS_AS_STRINGS)
            .disable(YAMLGenerator.Feature.SPLIT_LINES)
            .build();

    private Yaml() {}

    public static JsonNode tree(String yaml) {
        try {
            return MAPPER.readTree(yaml);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static JsonNode json(String text) {
        try {
            return Json.parse(text.getBytes(UTF_8));
        } catch (InvalidInputException e) {
            throw new IllegalArgumentException(text, e);
        }
    }

    public static String text(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static ObjectNode resource(String kind, String name, JsonNode spec) {
        ObjectNode resource =
                Json.object().put("apiVersion", "sallyport.dev/v1alpha1").put("kind", kind);
        resource.putObject("metadata").put("name", name);
        return resource.set("spec", spec);
    }

    public static ObjectNode object(String yaml) {
        return (ObjectNode) tree(yaml);
    }

    public static <T> T bind(String yaml, Class<T> type) {
        try {
            return Json.bind(tree(yaml), type, "spec");
        } catch (InvalidInputException e) {
            throw new IllegalArgumentException(e);
        }
    }
}
