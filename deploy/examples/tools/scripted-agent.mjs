#!/usr/bin/env node
// Stands in for a model: makes the tool calls in its arguments, each written as TOOL {JSON}, and prints the answers.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const STAY = "--stay-in-pod";
const steps = process.argv.slice(2).filter((argument) => argument !== STAY);

const client = new Client({ name: "scripted-agent", version: "1" });
await client.connect(new StreamableHTTPClientTransport(new URL(process.env.SALLYPORT_MCP_URL)));
await client.listTools();

for (const step of steps) {
  const [, name, json] = step.match(/^(\S+)\s*(.*)$/s);
  const answer = await client.callTool({ name, arguments: JSON.parse(json || "{}") }).then(
    (result) => result.content.map((part) => part.text).join(" "),
    (error) => error.message,
  );
  console.log(`agent: ${name} -> ${JSON.stringify(answer)}`);
}
await client.close();

if (process.argv.includes(STAY) && process.env.KUBERNETES_SERVICE_HOST) {
  console.log("agent: done; staying until the sandbox is deleted");
  process.on("SIGTERM", () => process.exit(0));
  setInterval(() => {}, 60_000);
}
