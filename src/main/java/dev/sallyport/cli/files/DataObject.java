package dev.sallyport.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sallyport.text.InvalidInputException;
import java.util.Base64;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** A Secret or a ConfigMap, with its values decoded. It is no record, which would print them. */
public final class DataObject {
    private static final Pattern KEY = Pattern.compile("(?!\\.\\.|\\.$)[-._a-zA-Z0-9]{1,253}");

    private final Map<String, byte[]> values = new TreeMap<>();

    DataObject(YamlDocument document, String base64Field, String textField) throws InvalidInputException {
        read(document, base64Field, Base64.getDecoder()::decode, text -> text.replaceAll("[\\r\\n]", ""));
        read(document, textField, text -> text.getBytes(UTF_8), text -> text);
    }

    private void read(YamlDocument document, String field, Function<String, byte[]> decode, UnaryOperator<String> clean)
            throws InvalidInputException {
        JsonNode members = document.tree().path(field);
        if (document.tree().hasNonNull(field) && !members.isObject()) {
            throw document.refuse(field, "must be an object of keys and values");
        }
        for (Map.Entry<String, JsonNode> member : members.properties()) {
            String at = field + "." + member.getKey();
            if (!KEY.matcher(member.getKey()).matches()) {
                throw document.refuse(at, "a key may hold letters, digits, '-', '_' and '.'");
            }
            if (!member.getValue().isTextual()) {
                throw document.refuse(at, "must be text; put it in quotes");
            }
            try {
                values.put(
                        member.getKey(),
                        decode.apply(clean.apply(member.getValue().asText())));
            } catch (IllegalArgumentException e) {
                throw document.refuse(at, "must be base64");
            }
        }
    }

    public Map<String, byte[]> values() {
        return Collections.unmodifiableMap(values);
    }
}
