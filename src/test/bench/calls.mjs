// Latency and throughput of `sallyport run`, beside mcp-proxy.
import { callsASecond, latencies, median, overHttp, overStdio } from "./callers.mjs";
import { EVERYTHING, FAST, kernel, peer, report } from "./rivals.mjs";

async function latency() {
  const relays = [await peer(EVERYTHING), await kernel(EVERYTHING, "Spool"), await kernel(EVERYTHING, "Collector")];
  const callers = [await overStdio(EVERYTHING), ...(await Promise.all(relays.map((relay) => overHttp(relay.url))))];
  const [direct, ofPeer, spooled, stored] = await latencies(callers);
  report("Added latency, Spool", spooled - direct, ofPeer - direct, "µs", "<= 0.25");
  report("Added latency, Collector", stored - direct, ofPeer - direct, "µs", "<= 0.5");
  for (const caller of callers) caller.close();
  for (const relay of relays) await relay.stop();
}

// With Collector durability the store keeps up by force, so no work is left over for after the clock has stopped.
async function throughput() {
  const [ours, theirs] = [await kernel(FAST, "Collector"), await peer(FAST)];
  const rates = [[], []];
  for (let round = 0; round < 6; round++) {
    rates[0].push(await callsASecond(ours.url, 20_000));
    rates[1].push(await callsASecond(theirs.url, 5000));
  }
  report("Calls a second, 64 callers", median(rates[0].slice(1)), median(rates[1].slice(1)), "/s", ">= 4");
  await ours.stop();
  await theirs.stop();
}

await latency();
await throughput();
