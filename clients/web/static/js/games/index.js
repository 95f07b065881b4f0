// The one list of games that this client can draw. Any other is played by text.

import { h } from "../dom.js";
import battleship from "./battleship.js";
import blackjack from "./blackjack.js";
import connectFour from "./connect-four.js";
import memory from "./memory.js";
import minesweeper from "./minesweeper.js";
import text from "./text.js";

/** @type {Map<string, Web.AnyGame>} by the game's id */
export const games = new Map(Object.entries({ blackjack, connect_four: connectFour, memory, minesweeper, battleship }));

/**
 * @param {string} id a game's
 * @returns {Web.AnyGame}
 */
export const moduleOf = (id) => games.get(id) ?? text;

/** @param {string} id */
export const art = (id) => h("div", { class: "art surface", "data-game": id, "aria-hidden": "true" }, moduleOf(id).art());
