// Minesweeper: a click uncovers, marks or selects, as the player chooses, and on a number it chords.

import { button, fill, h, say, set } from "../dom.js";
import { checkField, fields, numberField, readAll, segmentedField } from "../form.js";
import { addressOf, buttonGrid, indexOf } from "../grid.js";
import { scroller } from "../scroller.js";
import { capitalized, percent } from "../words.js";
import { running } from "./swing.js";

/**
 * @typedef {{mode: string, columns: number, rows: number, mines: number}} Config
 * @typedef {object} View
 * @property {string[]} rows
 * @property {"READY" | "PLAYING" | "WON" | "LOST"} state
 * @property {string} selected
 * @property {number} minesLeft
 * @property {number} suspected
 * @property {number} uncoverActions
 * @property {number} [threeBv]
 * @typedef {{cell?: string}} Target
 * @typedef {{select?: Target, uncover?: Target, chord?: Target, mark?: Target & {marker: string}}} Action
 * @typedef {{uncovered?: {cells: string[], numbers: number[]}}} Event
 * @typedef {Web.Game<Config, View, Action, Event>} Game
 */

/** @type {Record<string, string>} */
const meanings = {
  "#": "covered",
  F: "flagged",
  "?": "suspected",
  "*": "mine",
  X: "exploded mine",
  "!": "wrongly flagged",
  0: "empty",
};

/** @type {Game} */
export default {
  key: "minesweeper",
  tagline: "Read the numbers, flag the mines, clear the field.",
  art() {
    const cells = [..."01###012F#0013#0001F"].map((symbol) =>
      h("span", { class: "cell", "data-symbol": symbol }, caption(symbol)),
    );
    return h("div", "mines", h("div", { class: "grid", "--columns": 5 }, ...cells));
  },
  settings,
  board,
  swing: (moves) => ({
    title: "The chance of surviving every move so far",
    lines: [running(moves, 1, (chance, { grade }) => chance * (grade?.value ?? 1))],
    range: [0, 1],
    format: (chance) => `${percent(chance)}%`,
  }),
};

/** @param {string} symbol */
const caption = (symbol) => (/[1-8?]/.test(symbol) ? symbol : "");

/** @param {number} safe in percent */
function risk(safe) {
  if (safe === 100) return "none";
  if (safe === 0) return "certain";
  return safe >= 85 ? "low" : safe >= 65 ? "fair" : "high";
}

/** @type {Game["settings"]} */
function settings(defaults) {
  const modes = ["BEGINNER", "INTERMEDIATE", "EXPERT", "CUSTOM"];
  const mode = segmentedField(
    "mode",
    "Board",
    modes.map((name) => [name, capitalized(name)]),
    defaults.mode,
  );
  const size = {
    columns: numberField("columns", "Columns", defaults.columns),
    rows: numberField("rows", "Rows", defaults.rows),
    mines: numberField("mines", "Mines", defaults.mines),
  };
  const noGuess = checkField("noGuess", "No guessing: logic alone can finish the board", false);
  const custom = fields(...Object.values(size));
  const refresh = () => {
    custom.hidden = mode.read() !== "CUSTOM";
    noGuess.element.hidden = !custom.hidden;
  };
  refresh();
  return {
    element: h("div", { class: "stack", onchange: refresh }, mode.element, custom, noGuess.element),
    read: () => readAll({ mode, ...(custom.hidden ? { noGuess } : size) }),
  };
}

/** @type {Game["board"]} */
function board(table, { columns, rows }) {
  const grid = buttonGrid({ label: "Minefield", columns, count: columns * rows, lettered: true, press });
  const { cells } = grid;
  const tool = segmentedField(
    "tool",
    "What a click does",
    [
      ["uncover", "Uncover"],
      ["flag", "Flag"],
      ["suspect", "Suspect"],
      ["select", "Select"],
    ],
    "uncover",
  );
  const counters = h("dl", "counters");
  const selection = h("span");
  const onSelected = h(
    "div",
    "row selection",
    selection,
    button("Uncover", () => table.act({ uncover: { cell: addressOf(selected, columns) } }, cells[selected]), {
      class: "button small",
      name: "uncover",
    }),
    button("Flag", () => toggle(selected, "F"), { class: "button small", name: "flag" }),
    button("Suspect", () => toggle(selected, "?"), { class: "button small", name: "suspect" }),
  );
  const element = h(
    "div",
    { class: cells.length > 1500 ? "mines vast" : "mines", "--across": columns, "--down": rows },
    counters,
    scroller(grid.element),
    tool.element,
    onSelected,
  );
  /** @type {number[]} */
  let hinted = [];
  let selected = -1;

  /** @param {number} index */
  const symbolAt = (index) => cells[index].dataset.symbol ?? "";

  /** @param {number} index */
  function press(index) {
    const cell = addressOf(index, columns);
    if (tool.read() === "select") table.act({ select: { cell } }, cells[index]);
    else if (/[1-8]/.test(symbolAt(index))) table.act({ chord: { cell } }, cells[index]);
    else if (tool.read() === "uncover") table.act({ uncover: { cell } }, cells[index]);
    else toggle(index, tool.read() === "flag" ? "F" : "?");
  }

  /**
   * Puts a mark on a cell, or takes it off if it is there.
   * @param {number} index
   * @param {"F" | "?"} symbol
   */
  function toggle(index, symbol) {
    const marker = symbolAt(index) === symbol ? "NONE" : symbol === "F" ? "DETECTED" : "SUSPECTED";
    table.act({ mark: { cell: addressOf(index, columns), marker } }, cells[index]);
  }

  grid.on("contextmenu", (index, event) => {
    event.preventDefault();
    toggle(index, /[F?]/.test(symbolAt(index)) ? "?" : "F");
  });

  /**
   * @param {number} index
   * @param {string} symbol
   */
  function paint(index, symbol) {
    if (symbolAt(index) === symbol) return;
    set(cells[index], {
      "data-symbol": symbol,
      "aria-label": `${addressOf(index, columns)}: ${meanings[symbol] ?? symbol}`,
    });
    cells[index].textContent = caption(symbol);
  }

  return {
    element,
    queuesMoves: true,
    interruptible: true,
    draw(view, session) {
      [...view.rows.join("")].forEach((symbol, index) => paint(index, symbol));
      cells[selected]?.removeAttribute("aria-selected");
      selected = view.selected ? indexOf(view.selected, columns) : -1;
      cells[selected]?.setAttribute("aria-selected", "true");
      say(selection, `${view.selected}:`);
      tool.element.hidden = !table.actor();
      onSelected.hidden = tool.element.hidden || !view.selected;
      const numbers = {
        "Mines left": view.minesLeft,
        Suspected: view.suspected,
        Uncovers: view.uncoverActions,
        "3BV": view.threeBv,
      };
      const known = Object.entries(numbers).filter(([, n]) => n !== undefined);
      fill(counters, ...known.map(([name, n]) => h("div", {}, h("dt", {}, name), h("dd", {}, `${n}`))));
      set(element, { "data-state": session.outcome && view.state });
    },
    async animate({ uncovered }) {
      // The cells come in the order in which the opening spread, so a growing delay makes a ripple.
      uncovered?.cells.forEach((cell, i, { length }) => {
        const index = indexOf(cell, columns);
        if (length <= 500) set(cells[index], { class: "cell opening", "--delay": `${Math.sqrt(i) * 22}ms` });
        paint(index, `${uncovered.numbers[i]}`);
      });
    },
    hint(options) {
      for (const index of hinted) {
        set(cells[index], { "data-risk": false, "data-best": false, "aria-description": false });
        say(cells[index], caption(symbolAt(index)));
      }
      hinted = options.map(({ action, value }, rank) => {
        // The option for a flagged cell is to take its flag off.
        const index = indexOf((action.uncover ?? action.mark)?.cell ?? "", columns);
        const safe = percent(value);
        set(cells[index], { "data-risk": risk(safe), "data-best": rank === 0, "aria-description": `${safe}% safe` });
        if (symbolAt(index) === "#") say(cells[index], `${safe}`);
        return index;
      });
      if (!hinted.length) return "";
      const [{ action, value }] = options;
      const advice = `${action.mark ? "Take the flag off" : "Uncover"} ${addressOf(hinted[0], columns)}`;
      return `${advice}, which is ${percent(value)}% safe. Green is sure to be safe, red is a mine.`;
    },
    locate({ uncover, chord, mark }) {
      // An uncover that names no cell is of the selected one.
      const cell = (uncover ?? chord ?? mark)?.cell;
      return cells[cell ? indexOf(cell.trim().toUpperCase(), columns) : selected];
    },
    prompt: ({ state }) => (state === "READY" ? "The first cell is always safe." : "Click a number to open around it."),
    key(key) {
      const index = cells.findIndex((cell) => cell === document.activeElement);
      if (index >= 0 && (key === "f" || key === "?")) toggle(index, key === "f" ? "F" : "?");
    },
  };
}
