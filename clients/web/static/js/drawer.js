// The drawer that shows each API call as a curl command.

import { button, copyButton, fill, h, set } from "./dom.js";
import { icon } from "./icons.js";
import { urlOf } from "./paths.js";

/** @import { Call } from "./http.js" */

const mostCalls = 60;
/** A guest's token plays all their games for a year, so it is never shown. A seat's own token has no dots. */
const playerToken = /(Bearer |"token":")[\w-]+\.[\w.-]+/g;

export function callsDrawer() {
  /** @type {WeakMap<Call, HTMLElement>} */
  const outcomes = new WeakMap();
  const calls = h("ol", "calls");
  const closer = button(icon("close"), () => toggle(false), { class: "button quiet square", "aria-label": "Close" });
  const element = h(
    "aside",
    { class: "drawer", id: "calls", hidden: true, "aria-labelledby": "calls-title" },
    h("header", {}, h("h2", { id: "calls-title" }, "API calls"), closer),
    h("p", "muted", "All that this page asks of the server, newest first. A command with a seat's token plays as you."),
    calls,
  );
  const opener = button([icon("code"), h("span", {}, "API calls")], () => toggle(element.hidden), {
    class: "button quiet opener",
    "aria-controls": "calls",
    "aria-expanded": "false",
  });

  /** @param {boolean} open */
  function toggle(open) {
    element.hidden = !open;
    set(opener, { "aria-expanded": String(open) });
    (open ? closer : opener).focus();
  }

  document.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || element.hidden || document.querySelector("dialog")) return;
    event.preventDefault();
    toggle(false);
  });

  /** @param {Call} call */
  function add(call) {
    const command = h("pre", {}, curl(call));
    const outcome = h("span", "outcome");
    const route = call.path.replace(/\?.*/, "").replace(/(sessions\/)[^/:]+/, "$1{id}");
    // The lobby asks the same again and again; once in the list is enough.
    for (const old of calls.children) if (old.lastChild?.textContent === command.textContent) old.remove();
    const title = call.message ? `WebSocket ${call.body ? "act" : "start"}` : `${call.method} ${route}`;
    const heading = h("div", "row", h("code", {}, title), outcome, copyButton("Copy", command));
    calls.prepend(h("li", {}, heading, ...(call.message ? onSocket(call.message, route) : []), command));
    calls.children[mostCalls]?.remove();
    outcomes.set(call, outcome);
    return outcome;
  }

  /** @param {Call} call */
  function show(call) {
    const outcome = outcomes.get(call) ?? add(call);
    outcome.textContent = call.outcome || "…";
    outcome.classList.toggle("bad", Boolean(call.failed));
  }

  return { element, opener, show, clear: () => fill(calls) };
}

/**
 * @param {object} message
 * @param {string} route of the REST call that does the same
 */
const onSocket = (message, route) => [
  h("p", "muted", `Sent on ${route.replace(/:\w+$/, ":play")}`),
  h("pre", {}, JSON.stringify(message).replace(playerToken, (_, lead) => `${lead}$PARLOR_TOKEN`)),
  h("p", "muted", "The same over REST"),
];

/** @param {Call} call */
function curl({ path, headers, body }) {
  const lines = [`curl ${path.includes(":watch") ? "-N " : ""}${quoted(urlOf(path))}`];
  for (const [name, value] of Object.entries(headers)) {
    // The key is the operator's secret, and this drawer is made to be shown to others.
    lines.push(name === "x-api-key" ? '-H "x-api-key: $PARLOR_API_KEY"' : `-H ${quoted(`${name}: ${value}`)}`);
  }
  if (body) lines.push(`-d ${quoted(JSON.stringify(body))}`);
  return lines.join(" \\\n  ").replace(playerToken, (_, lead) => `${lead}'"$PARLOR_TOKEN"'`);
}

/** @param {string} text made one word for a POSIX shell */
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
