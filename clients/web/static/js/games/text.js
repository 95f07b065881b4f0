// Any game that has no board here. The server words the position and reads the moves.

import { button, fill, h, say, set, times } from "../dom.js";
import { form, labelled } from "../form.js";
import { attempt } from "../http.js";
import { explain } from "../refusals.js";
import { running } from "./swing.js";

/**
 * @typedef {{game: string, value: object}} Custom the form of such a game's config, views and events
 * @typedef {Web.Game<Custom, Custom, Custom | string, Custom>} Game
 */

/** How many steps the story goes back. */
const recentSteps = 40;
/** More moves than these are no help as buttons. They can still be typed. */
const mostButtons = 100;

/** @type {Game} */
export default {
  key: "custom",
  tagline: "A game of this server’s own, played in plain text.",
  // Nothing tells whether it has secrets, and only the seat to act is told its moves.
  secret: true,
  art: () => h("pre", "prompt", "> _"),
  settings,
  board: (table) => (table.replay ? pastBoard(table) : board(table)),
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

const positionElement = () => h("pre", { class: "position", role: "group", "aria-label": "Board", tabindex: 0 });

/** What a board must have, and text does without. */
const still = { animate: async () => {}, hint: () => "" };

/**
 * @param {Web.Table<string>} table
 * @returns {ReturnType<Game["board"]>}
 */
function board(table) {
  const position = positionElement();
  const choices = h("div", { class: "row", role: "group", "aria-label": "Legal moves" });
  const typed = h("input", { name: "move", required: true, autocomplete: "off", autocapitalize: "off" });
  const send = h("button", "button gold", "Play");
  const typing = form("row", () => play(typed.value, send), labelled("Type a move", typed), send);
  const [syntax, rules, story] = [h("p", "syntax"), h("p"), h("ol")];
  const element = h(
    "div",
    "by-text",
    position,
    choices,
    typing,
    syntax,
    h("div", { class: "story", role: "log", "aria-label": "Story", tabindex: 0 }, story),
    h("details", {}, h("summary", {}, "Rules in full"), rules),
  );
  /** The version that the table has reached, and the one whose text is on the screen. */
  let [reached, written] = [0, 0];
  let sent = "";
  /** @type {string | undefined} the best move, while a hint shows */
  let advised;

  /**
   * The text comes after its step. Until it does, the player has not seen the position.
   * @param {string} move
   * @param {HTMLElement} control
   */
  async function play(move, control) {
    if (written !== reached) return;
    sent = move;
    await table.act(move, control);
  }

  async function fetchText() {
    const after = Math.max(written, reached - recentSteps);
    const text = await table.text(after);
    if (text.version <= written) return;
    // Answers may overlap, and the story has a line for each step.
    story.append(...text.story.slice(Math.max(0, written - after)).map((line) => h("li", {}, line)));
    while (story.children.length > recentSteps) story.firstChild?.remove();
    written = text.version;
    say(position, text.board);
    say(rules, text.rules);
    say(syntax, text.syntax);
    const focused = choices.contains(document.activeElement);
    fill(choices, ...(text.moves.length > mostButtons ? [] : text.moves.map(choice)));
    if (focused) (choices.querySelector("button") ?? position).focus({ preventScroll: true });
    refresh();
  }

  /** @param {string} move */
  function choice(move) {
    /** @type {HTMLElement} */
    const control = button(move, () => play(move, control), { value: move });
    return control;
  }

  function refresh() {
    set(element, { "data-stale": written !== reached });
    for (const control of choices.querySelectorAll("button")) control.classList.toggle("best", control.value === advised);
  }

  return {
    ...still,
    element,
    draw(_, session) {
      // A move that was typed for the last position is not offered for this one.
      if (typed.value === sent) typed.value = "";
      [reached, sent] = [session.version, ""];
      typing.hidden = syntax.hidden = Boolean(session.outcome) || !session.you;
      refresh();
      attempt(fetchText, (refusal) => table.refuse(explain(refusal)));
    },
    hint(options) {
      advised = options[0]?.text;
      refresh();
      return advised ? `The best move is ${advised}.` : "";
    },
  };
}

/**
 * The server words only a session's newest position, so an earlier one shows as its view's JSON.
 * @param {Web.Table<string>} table
 * @returns {ReturnType<Game["board"]>}
 */
function pastBoard(table) {
  const position = positionElement();
  /** @type {string[]} a line for each step */
  const story = [];
  let last = "";
  return {
    ...still,
    element: h("div", "by-text", position),
    async load() {
      for (let more = true; more; ) {
        const text = await table.text(story.length);
        story.push(...text.story);
        [last, more] = [text.board, text.more];
      }
    },
    draw({ value }, session) {
      const fields = Object.entries(value ?? {}).map(([name, field]) => `${name}: ${JSON.stringify(field)}`);
      const final = session.outcome && last;
      position.classList.toggle("raw", !final);
      say(position, final || fields.join("\n"));
    },
  };
}
