// The board of any game, drawn from the server's description of it. It knows no rules: a press
// picks a piece, and the picks become one of the legal moves that came with the board.

import { button, fill, h, say, set } from "../dom.js";
import { expectSecondClick } from "../presses.js";
import { signed } from "../words.js";
import { areas } from "./areas.js";
import { glideTime, prepareGlide } from "./glide.js";
import { Picking } from "./picking.js";
import { typing } from "./typing.js";

/** More moves than these are no help as buttons. They are suggested as the player types. */
const mostButtons = 60;
/** The least time for which a position shows before the next, in milliseconds. */
const leastLook = glideTime + 220;

/**
 * @param {Web.Table<string>} table
 * @returns {Web.Board<Parlor.Board, string, unknown>}
 */
export function generalBoard(table) {
  const picking = new Picking();
  const { element: field, slots, draw: drawAreas } = areas(press, table.who);
  const progress = h("p", { class: "picks", role: "status" });
  const choices = h("div", { class: "offers", role: "group", "aria-label": "Legal moves" });
  const undo = button("Undo", takeBack, { class: "button small", name: "undo", "aria-keyshortcuts": "Backspace" });
  const typed = typing(table);
  const element = h("div", "general", field, choices, h("div", "foot", progress, undo, typed.element));
  /** @type {Parlor.Board | undefined} */
  let shown;
  let drawnAt = 0;
  /** @type {{move: Parlor.Move, value: number}[]} best first */
  let advised = [];
  let sending = false;

  /**
   * @param {string} id
   * @param {HTMLElement} slot
   */
  function press(id, slot) {
    // The table sends nothing for a screen that is not to act, and says why.
    if (!table.actor()) return table.act("", slot);
    if (sending || !shown?.moves.length) return;
    if (!picking.press(id)) return table.refuse(whyNot());
    table.refuse("");
    const [move, ...others] = picking.candidates;
    const settled = !others.length && move.picks.length === picking.picked.length;
    // A set of pieces waits to be confirmed, so that its last pick can be undone like the others.
    if (settled && !(move.anyOrder && move.picks.length > 1)) return play(move, slot);
    drawPicks();
    if (picking.pickable.has(id)) expectSecondClick();
    if (!picking.pickable.size && slot.matches(":focus-visible")) choices.querySelector("button")?.focus();
  }

  function whyNot() {
    if (!picking.picked.length) return "No move starts with that piece.";
    return picking.pickable.size ? "That piece does not go with your picks." : "Choose a move below, or undo a pick.";
  }

  /**
   * @param {Parlor.Move} move
   * @param {HTMLElement} control
   */
  async function play(move, control) {
    if (sending) return;
    sending = true;
    drawPieces();
    await table.act(move.text, control);
    sending = false;
    picking.clear();
    drawPicks();
  }

  function takeBack() {
    if (sending) return;
    const last = slots.get(picking.picked.at(-1) ?? "");
    picking.undo();
    expectSecondClick();
    if (!field.contains(document.activeElement)) last?.focus({ preventScroll: true });
    drawPicks();
  }

  /** Shows what is picked and what can be, with the hint's value for the best move through each piece. */
  function drawPieces() {
    const { picked, pickable, complete } = picking;
    const best = advised.find(({ move }) => picking.nextFor(move).length || complete.includes(move))?.move;
    /** @type {Map<string, number>} */
    const values = new Map();
    for (const { move, value } of advised.toReversed()) for (const id of picking.nextFor(move)) values.set(id, value);
    const digits = advised.every(({ value }) => Number.isInteger(value)) ? 0 : 2;
    for (const [id, slot] of slots) {
      const value = values.get(id);
      const worth = value !== undefined && signed(value, digits);
      const recommended = Boolean(best?.picks.includes(id));
      set(slot, {
        "data-pickable": pickable.has(id),
        "data-best": recommended,
        "data-value": worth,
        "aria-description": [recommended && "Part of the best move", worth && `Value ${worth}`].filter(Boolean).join(". ") || false,
        "aria-selected": picked.includes(id) && "true",
        "aria-disabled": slot.role !== null && !pickable.has(id) && !picked.includes(id) && "true",
      });
    }
    for (const control of choices.querySelectorAll("button")) set(control, { "data-best": control.value === best?.text });
    set(element, { "data-picking": picked.length > 0 });
  }

  function drawPicks() {
    const { picked, candidates, complete } = picking;
    const offered = complete.length > mostButtons ? [] : complete;
    const focused = choices.contains(document.activeElement);
    // Buttons that stay are kept, with the focus and any click that is under way.
    const kept = [...choices.children].map((control) => control.textContent);
    if (JSON.stringify(kept) !== JSON.stringify(offered.map((move) => move.text))) fill(choices, ...offered.map(choice));
    if (focused && !choices.contains(document.activeElement)) focusFirst();
    const lengths = new Set(candidates.map((move) => move.picks.length));
    const total = lengths.size === 1 ? ` of ${[...lengths][0]}` : "";
    say(progress, picked.length ? `${picked.length}${total} picked` : "");
    undo.hidden = !picked.length;
    drawPieces();
  }

  /** @param {Parlor.Move} move */
  function choice(move) {
    /** @type {HTMLElement} */
    const control = button(move.text, () => play(move, control), {
      class: move.picks.length ? "button gold" : "button",
      value: move.text,
    });
    return control;
  }

  function focusFirst() {
    const [pickable] = picking.pickable;
    const first = choices.querySelector("button") ?? slots.get(pickable) ?? field.querySelector("button");
    first?.focus({ preventScroll: true });
  }

  return {
    element,
    draw(board, session) {
      const glide = prepareGlide(shown, slots);
      const moves = table.replay ? [] : board.moves;
      shown = { ...board, moves };
      if (sending) picking.clear();
      picking.offer(moves);
      drawAreas(shown);
      drawPicks();
      const buttons = moves.filter((move) => !move.picks.length);
      const crowded = buttons.length > mostButtons;
      typed.draw(crowded ? buttons : [], crowded || (!moves.length && session.toAct.includes(session.you)));
      typed.element.hidden = Boolean(table.replay || session.outcome) || !session.you;
      glide(board);
      drawnAt = performance.now();
    },
    async animate() {
      const left = drawnAt + leastLook - performance.now();
      if (left > 0) await table.pause(left);
    },
    prompt: (board) => board.prompt,
    hint(options) {
      const moves = new Map(shown?.moves.map((move) => [move.text, move]));
      advised = options.flatMap(({ text = "", value }) => {
        const move = moves.get(text);
        return move ? [{ move, value }] : [];
      });
      drawPieces();
      return options.length ? `The best move is ${options[0].text}.` : "";
    },
    key(key) {
      if (!picking.picked.length || !["backspace", "escape"].includes(key)) return false;
      if (key === "escape") picking.picked.splice(1);
      takeBack();
      return true;
    },
    locateByText(text, before) {
      const picks = before.moves.find((move) => move.text === text)?.picks ?? [];
      const faces = picks.flatMap((id) => slots.get(id)?.lastElementChild ?? []);
      return faces.length ? faces : [choices.appendChild(h("span", "button", text))];
    },
  };
}
