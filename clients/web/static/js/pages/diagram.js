// The page for trying out minds for Memory's forgetful bots.

import { button, h } from "../dom.js";
import { segmentedField } from "../form.js";
import { mindEditor } from "../mind.js";
import { go, setQuery, setTitle } from "../router.js";
import { capitalized } from "../words.js";

/** @type {import("../router.js").Page} */
export async function diagramPage(signal) {
  setTitle("Memory diagram");
  const address = new URLSearchParams(location.search);
  const bots = ["forgetful", "average", "sharp"];
  const chosen = address.has("add.min") ? "" : (bots.find((bot) => bot === address.get("bot")) ?? "average");
  const editor = mindEditor(chosen || address, signal);
  const start = segmentedField(
    "bot",
    "Start from",
    bots.map((bot) => [bot, capitalized(bot)]),
    chosen,
  );
  start.element.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLInputElement)) return;
    editor.load(start.read());
    setQuery(new URLSearchParams({ bot: start.read() }));
  });
  // An edited mind is no longer the built-in one.
  editor.element.addEventListener("input", ({ target }) => {
    if (!(target instanceof Element && target.closest(".range"))) return;
    for (const radio of start.element.querySelectorAll("input")) radio.checked = false;
    setQuery(editor.query());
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
