// Placing a fleet in Battleship.

import { button, fill, h, say, times } from "../../dom.js";
import { addressOf } from "../../grid.js";
import { icon } from "../../icons.js";
import { expectSecondClick } from "../../presses.js";
import { spoken } from "./waters.js";

/** @import { Action, Config, Ship, Waters } from "../battleship.js" */

/**
 * A seat's own board while it is placing, with the ships still to place and the preview of the next one.
 * The note lies above the board, to be in view on a phone. The buttons lie below it, where no cell to
 * fire at will appear.
 * @param {Web.Table<Action>} table
 * @param {Config} config
 * @param {ReturnType<typeof import("./waters.js").waters>} side
 * @param {() => void} leave the player has seen the whole fleet, and goes on to the battle
 */
export function dock(table, { columns, rows }, side, leave) {
  const list = h("div", { class: "ships", role: "group", "aria-label": "Ships to place" });
  const note = h("p", { class: "note", role: "status" });
  const direction = h("span");
  /** @type {Waters} */
  let own;
  /** @type {Ship | undefined} */
  let ship;
  let vertical = false;
  let pointed = -1;
  /** A finger cannot hover, so its first tap on a cell only shows the preview. */
  let firstTap = false;
  let placedOnBoard = false;

  function preview() {
    say(direction, vertical ? "Vertical" : "Horizontal");
    if (!ship || pointed < 0 || !board.isConnected) return side.preview();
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
    say(note, ship ? `Pick a cell for the ${spoken(ship.name)}.` : "Your fleet is ready.");
    preview();
  }

  side.on("pointerdown", (index, { pointerType }) => (firstTap = pointerType === "touch" && pointed !== index));
  side.on("pointerover", (index, { pointerType }) => pointerType === "touch" || point(index));
  side.on("focusin", point);
  side.on("contextmenu", (_, event) => {
    event.preventDefault();
    rotate();
  });

  function placeAtRandom() {
    placedOnBoard = false;
    table.act({ autoPlace: {} }, random);
  }

  const random = button("Place at random", placeAtRandom, { class: "button gold", name: "random" });
  const turn = button([icon("restart"), direction], rotate, {
    name: "rotate",
    "aria-keyshortcuts": "R",
    title: "Turn the ship (R)",
  });
  const onward = button("To battle", leave, { class: "button gold", name: "battle" });
  const board = h("div", "berth", note, side.element, h("div", "row", turn, random, onward));
  const rest = h("div", "stack", h("h2", {}, "Ships to place"), list);

  return {
    element: h("section", "dock", board, rest),
    rotate,
    /** Whether the board to fire at would appear under the finger that placed the last ship. */
    isInTheWay: () => placedOnBoard && rest.offsetLeft < board.offsetLeft + board.offsetWidth,
    /** @param {Waters} view */
    draw(view) {
      if (view.unplaced.length !== own?.unplaced.length) pointed = -1;
      own = view;
      turn.hidden = random.hidden = view.ready;
      onward.hidden = !view.ready;
      rest.classList.toggle("done", view.ready);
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
      const ships = ship ? [{ name: ship.name, cell: addressOf(index, columns), vertical }] : [];
      // The server has the last word on a ship that does not seem to fit.
      if (firstTap) expectSecondClick();
      else if (ships.length) table.act({ place: { ships } }, side.cells[index]);
      firstTap = false;
      placedOnBoard = true;
    },
  };
}
