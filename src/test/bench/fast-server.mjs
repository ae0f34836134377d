// A stdio MCP server that does next to nothing. Its argument is how many further tools it lists.
import { createInterface } from "node:readline";

const names = ["echo", "read", "make", ...Array.from({ length: process.argv[2] ?? 0 }, (_, index) => `tool${index}`)];
const results = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "fast", version: "1" },
  }),
  "tools/list": () => ({
    tools: names.map((name) => ({
      name,
      inputSchema: { type: "object", properties: { message: { type: "string" } } },
    })),
  }),
  "tools/call": ({ arguments: { message = "", size = 0 } }) => ({
    content: [{ type: "text", text: `Echo: ${message}${"x".repeat(size)}` }],
  }),
};

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const result = results[method]?.(params);
  const reply = result ? { result } : { error: { code: -32601, message: "no such method" } };
  if (!process.stdout.writableCorked) {
    process.stdout.cork();
    setImmediate(() => process.stdout.uncork());
  }
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...reply })}\n`);
});
