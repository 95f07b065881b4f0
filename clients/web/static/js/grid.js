// A grid of buttons that is one stop for Tab, and is walked with the arrow keys.

import { h, times } from "./dom.js";

/**
 * @param {object} grid
 * @param {string} grid.label
 * @param {number} grid.columns
 * @param {number} grid.count how many cells there are; the last row may be short
 * @param {boolean} [grid.lettered] writes letters over the columns and numbers beside the rows
 * @param {(index: number) => void} grid.press
 */
export function buttonGrid({ label, columns, count, lettered, press }) {
  const cells = times(count, (i) =>
    h("button", { type: "button", class: "cell", role: "gridcell", tabindex: i && -1 }),
  );
  const indexes = new Map(cells.map((cell, index) => [/** @type {EventTarget} */ (cell), index]));
  /** @param {string} text */
  const legend = (text) => h("span", { class: "legend", "aria-hidden": "true" }, text);
  const rows = times(Math.ceil(count / columns), (row) =>
    h("div", { role: "row" }, lettered && legend(`${row + 1}`), ...cells.slice(row * columns, (row + 1) * columns)),
  );
  const element = h(
    "div",
    {
      class: lettered ? "grid lettered" : "grid",
      role: "grid",
      "aria-label": label,
      "--columns": columns,
      "--rows": rows.length,
    },
    ...(lettered ? [legend(""), ...times(columns, (column) => legend(letters(column)))] : []),
    ...rows,
  );
  let current = 0;

  /**
   * Listens for an event on any cell.
   * @template {keyof HTMLElementEventMap} Type
   * @param {Type} type
   * @param {(index: number, event: HTMLElementEventMap[Type]) => void} listener
   */
  function on(type, listener) {
    element.addEventListener(type, (event) => {
      const cell = event.target instanceof Element && event.target.closest(".cell");
      const index = cell ? indexes.get(cell) : undefined;
      if (index !== undefined) listener(index, event);
    });
  }

  on("click", press);
  on("focusin", (index) => {
    cells[current].tabIndex = -1;
    cells[(current = index)].tabIndex = 0;
  });
  on("keydown", (index, event) => {
    const start = index - (index % columns);
    const end = Math.min(start + columns, count) - 1;
    const next = {
      ArrowLeft: Math.max(start, index - 1),
      ArrowRight: Math.min(end, index + 1),
      ArrowUp: index - columns,
      ArrowDown: index + columns,
      Home: start,
      End: end,
    }[event.key];
    if (next === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    cells[next]?.focus();
  });

  return { element, cells, on };
}

/**
 * The address of a cell, such as "B7".
 * @param {number} index
 * @param {number} columns
 */
export const addressOf = (index, columns) => letters(index % columns) + (Math.floor(index / columns) + 1);

/**
 * @param {string} address as the server writes it
 * @param {number} columns
 */
export function indexOf(address, columns) {
  const column = [...address.replace(/\d+/, "")].reduce((n, letter) => n * 26 + parseInt(letter, 36) - 9, 0);
  return (Number(address.replace(/\D+/, "")) - 1) * columns + column - 1;
}

/** @type {(column: number) => string} */
const letters = (column) =>
  (column >= 26 ? letters(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26));
