package dev.sallyport.cli.files;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.Problem;
import java.util.HashMap;
import java.util.Map;

/** One document of a YAML file, with the line on which each field, such as {@code spec.rules[0].name}, starts. */
public record YamlDocument(String file, JsonNode tree, Map<String, Integer> lines) {
    /** The line of a field or, where it is absent, of the nearest thing around it. */
    public String locate(String field) {
        String at = field;
        while (!lines.containsKey(at)) {
            at = at.substring(0, Math.max(0, Math.max(at.lastIndexOf('.'), at.lastIndexOf('['))));
        }
        return file + ":" + lines.get(at);
    }

    /** Puts the file and line before each problem. */
    public InvalidInputException located(InvalidInputException refused) {
        return new InvalidInputException(refused.problems().stream()
                .map(problem -> new Problem(locate(problem.field()), problem.toString()))
                .toList());
    }

    public InvalidInputException refuse(String field, String message) {
        return located(new InvalidInputException(field, message));
    }

    /** An item of a list, as a document of its own. */
    YamlDocument item(String list, int index) {
        String prefix = list + "[" + index + "]";
        Map<String, Integer> inner = new HashMap<>();
        lines.forEach((field, line) -> {
            if (field.startsWith(prefix)) {
                inner.put(field.substring(Math.min(field.length(), prefix.length() + 1)), line);
            }
        });
        return new YamlDocument(file, tree.get(list).get(index), inner);
    }
}
