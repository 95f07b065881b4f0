// One seat's board in Battleship.

import { fill, h, say, set } from "../../dom.js";
import { addressOf, buttonGrid, indexOf } from "../../grid.js";
import { scroller } from "../../scroller.js";
import { percent } from "../../words.js";

/** @import { Config, Waters } from "../battleship.js" */

/** @type {Record<string, string>} */
const meanings = { ".": "not fired at", S: "ship", o: "miss", x: "hit" };

/** @param {string} name */
export const spoken = (name) => name.replaceAll("_", " ");

/**
 * A ship, lying over the cells of a grid from the given grid lines.
 * @param {number} column
 * @param {number} row
 * @param {number} length
 * @param {boolean} vertical
 */
export function hull(column, row, length, vertical) {
  const area = `${row} / ${column} / span ${vertical ? length : 1} / span ${vertical ? 1 : length}`;
  return h("span", { class: vertical ? "hull vertical" : "hull", "--area": area, "aria-hidden": "true" });
}

/**
 * One seat's board, with the list of its ships.
 * @param {Config} config
 * @param {(index: number) => void} press
 */
export function waters({ columns, rows, fleet }, press) {
  const grid = buttonGrid({ label: "", columns, count: columns * rows, lettered: true, press });
  const { cells } = grid;
  const heading = h("h2");
  const hulls = h("div", "hulls");
  const ghost = h("div", "hulls ghost");
  const roster = h("ul", "roster");
  grid.element.append(hulls, ghost);
  /** @type {(index: number, length: number, vertical: boolean) => HTMLElement} beside the letters and numbers */
  const hullAt = (index, length, vertical) =>
    hull((index % columns) + 2, Math.floor(index / columns) + 2, length, vertical);

  return {
    element: h("section", "waters", heading, scroller(grid.element), roster),
    cells,
    on: grid.on,
    /**
     * @param {Waters} view
     * @param {string} title
     */
    draw(view, title) {
      say(heading, title);
      set(grid.element, { "aria-label": title });
      [...view.rows.join("")].forEach((symbol, i) => {
        const address = addressOf(i, columns);
        set(cells[i], {
          "data-symbol": symbol,
          "data-last": address === view.lastShot,
          "aria-label": `${address}: ${meanings[symbol]}`,
        });
      });
      fill(
        hulls,
        ...view.ships.map(({ name, cell, length, vertical }) => {
          const ship = hullAt(indexOf(cell, columns), length, vertical);
          ship.classList.toggle("sunk", view.sunk.includes(name));
          return ship;
        }),
      );
      fill(
        roster,
        ...fleet.map(({ name, length }) => {
          const sunk = view.sunk.includes(name);
          return h(
            "li",
            { class: sunk && "sunk" },
            spoken(name),
            h("small", {}, `${length}`),
            sunk && h("span", "unseen", "sunk"),
          );
        }),
      );
    },
    /**
     * @param {number} index
     * @param {boolean} hit
     */
    strike: (index, hit) => set(cells[index], { "data-symbol": hit ? "x" : "o", class: "cell struck" }),
    /** @param {{cell: string, value: number}[]} shots best first */
    heat(shots) {
      const chances = new Map(shots.map(({ cell, value }) => [indexOf(cell, columns), value]));
      const most = Math.max(1e-9, ...chances.values());
      cells.forEach((cell, i) => {
        const chance = chances.get(i);
        set(cell, {
          "--heat": chance && (chance / most) ** 2,
          "data-best": addressOf(i, columns) === shots[0]?.cell,
          "aria-description": chance !== undefined && `${percent(chance)}% to hit`,
        });
      });
    },
    /** @param {{index: number, length: number, vertical: boolean, fits: boolean}} [ship] none to clear it */
    preview(ship) {
      fill(ghost, ship && hullAt(ship.index, ship.length, ship.vertical));
      ghost.classList.toggle("misfit", ship?.fits === false);
    },
  };
}
