// A call's time, and the process's memory, at a usual size and at ten times that.
import { median, microseconds, overHttp } from "./callers.mjs";
import { FAST, kernel, mebibytes, report } from "./rivals.mjs";

const paths = (count) => Array.from({ length: count }, (_, index) => `/ws/folder/file${index}`);
const read = (caller, turn, count) => caller.call("read", { paths: paths(count), message: `${turn}` }, "Echo");

const INPUTS = {
  "arguments, 100 KB": (times) => ({
    step: (caller, turn) => caller.call("make", { turn, text: "some words ".repeat(times * 9091) }, "Echo"),
  }),
  "results, 100 KB": (times) => ({ step: (caller, turn) => caller.call("make", { turn, size: times * 1e5 }, "Echo") }),
  "paths, 50": (times) => ({ paths: true, step: (caller, turn) => read(caller, turn, times * 50) }),
  "tools, 90": (times) => ({ tools: times * 90, step: (caller) => caller.request("tools/list", {}) }),
  "rules, 100": (times) => ({ paths: true, rules: times * 100, step: (caller, turn) => read(caller, turn, 1) }),
};

async function measure({ step, tools = 0, ...options }) {
  const relay = await kernel([...FAST, `${tools}`], "Spool", options);
  const caller = await overHttp(relay.url);
  const time = median((await microseconds(400, (turn) => step(caller, turn))).slice(200));
  const memory = mebibytes(relay.pid);
  caller.close();
  await relay.stop();
  return { time, memory };
}

for (const [name, input] of Object.entries(INPUTS)) {
  const [usual, tenfold] = [await measure(input(1)), await measure(input(10))];
  report(`Time at ten times the ${name}`, tenfold.time, usual.time, "µs", "<= 10");
  report(`Memory at ten times the ${name}`, tenfold.memory, usual.memory, "MiB", "<= 10");
}
