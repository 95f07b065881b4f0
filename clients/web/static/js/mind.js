// The editor for a forgetful Memory bot: its four ranges, and the diagram that they give.

import { drawDiagram } from "./api.js";
import { fill, h, say, sleep, times } from "./dom.js";
import { numberField, refusalNote } from "./form.js";
import { attempt } from "./http.js";
import { withApiKey } from "./pages/problems.js";
import { explain } from "./refusals.js";
import { count } from "./words.js";

/** The diagram waits so many milliseconds for the typing to finish. */
const typingPause = 200;

/** @type {[keyof Parlor.Mind, string][]} */
const operands = [
  ["add", "Seeing a card adds"],
  ["mult", "then multiplies by"],
  ["sub", "Each turn subtracts"],
  ["div", "then divides by"],
];

/**
 * @param {string | URLSearchParams} start a built-in bot, or what query() gave
 * @param {AbortSignal} signal
 */
export function mindEditor(start, signal) {
  const ranges = operands.map(([name, meaning]) => {
    const [min, max] = ["min", "max"].map((end) =>
      h("input", {
        type: "number",
        step: "any",
        required: true,
        value: typeof start === "string" ? undefined : (start.get(`${name}.${end}`) ?? ""),
        name: `${name}.${end}`,
        "aria-label": `${name} ${end}`,
      }),
    );
    const element = h("div", "range", h("span", {}, meaning, " ", h("code", {}, name)), min, "to", max);
    return { name, min, max, element };
  });
  const cards = numberField("cards", "Accuracy: cards to simulate", 10_000);
  const refusal = refusalNote();
  const chart = h("figure", "chart");
  const controls = h("div", "ranges", ...ranges.map((range) => range.element), cards.element);
  let [drawing, loading] = [new AbortController(), new AbortController()];

  const read = () =>
    Object.fromEntries(ranges.map(({ name, min, max }) => [name, { min: +min.value, max: +max.value }]));

  function draw() {
    drawing.abort();
    drawing = new AbortController();
    const current = AbortSignal.any([signal, drawing.signal]);
    const task = async () => {
      await sleep(typingPause, current);
      current.throwIfAborted();
      const diagram = await withApiKey((key) => drawDiagram({ mind: read(), cards: cards.read() }, key, current));
      say(refusal, "");
      plot(chart, diagram);
    };
    attempt(task, showRefusal);
  }

  /**
   * Fills the ranges with a built-in bot's. The accuracy is not sent, since a bad one would have the call refused.
   * @param {string} bot
   */
  function load(bot) {
    loading.abort();
    loading = new AbortController();
    const current = AbortSignal.any([signal, loading.signal]);
    const task = async () => {
      const { mind } = await withApiKey((key) => drawDiagram({ bot }, key, current));
      for (const { name, min, max } of ranges) {
        min.valueAsNumber = mind[name].min;
        max.valueAsNumber = mind[name].max;
      }
      redraw();
    };
    attempt(task, showRefusal);
  }

  /** @param {import("./http.js").Refusal} problem */
  function showRefusal(problem) {
    refuse(explain(problem, { form: controls }));
  }

  /** @param {string} reason why there is no chart for what is entered */
  function refuse(reason) {
    drawing.abort();
    fill(chart);
    say(refusal, reason);
  }

  function redraw() {
    if (!controls.querySelector(":invalid")) draw();
    else
      refuse(
        controls.querySelector(".range :invalid") ? "Each range needs two numbers." : "Give a whole number of cards.",
      );
  }

  /** The mind as a query, which carries it to another page. */
  const query = () =>
    new URLSearchParams(ranges.flatMap(({ min, max }) => [min, max].map((input) => [input.name, input.value])));

  controls.addEventListener("input", redraw);
  for (const { element } of ranges) element.addEventListener("input", () => loading.abort());
  if (typeof start === "string") load(start);
  else redraw();
  return { element: h("div", "mind", controls, h("div", {}, chart, refusal)), read, load, query };
}

/**
 * @param {HTMLElement} chart
 * @param {Parlor.Diagram} diagram
 */
function plot(chart, { neverRemembered, shares, neverForgotten }) {
  const turns = Math.max(10, shares.findLastIndex((share) => share > 0) + 1);
  const tickEvery = [1, 2, 5, 10, 25].find((step) => turns / step <= 10) ?? 50;
  const tallest = Math.max(neverRemembered, neverForgotten, ...shares);
  const top = [0.02, 0.04, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8].find((limit) => limit >= tallest) ?? 1;
  /** @param {number} share */
  const written = (share) => `${(share * 100).toFixed(1)}%`;
  /** @type {(className: string, share: number, meaning: string, tick: string) => HTMLElement} */
  const bar = (className, share, meaning, tick) =>
    h("li", { class: className, title: `${meaning}: ${written(share)}`, "--height": share / top, "data-tick": tick });
  const peak = Math.max(0, ...shares);

  fill(
    chart,
    h(
      "div",
      "plot",
      h(
        "div",
        { class: "scale", "aria-hidden": "true" },
        ...[top, top / 2, 0].map((n) => h("span", {}, `${Math.round(n * 100)}%`)),
      ),
      h(
        "ol",
        { "aria-label": "Share of cards by the turns they are remembered", class: turns > 50 ? "bars dense" : "bars" },
        bar("edge", neverRemembered, "Never remembered", "0"),
        ...times(turns, (i) =>
          bar("turn", shares[i] ?? 0, `Known for ${count(i + 1, "turn")}`, (i + 1) % tickEvery ? "" : `${i + 1}`),
        ),
        bar("edge", neverForgotten, "Never forgotten", "∞"),
      ),
    ),
    h(
      "figcaption",
      { "aria-live": "polite" },
      h("strong", {}, "Turns for which a card seen once stays known. "),
      peak > 0 && `Most often ${count(shares.indexOf(peak) + 1, "turn")}. `,
      `Never remembered: ${written(neverRemembered)}. Never forgotten: ${written(neverForgotten)}.`,
    ),
  );
}
