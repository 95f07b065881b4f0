// The Hints button, and the hint for the position on the board.

import { getHint } from "../api.js";
import { button, h, say, set } from "../dom.js";
import { attempt } from "../http.js";
import { icon } from "../icons.js";
import { keptFor, update } from "../storage.js";

/** @typedef {{access: import("../api.js").Access, version: number}} Position */

/**
 * @param {string} id the session's
 * @param {(options: Parlor.Hint["options"]) => string} mark shows options on the board, and words the advice
 * @param {(refusal: import("../http.js").Refusal) => void} refused
 */
export function hints(id, mark, refused) {
  let on = Boolean(keptFor(id).hints);
  /** @type {Position | undefined} */
  let position;
  /** @type {Parlor.Hint | undefined} */
  let hint;
  const advice = h("p", { class: "advice", role: "status" });
  const toggle = button([icon("hint"), "Hints"], flip, { class: "button hints", "aria-pressed": String(on) });

  function flip() {
    on = !on;
    update(id, { hints: on });
    set(toggle, { "aria-pressed": String(on) });
    show(position);
  }

  function redraw() {
    const words = mark(hint?.options ?? []);
    say(advice, words && !hint?.exact ? `${words} This is an estimate.` : words);
  }

  /** @param {Position} [next] none while this screen has no move to make */
  function show(next) {
    position = next;
    hint = undefined;
    redraw();
    if (!on || !next) return;
    const wanted = () => on && position === next;
    const ask = async () => {
      const answer = await getHint(next.access);
      if (!wanted() || answer.version !== next.version) return;
      hint = answer;
      redraw();
    };
    // These two mean only that the game has moved on, which the board is about to show.
    attempt(ask, (refusal) => wanted() && !["NOT_YOUR_TURN", "GAME_OVER"].includes(refusal.reason) && refused(refusal));
  }

  return { toggle, advice, show, redraw };
}
