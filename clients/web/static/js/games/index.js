// The one list of games that have their own art. Any other gets the general board.

import { h } from "../dom.js";
import battleship from "./battleship.js";
import blackjack from "./blackjack.js";
import connectFour from "./connect-four.js";
import general from "./general.js";
import memory from "./memory.js";
import minesweeper from "./minesweeper.js";

/** @type {Map<string, Web.AnyGame>} by the game's id */
export const games = new Map(Object.entries({ blackjack, connect_four: connectFour, memory, minesweeper, battleship }));

/**
 * @param {string} id a game's
 * @returns {Web.AnyGame}
 */
export const moduleOf = (id) => games.get(id) ?? general;

/**
 * The module for a game's table and replay.
 * @param {Parlor.Game} game
 * @returns {Web.AnyGame}
 */
export const moduleFor = (game) => games.get(game.id) ?? { ...general, secret: !game.perfectInformation };

/**
 * How long a game's bots wait unless the player says otherwise. A game with art paces its own animations.
 * One with secrets gets longer: its moves may leave no trace on the board, and people may want to interrupt.
 * @param {Parlor.Game} game
 */
export const botPauseOf = (game) => (games.has(game.id) ? undefined : game.perfectInformation ? "0.5s" : "1.5s");

/** @param {string} id */
export const art = (id) => h("div", { class: "art surface", "data-game": id, "aria-hidden": "true" }, moduleOf(id).art());
