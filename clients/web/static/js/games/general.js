// Any game that has no module of its own. The server describes its board, which serves as its view.

import { generalBoard } from "../board/board.js";
import { face } from "../board/pieces.js";
import { h, times } from "../dom.js";
import { labelled } from "../form.js";
import { running } from "./swing.js";

/**
 * @typedef {{game: string, value: object}} Custom the form of such a game's config and events
 * @typedef {Web.Game<Custom, Parlor.Board, string, Custom>} Game
 */

/** @type {Game} */
export default {
  key: "custom",
  described: true,
  tagline: "A game of this server’s own.",
  art: () =>
    h(
      "div",
      "sampler",
      face({ shape: "DISC", label: "", color: "seat1" }),
      face({ shape: "CARD", label: "A♠", color: "" }),
      face({ shape: "DIE", label: "5", color: "" }),
    ),
  settings,
  board: generalBoard,
  swing: (moves, _, seats) => ({
    title: "Regret so far",
    lines: times(seats, (i) => running(moves, 0, (sum, { grade }) => sum + (grade?.seat === i + 1 ? grade.regret : 0))),
    format: (sum) => sum.toFixed(1),
  }),
};

/** @type {Game["settings"]} */
function settings({ game, value }) {
  const box = h("textarea", { name: "value", rows: 5, spellcheck: "false" }, JSON.stringify(value ?? {}, null, 2));
  const parse = () => JSON.parse(box.value.trim() || "{}");
  box.addEventListener("input", () => {
    try {
      parse();
      box.setCustomValidity("");
    } catch (error) {
      box.setCustomValidity(`This is not JSON. ${error instanceof Error ? error.message : ""}`);
    }
  });
  const element = Object.keys(value ?? {}).length ? labelled("Settings, as JSON", box) : h("p", "muted", "No settings.");
  return { element, read: () => ({ game, value: parse() }) };
}
