// Battleship: place a fleet on one board, then fire at the other.

import { button, fill, h, say, set, times } from "../dom.js";
import { checkField, fields, numberField, readAll, selectField, textField } from "../form.js";
import { addressOf, buttonGrid, indexOf } from "../grid.js";
import { icon } from "../icons.js";
import { count, percent } from "../words.js";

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
 * @property {{seat: number, ready: boolean}} [placed]
 * @property {{seat: number, cell: string, hit: boolean}} [fired]
 * @property {{seat: number, name: string}} [sank]
 * @typedef {Web.Game<Config, View, Action, Event>} Game
 */

/** @type {Record<string, string>} */
const meanings = { ".": "not fired at", S: "ship", o: "miss", x: "hit" };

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
};

/** @param {string} name */
const spoken = (name) => name.replaceAll("_", " ");

/**
 * A ship, lying over the cells of a grid from the given grid lines.
 * @param {number} column
 * @param {number} row
 * @param {number} length
 * @param {boolean} vertical
 */
function hull(column, row, length, vertical) {
  const area = `${row} / ${column} / span ${vertical ? length : 1} / span ${vertical ? 1 : length}`;
  return h("span", { class: vertical ? "hull vertical" : "hull", "--area": area, "aria-hidden": "true" });
}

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
    else table.act({ fire: { cell: addressOf(index, columns) } });
  }

  return {
    element,
    draw(view, session) {
      you = session.you;
      const own = view.boards[you - 1];
      sides.forEach((side, i) => {
        const title = i + 1 === you ? "Your fleet" : `${table.name(i + 1)}’s ${you ? "waters" : "fleet"}`;
        side.draw(view.boards[i], view.phase === "PLACING" && view.boards[i].ready ? `${title}: ready` : title);
        side.element.classList.toggle("target", view.phase === "FIRING" && i + 1 !== you && table.actor() > 0);
      });
      const docked = view.phase === "PLACING" && own?.ready === false;
      if (docked) placing ??= dock(table, config, sides[you - 1]);
      placing?.draw({ ...own, unplaced: docked ? own.unplaced : [] });
      // The board to fire at comes first, which on a phone is on top.
      const [first, second] = you === 1 ? [sides[1], sides[0]] : sides;
      const parts = docked && placing ? [sides[you - 1].element, placing.element] : [first.element, second.element];
      if (parts.some((part, i) => element.children[i] !== part)) fill(element, ...parts);
    },
    async animate({ fired }) {
      if (!fired) return;
      sides[2 - fired.seat].strike(indexOf(fired.cell, columns), fired.hit);
      await table.pause(fired.seat === you ? 200 : 450);
    },
    describe({ placed, fired, sank }) {
      if (placed?.ready) return `${table.name(placed.seat)} has placed the fleet.`;
      if (fired) return `${table.name(fired.seat)} fires at ${fired.cell}: ${fired.hit ? "hit!" : "miss."}`;
      return sank ? `${table.name(sank.seat)} sinks the ${spoken(sank.name)}.` : "";
    },
    hint(options) {
      const shots = options.flatMap(({ action: { fire }, value }) => (fire ? { cell: fire.cell, value } : []));
      sides[2 - you]?.heat(shots);
      if (!shots.length) return options.length ? "A fleet placed at random is as hard to find as any." : "";
      return `Fire at ${shots[0].cell}: a hit is ${percent(shots[0].value)}% likely. Brighter cells are likelier.`;
    },
    score: (view, seat) => count(view.boards[seat - 1].hits, "hit"),
    prompt: ({ phase }) => (phase === "PLACING" ? "Place your fleet." : "Pick a cell to fire at."),
    key(key) {
      if (key === "r") placing?.rotate();
    },
  };
}

/**
 * One seat's board, with the list of its ships.
 * @param {Config} config
 * @param {(index: number) => void} press
 */
function waters({ columns, rows, fleet }, press) {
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
    element: h("section", "waters", heading, h("div", "scroller", grid.element), roster),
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

/**
 * The ships still to place, and the preview of the next one.
 * @param {Web.Table<Action>} table
 * @param {Config} config
 * @param {ReturnType<typeof waters>} side
 */
function dock(table, { columns, rows }, side) {
  const list = h("div", { class: "ships", role: "group", "aria-label": "Ships to place" });
  const note = h("p", { role: "status" });
  const direction = h("span");
  /** @type {Waters} */
  let own;
  /** @type {Ship | undefined} */
  let ship;
  let vertical = false;
  let pointed = -1;
  /** A finger cannot hover, so its first tap on a cell only shows the preview. */
  let firstTap = false;

  function preview() {
    say(direction, vertical ? "Vertical" : "Horizontal");
    if (!ship || pointed < 0) return side.preview();
    const [column, row] = [pointed % columns, Math.floor(pointed / columns)];
    const length = Math.min(ship.length, vertical ? rows - row : columns - column);
    const under = times(length, (i) => (vertical ? own.rows[row + i][column] : own.rows[row][column + i]));
    const fits = length === ship.length && !under.includes("S");
    side.preview({ index: pointed, length, vertical, fits });
    say(
      note,
      `The ${spoken(ship.name)} ${fits ? "fits" : "does not fit"} at ${addressOf(pointed, columns)}.${fits && firstTap ? " Tap again to place it." : ""}`,
    );
  }

  /** @param {number} index */
  function point(index) {
    pointed = index;
    preview();
  }

  function rotate() {
    vertical = !vertical;
    preview();
  }

  /** @param {Ship | undefined} next */
  function choose(next) {
    ship = next;
    own.unplaced.forEach(({ name }, i) => list.children[i].setAttribute("aria-pressed", String(name === ship?.name)));
    say(note, ship ? `Pick a cell for the ${spoken(ship.name)}.` : "");
    preview();
  }

  side.on("pointerdown", (index, { pointerType }) => (firstTap = pointerType === "touch" && pointed !== index));
  side.on("pointerover", (index, { pointerType }) => pointerType === "touch" || point(index));
  side.on("focusin", point);
  side.on("contextmenu", (_, event) => {
    event.preventDefault();
    rotate();
  });

  const controls = h(
    "div",
    "row",
    button([icon("restart"), direction], rotate, {
      name: "rotate",
      "aria-keyshortcuts": "R",
      title: "Turn the ship (R)",
    }),
    button("Place at random", () => table.act({ autoPlace: {} }), { class: "button gold", name: "random" }),
  );

  return {
    element: h("section", "dock", h("h2", {}, "Ships to place"), controls, note, list),
    rotate,
    /** @param {Waters} view */
    draw(view) {
      if (view.unplaced.length !== own?.unplaced.length) pointed = -1;
      own = view;
      fill(
        list,
        ...view.unplaced.map((next) =>
          button(
            [
              h("span", {}, spoken(next.name)),
              h("span", { class: "hull", "--length": next.length }),
              h("small", {}, `${next.length}`),
            ],
            () => choose(next),
            { class: "ship" },
          ),
        ),
      );
      choose(view.unplaced.find(({ name }) => name === ship?.name) ?? view.unplaced[0]);
    },
    /** @param {number} index */
    press(index) {
      point(index);
      // The server has the last word on a ship that does not seem to fit.
      if (ship && !firstTap)
        table.act({ place: { ships: [{ name: ship.name, cell: addressOf(index, columns), vertical }] } });
      firstTap = false;
    },
  };
}
