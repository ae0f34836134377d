import { ask, session } from "./api.js";
import { approvals } from "./approvals.js";
import { el, report } from "./dom.js";
import { call, chains, sandboxes } from "./records.js";
import { signInForm, takeFromAddress } from "./sign-in.js";
import { timeline } from "./timeline.js";

const VIEWS = { timeline, sandboxes, approvals, chains, call };
const TABS = { timeline: "Timeline", sandboxes: "Sandboxes", approvals: "Approvals", chains: "Chains" };
const REFRESH_MILLIS = 2000;
const main = document.querySelector("main");
let shown = 0;

// A view is given the page to fill, and may return a function that brings it up to date.
async function show(namespace) {
  const turn = ++shown;
  const [wanted, query] = location.hash.slice(1).split("?");
  const name = Object.hasOwn(VIEWS, wanted) ? wanted : "timeline";
  const tabs = Object.entries(TABS).map(([view, title]) =>
    el("a", { href: `#${view}`, "aria-current": view === name ? "page" : undefined }, title),
  );
  document.querySelector("nav").replaceChildren(...tabs);
  main.replaceChildren();
  report();
  const fill = (...content) => turn === shown && main.replaceChildren(...content);
  const refresh = await VIEWS[name](fill, { namespace, ...Object.fromEntries(new URLSearchParams(query)) }).catch(
    report,
  );
  while (refresh && turn === shown) {
    if (!document.hidden) await refresh().catch(report);
    await new Promise((resume) => setTimeout(resume, REFRESH_MILLIS));
  }
}

async function start() {
  await takeFromAddress();
  if (!session.token()) throw undefined;
  const { user, namespaces, allNamespaces } = await ask("identity");
  const choices = [
    allNamespaces && el("option", { value: "" }, "All namespaces"),
    ...namespaces.map((name) => el("option", {}, name)),
  ];
  const namespace = el("select", { "aria-label": "Namespace", change: () => show(namespace.value) }, choices);
  document
    .querySelector("#session")
    .append(namespace, el("span", { class: "faint" }, user), el("button", { click: session.end }, "Sign out"));
  addEventListener("hashchange", () => {
    main.focus();
    show(namespace.value);
  });
  show(namespace.value);
}

start().catch(async (error) => {
  report(error);
  main.replaceChildren(await signInForm());
});
