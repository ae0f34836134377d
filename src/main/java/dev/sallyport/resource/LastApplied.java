package dev.sallyport.resource;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.Json;
import io.fabric8.kubernetes.api.model.HasMetadata;

/** A client-side {@code kubectl apply} drops a key with no value before the API server sees it, but keeps a copy. */
final class LastApplied {
    private static final String ANNOTATION = "kubectl.kubernetes.io/last-applied-configuration";

    private LastApplied() {}

    /** The copy counts only while it is still what the stored spec was made from. */
    static JsonNode withNullsRestored(HasMetadata resource, JsonNode stored) {
        String copy = resource.getMetadata().getAnnotations().get(ANNOTATION);
        try {
            JsonNode applied =
                    copy == null ? stored : Json.parse(copy.getBytes(UTF_8)).path("spec");
            return withoutNulls(applied.deepCopy()).equals(stored) ? applied : stored;
        } catch (InvalidInputException e) {
            return stored;
        }
    }

    private static JsonNode withoutNulls(JsonNode tree) {
        if (tree instanceof ObjectNode object) {
            object.removeNulls();
        }
        tree.forEach(LastApplied::withoutNulls);
        return tree;
    }
}
