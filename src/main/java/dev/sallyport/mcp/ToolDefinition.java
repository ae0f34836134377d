package dev.sallyport.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.Json;
import java.util.List;
import java.util.regex.Pattern;

/** A tool as its server lists it, with only the members that may reach an agent. */
public record ToolDefinition(String name, ObjectNode inputSchema, ObjectNode listed) {
    private static final Pattern NAME = Pattern.compile("[-\\w./]{1,128}");
    private static final List<String> MEMBERS =
            List.of("name", "title", "description", "inputSchema", "outputSchema", "annotations");

    static ToolDefinition of(JsonNode tool) throws InvalidInputException {
        if (!(tool instanceof ObjectNode members)
                || !members.path("name").isTextual()
                || !NAME.matcher(members.get("name").asText()).matches()) {
            throw new InvalidInputException("name", "must be 1 to 128 letters, digits or -_./");
        }
        if ("required".equals(members.path("execution").path("taskSupport").textValue())) {
            throw new InvalidInputException("execution.taskSupport", "is 'required', and tasks are not relayed");
        }
        return new ToolDefinition(
                members.get("name").asText(),
                RpcMessage.object(members, "inputSchema"),
                members.deepCopy().retain(MEMBERS));
    }

    public ObjectNode listedAs(String exposedName) {
        return listed.deepCopy().put("name", exposedName);
    }

    public String digest() {
        return Json.digest(listed);
    }
}
