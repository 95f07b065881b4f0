// Connect Four: a column is one button, and discs fall behind the frame.

import { h, set, times } from "../dom.js";
import { fields, numberField, readAll, textField } from "../form.js";
import { buttonGrid } from "../grid.js";
import { signed } from "../words.js";
import { lead } from "./swing.js";

/**
 * @typedef {{columns: number, rows: number, connect: number, opening: string}} Config
 * @typedef {{column: number, row: number}} Cell
 * @typedef {{rows: string[], lastMove?: Cell, winningLine: Cell[]}} View
 * @typedef {{column: number}} Action
 * @typedef {{dropped?: Cell & {seat: number}}} Event
 * @typedef {Web.Game<Config, View, Action, Event>} Game
 */

/** @type {Game} */
export default {
  key: "connectFour",
  tagline: "Drop discs, and line up four before they do.",
  art() {
    const picture = ["...1.", "..12.", ".122.", "12121"];
    const columns = times(5, (c) => h("span", "cell", ...picture.map((row) => hole(Number(row[c]) || 0))));
    return h("div", "four", h("div", { class: "grid", "--columns": 5 }, ...columns));
  },
  settings(defaults) {
    const named = {
      columns: numberField("columns", "Columns", defaults.columns),
      rows: numberField("rows", "Rows", defaults.rows),
      connect: numberField("connect", "Discs in a line", defaults.connect),
      opening: textField("opening", "Opening moves", "", { placeholder: "Such as 4453", inputmode: "numeric" }),
    };
    return { element: fields(...Object.values(named)), read: () => readAll(named) };
  },
  board,
  // Who wins matters more than how soon, so the slowest win is already far from a draw.
  swing: (moves) => ({
    title: "Who wins with best play, and how soon",
    lines: [lead(moves).map((score) => score + 15 * Math.sign(score))],
    duel: true,
  }),
  spell: (text) => `column ${text}`,
};

/** @param {number} seat 0 for an empty hole */
const hole = (seat) => h("span", "hole", h("span", { class: "disc", "data-seat": seat || false }));

/** @type {Game["board"]} */
function board(table, { columns, rows }) {
  const grid = buttonGrid({ label: "Columns", columns, count: columns, press });
  const values = times(columns, () => h("span", { class: "value", "aria-hidden": "true" }));
  const discs = grid.cells.map((cell, c) => {
    cell.append(h("span", "above", h("span", "disc ghost"), values[c]), ...times(rows, () => hole(0)));
    cell.append(h("span", { class: "legend", "aria-hidden": "true" }, `${c + 1}`));
    return [...cell.querySelectorAll("span")].filter((span) => span.matches(".hole .disc"));
  });
  const element = h("div", { class: "four", "--across": columns, "--down": rows }, grid.element);

  /** @param {number} c */
  function press(c) {
    table.act({ column: c + 1 }, grid.cells[c]);
  }

  return {
    element,
    draw(view) {
      /** @type {(cell: Cell | undefined, c: number, r: number) => boolean} */
      const isAt = (cell, c, r) => cell?.column === c + 1 && cell.row === r + 1;
      discs.forEach((column, c) => {
        const seats = view.rows.map((row) => Number(row[c]) || 0);
        column.forEach((disc, r) => {
          set(disc, { "data-seat": seats[r] || false });
          disc.classList.toggle("last", isAt(view.lastMove, c, r));
          disc.classList.toggle(
            "winning",
            view.winningLine.some((cell) => isAt(cell, c, r)),
          );
        });
        const stack = seats.filter(Boolean).reverse().map(table.name).join(", ");
        set(grid.cells[c], { "aria-label": `Column ${c + 1}: ${stack ? `from the bottom ${stack}` : "empty"}` });
      });
      set(element, { "data-seat": table.actor() || false, "data-won": view.winningLine.length > 0 });
    },
    async animate({ dropped }) {
      if (!dropped) return;
      const disc = discs[dropped.column - 1][dropped.row - 1];
      set(disc, { "data-seat": dropped.seat, "--fall": dropped.row, class: "disc falling" });
      await table.pause(380);
    },
    hint(options) {
      values.forEach((label, c) => {
        const value = options.find(({ action }) => action.column === c + 1)?.value;
        label.textContent = value === undefined ? "" : signed(value);
        set(label, {
          "data-sign": Math.sign(value ?? 0),
          "data-best": options[0]?.action.column === c + 1,
        });
        set(grid.cells[c], { "aria-description": value !== undefined && `Score ${signed(value)}` });
      });
      if (!options.length) return "";
      return `Column ${options[0].action.column} is best. Above 0 wins, the sooner the higher; below 0 loses.`;
    },
    locate: ({ column }) => grid.cells[column - 1],
    key(key) {
      if (/^[1-9]$/.test(key) && Number(key) <= columns) press(Number(key) - 1);
    },
  };
}
