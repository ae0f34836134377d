// Goes past each limit of the kernel's MCP door, with a well-behaved caller beside it, and prints the statuses seen.
import http from "node:http";
import net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const url = new URL(process.env.SALLYPORT_MCP_URL);
const VERSION = "2026-07-28";
const headers = {
  "Content-Type": "application/json",
  "MCP-Protocol-Version": VERSION,
  "Mcp-Method": "tools/call",
  "Mcp-Name": "probe__echo",
};
const _meta = { "io.modelcontextprotocol/protocolVersion": VERSION, "io.modelcontextprotocol/clientCapabilities": {} };
let turn = 0;

const message = (value) =>
  JSON.stringify({
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: "probe__echo", _meta, arguments: { turn: ++turn, value: 0 } },
  }).replace('"value":0', `"value":${value}`);

const unreadAnswers = [];
const post = (body, read = true) =>
  new Promise((resolve) => {
    const request = http.request(url, { method: "POST", headers, agent: false }, (answer) => {
      if (read) answer.on("close", () => resolve(answer.statusCode)).resume();
      else resolve(unreadAnswers.push(answer) && answer.statusCode);
    });
    request.setHeader("Connection", "keep-alive");
    request.on("error", (error) => resolve(error.code)).end(body);
  });

const others = [];
const distinct = (statuses) => [...new Set(statuses)].sort();
async function flood(count, body) {
  const all = Promise.all(Array.from({ length: count }, () => post(body())));
  others.push(await post(message(1)));
  return distinct(await all);
}

const large = JSON.stringify("words ".repeat(650_000));
const seen = {
  tooLarge: await flood(1, () => message(`[${large},${large}]`)),
  tooDeep: await flood(1, () => message("[".repeat(100_000))),
  batch: await flood(1, () => `[${message(1)}]`),
  manyLarge: await flood(40, () => message(large)),
  manyParts: await flood(40, () => message(`[${"{},".repeat(200_000)}0]`)),
};

const unread = [];
while (unread.length < 200 && !unread.includes(429)) unread.push(await post(message(large), false));
seen.unread = distinct(unread);
others.push(await post(message(1)));

// Small requests, one after another on a connection that reads none of their answers.
const list = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list", params: { _meta } });
const lines = Object.entries({ ...headers, Host: url.host, "Mcp-Method": "tools/list", "Content-Length": list.length });
const pipeline = net.connect(url.port, url.hostname).on("error", () => {});
const listing = `POST ${url.pathname} HTTP/1.1\r\n${lines.map((line) => line.join(": ")).join("\r\n")}\r\n\r\n${list}`;
for (let count = 0; count < 5000 && !pipeline.destroyed; count++) {
  pipeline.write(listing.repeat(4));
  await sleep(2);
}
seen.pipelineCut = pipeline.destroyed;

// More connections than it takes: silent ones, and ones that stall in the middle of a message.
const head = `POST ${url.pathname} HTTP/1.1\r\nHost: ${url.host}\r\nContent-Type: application/json\r\nContent-Length: 99\r\n\r\n{`;
for (let count = 0; count < 1200; count++) {
  await new Promise((resolve) => {
    const socket = net.connect(url.port, url.hostname, () => socket.write(count % 2 ? head : "", resolve));
    socket.on("error", resolve);
  });
}
others.push(await post(message(1)));

console.log(JSON.stringify({ ...seen, othersWentOn: distinct(others) }));
process.exit();
