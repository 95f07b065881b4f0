// Battleship: place a fleet on one board, then fire at the other.

import { button, fill, h } from "../dom.js";
import { checkField, fields, numberField, readAll, selectField, textField } from "../form.js";
import { addressOf, indexOf } from "../grid.js";
import { icon } from "../icons.js";
import { count, percent } from "../words.js";
import { dock } from "./battleship/dock.js";
import { hull, waters } from "./battleship/waters.js";
import { running } from "./swing.js";

/**
 * @typedef {{name: string, length: number}} Ship
 * @typedef {{name: string, cell: string, vertical: boolean}} Placement
 * @typedef {{columns: number, rows: number, fleet: Ship[], turns: string, announceSunk: boolean}} Config
 * @typedef {object} Waters
 * @property {string[]} rows
 * @property {string[]} sunk
 * @property {(Ship & Placement)[]} ships
 * @property {Ship[]} unplaced
 * @property {boolean} ready
 * @property {number} hits
 * @property {string} lastShot
 * @typedef {{phase: "PLACING" | "FIRING" | "OVER", boards: Waters[]}} View
 * @typedef {{place?: {ships: Placement[]}, autoPlace?: {}, fire?: {cell: string}}} Action
 * @typedef {object} Event
 * @property {{seat: number, cell: string, hit: boolean}} [fired]
 * @typedef {Web.Game<Config, View, Action, Event>} Game
 */

/** @type {Game} */
export default {
  key: "battleship",
  tagline: "Hide your fleet, and sink theirs first.",
  secret: true,
  art() {
    const cells = [..."..o...xx....o...o..."].map((symbol) => h("span", { class: "cell", "data-symbol": symbol }));
    const ships = [hull(1, 2, 3, false), hull(5, 2, 3, true)];
    return h("div", "waters", h("div", { class: "grid", "--columns": 5 }, ...cells, ...ships));
  },
  settings,
  board,
  swing(moves) {
    /** @type {(lead: number, event: Event) => number} */
    const afterEvent = (lead, { fired }) => lead + (!fired?.hit ? 0 : fired.seat === 1 ? 1 : -1);
    const line = running(moves, 0, (lead, { events }) => events.reduce(afterEvent, lead));
    return { title: "The lead in hits", lines: [line], duel: true };
  },
};

/** @type {Game["settings"]} */
function settings(defaults) {
  const named = {
    columns: numberField("columns", "Columns", defaults.columns),
    rows: numberField("rows", "Rows", defaults.rows),
    turns: selectField(
      "turns",
      "After a hit",
      [
        ["AGAIN_ON_HIT", "Fire again"],
        ["ALTERNATE", "Take turns"],
      ],
      defaults.turns,
    ),
  };
  const announceSunk = checkField("announceSunk", "Say which ship was sunk", defaults.announceSunk);
  /** @type {Set<Record<string, import("../form.js").Field<unknown>>>} */
  const fleet = new Set();
  const list = h("div", "fleet-rows");

  /** @param {Ship} ship */
  function addShip({ name, length }) {
    const ship = { name: textField("ship", "Ship", name), length: numberField("length", "Length", length) };
    const remove = () => {
      // An empty fleet would ask the server for the classic one.
      if (fleet.size > 1 && fleet.delete(ship)) row.remove();
    };
    const row = h(
      "div",
      "row",
      ship.name.element,
      ship.length.element,
      button(icon("close"), remove, { class: "button quiet square", "aria-label": "Remove this ship" }),
    );
    fleet.add(ship);
    list.append(row);
  }

  defaults.fleet.forEach(addShip);
  const add = button([icon("plus"), "Add a ship"], () => addShip({ name: `ship ${fleet.size + 1}`, length: 3 }), {
    class: "button small",
  });
  return {
    element: h("div", "stack", fields(...Object.values(named)), announceSunk.element, list, add),
    read: () => ({ ...readAll({ ...named, announceSunk }), fleet: [...fleet].map(readAll) }),
  };
}

/** @type {Game["board"]} */
function board(table, config) {
  const { columns } = config;
  const sides = [1, 2].map((seat) => waters(config, (index) => press(seat, index)));
  const element = h("div", { class: "battleship", "--across": columns, "--down": config.rows });
  /** @type {ReturnType<typeof dock> | undefined} */
  let placing;
  let you = 0;

  /**
   * @param {number} seat whose waters were pressed
   * @param {number} index
   */
  function press(seat, index) {
    if (seat === you) placing?.press(index);
    else table.act({ fire: { cell: addressOf(index, columns) } }, sides[seat - 1].cells[index]);
  }

  function showBattle() {
    const focused = placing && element.querySelector("[name=battle]:focus");
    placing = undefined;
    sides.forEach((side) => side.preview());
    // The board to fire at comes first, which on a phone is on top.
    const [first, second] = you === 1 ? [sides[1], sides[0]] : sides;
    if (element.firstChild !== first.element) fill(element, first.element, second.element);
    element.classList.toggle("seated", you > 0);
    if (focused) first.cells[0].focus({ preventScroll: true });
  }

  return {
    element,
    draw(view, session) {
      you = session.you;
      const own = view.boards[you - 1];
      sides.forEach((side, i) => {
        const owner = i + 1 === you && !table.replay ? "Your" : `${table.name(i + 1)}’s`;
        const title = `${owner} ${you && i + 1 !== you ? "waters" : "fleet"}`;
        side.draw(view.boards[i], view.phase === "PLACING" && view.boards[i].ready ? `${title}: ready` : title);
        side.element.classList.toggle("target", view.phase === "FIRING" && i + 1 !== you && table.actor() > 0);
      });
      const docked = view.phase === "PLACING" && own?.ready === false && !table.replay;
      if (docked) placing ??= dock(table, config, sides[you - 1], showBattle);
      if (placing && (docked || (placing.isInTheWay() && !session.outcome))) {
        placing.draw(own);
        if (element.firstChild !== placing.element) fill(element, placing.element);
      } else {
        showBattle();
      }
    },
    async animate({ fired }) {
      if (!fired) return;
      sides[2 - fired.seat].strike(indexOf(fired.cell, columns), fired.hit);
      await table.pause(fired.seat === you ? 200 : 450);
    },
    hint(options) {
      const shots = options.flatMap(({ action: { fire }, value }) => (fire ? { cell: fire.cell, value } : []));
      sides[2 - you]?.heat(shots);
      if (!shots.length) return options.length ? "A fleet placed at random is as hard to find as any." : "";
      return `Fire at ${shots[0].cell}: a hit is ${percent(shots[0].value)}% likely. Brighter cells are likelier.`;
    },
    locate: ({ fire }, seat) => fire && sides[2 - seat].cells[indexOf(fire.cell.trim().toUpperCase(), columns)],
    score: (view, seat) => count(view.boards[seat - 1].hits, "hit"),
    prompt: ({ phase }) => (phase === "PLACING" ? "Place your fleet." : "Pick a cell to fire at."),
    key(key) {
      if (key === "r") placing?.rotate();
    },
  };
}
