// The server that MCP's conformance suite expects, less the features that Sallyport refuses.
// Usage: fixture.mjs http|stdio both|modern. Over HTTP it prints its URL.
import http from "node:http";
import { setTimeout as pause } from "node:timers/promises";
import { localhostHostValidation, localhostOriginValidation, toNodeHandler } from "@modelcontextprotocol/node";
import {
  createMcpHandler,
  MissingRequiredClientCapabilityError,
  ResourceNotFoundError,
  Server,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const [transport, eras] = process.argv.slice(2);
const text = (value) => ({ type: "text", text: value });
const bytes = Buffer.from("not really a picture").toString("base64");
const image = { type: "image", mimeType: "image/png", data: bytes };
const embedded = (uri) => ({ type: "resource", resource: { uri, mimeType: "text/plain", text: "Embedded." } });
const content = (...parts) => ({ content: parts });
const user = (...parts) => ({ messages: parts.map((part) => ({ role: "user", content: part })) });
let handler;

const tools = {
  test_simple_text: () => ({ ...content(text("Simple text.")), _meta: { "example.com/kept": 1 } }),
  test_image_content: () => content(image),
  test_audio_content: () => content({ type: "audio", mimeType: "audio/wav", data: bytes }),
  test_embedded_resource: () => content(embedded("test://embedded")),
  test_multiple_content_types: () => content(text("Three kinds."), image, embedded("test://mixed")),
  test_error_handling: () => ({ ...content(text("It went wrong on purpose.")), isError: true }),
  test_streaming_elicitation: () => content(text("Nothing was asked.")),
  test_logging_tool: () => content(text("Nothing was logged.")),
  test_mirrored: ({ params }) => content(text(params.arguments.region)),
  test_missing_capability() {
    throw new MissingRequiredClientCapabilityError({ requiredCapabilities: { sampling: {} } });
  },
  async test_tool_with_progress({ params }, context) {
    for (const progress of params._meta?.progressToken === undefined ? [] : [0, 50, 100]) {
      const told = { progressToken: params._meta.progressToken, progress, total: 100 };
      await context.mcpReq.notify({ method: "notifications/progress", params: told });
      await pause(50);
    }
    return content(text("Done."));
  },
  async test_trigger_tool_change(_, __, server) {
    tools[`added_${Object.keys(tools).length}`] = tools.test_simple_text;
    await (handler ? handler.notify.toolsChanged() : server.sendToolListChanged());
    return content(text("Changed."));
  },
  async test_trigger_prompt_change(_, __, server) {
    prompts[`added_${Object.keys(prompts).length}`] = prompts.test_simple_prompt;
    await (handler ? handler.notify.promptsChanged() : server.sendPromptListChanged());
    return content(text("Changed."));
  },
};
const properties = { test_mirrored: { region: { type: "string", "x-mcp-header": "Region" } } };

const prompts = {
  test_simple_prompt: () => user(text("A simple prompt.")),
  test_prompt_with_arguments: ({ arg1, arg2 }) => user(text(`arg1='${arg1}', arg2='${arg2}'`)),
  test_prompt_with_embedded_resource: ({ resourceUri }) => user(embedded(resourceUri), text("Read it.")),
  test_prompt_with_image: () => user(image, text("Look at it.")),
};

const resources = {
  "test://static-text": { mimeType: "text/plain", text: "Static text." },
  "test://static-binary": { mimeType: "image/png", blob: bytes },
};

const described = (name) => ({ name, description: `About ${name}.` });

const methods = {
  // In two pages, so that the kernel has some to drain.
  "tools/list"({ params }) {
    const all = Object.keys(tools).map((name) => ({
      ...described(name),
      inputSchema: { type: "object", properties: properties[name] ?? {} },
    }));
    return params?.cursor === undefined ? { tools: all.slice(0, 11), nextCursor: "" } : { tools: all.slice(11) };
  },
  "tools/call": (request, context, server) => tools[request.params.name](request, context, server),
  "prompts/list": () => ({ prompts: Object.keys(prompts).map(described) }),
  "prompts/get": ({ params }) => prompts[params.name](params.arguments ?? {}),
  "resources/list": () => ({ resources: Object.keys(resources).map((uri) => ({ uri, ...described(uri) })) }),
  "resources/templates/list": () => ({
    resourceTemplates: [{ uriTemplate: "test://template/{id}/data", ...described("template") }],
  }),
  "resources/read"({ params: { uri } }) {
    const found = resources[uri] ?? (uri.startsWith("test://template/") && { mimeType: "text/plain", text: uri });
    if (!found) throw new ResourceNotFoundError(uri);
    return { contents: [{ uri, ...found }] };
  },
  "completion/complete": () => ({ completion: { values: ["paris"], hasMore: false } }),
};

function newServer() {
  const listed = { listChanged: true };
  const capabilities = { tools: listed, prompts: listed, resources: listed, completions: {} };
  const server = new Server({ name: "fixture", version: "1" }, { capabilities });
  for (const [method, answer] of Object.entries(methods)) {
    server.setRequestHandler(method, (request, context) => answer(request, context, server));
  }
  return server;
}

const options = eras === "modern" ? { legacy: "reject" } : {};
if (transport === "stdio") {
  serveStdio(newServer, options);
} else {
  handler = createMcpHandler(newServer, options);
  const guards = [localhostHostValidation(), localhostOriginValidation()];
  const serve = toNodeHandler(handler);
  const listener = http.createServer((request, response) => {
    if (guards.every((guard) => guard(request, response))) serve(request, response);
  });
  listener.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${listener.address().port}/mcp`));
}
