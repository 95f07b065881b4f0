// The page for trying out minds for Memory's forgetful bots.

import { button, h } from "../dom.js";
import { segmentedField } from "../form.js";
import { mindEditor } from "../mind.js";
import { go, setTitle } from "../router.js";
import { capitalized } from "../words.js";

/** @type {import("../router.js").Page} */
export async function diagramPage(signal) {
  setTitle("Memory diagram");
  const editor = mindEditor("average", signal);
  const bots = ["forgetful", "average", "sharp"];
  const start = segmentedField(
    "bot",
    "Start from",
    bots.map((bot) => [bot, capitalized(bot)]),
    "average",
  );
  start.element.addEventListener(
    "click",
    (event) => event.target instanceof HTMLInputElement && editor.load(start.read()),
  );
  // An edited mind is no longer the built-in one.
  editor.element.addEventListener("input", ({ target }) => {
    if (!(target instanceof Element && target.closest(".range"))) return;
    for (const radio of start.element.querySelectorAll("input")) radio.checked = false;
  });
  const play = () => go(`/games/memory?${editor.query()}`);
  return h(
    "div",
    "diagram",
    h("h1", {}, "How a bot forgets"),
    h(
      "p",
      "lead",
      "A forgetful Memory bot holds a value for each card, and knows the card while that value is above 1. " +
        "Seeing the card raises it, and every turn wears it down, by amounts drawn from these four ranges.",
    ),
    h(
      "section",
      "panel",
      start.element,
      editor.element,
      button("Play against this mind", play, { class: "button primary" }),
    ),
  );
}
