// The rules of Hearts, tested under Node with no server.

import assert from "node:assert/strict";
import { test } from "node:test";

import { testGame } from "parlor/game";

import hearts from "../hearts.js";
import type { State } from "../hearts.js";

/** Starts from a position after the first trick, in which seat 1 leads. */
function position(hands: string[], table: Partial<State["table"]> = {}) {
  const { state } = testGame(hearts);
  Object.assign(state.table, { toPass: [], leader: 1, played: "2C3C4C5C" }, table);
  return testGame(hearts, { state: { ...state, hands: hands.map((hand) => hand.split(" ")) } });
}

await test("all pass at once, and only the taker hears of the cards", () => {
  const game = testGame(hearts);
  assert.deepEqual(game.toAct(), [1, 2, 3, 4]);
  const passed = game.view(1).hand.slice(0, 3);
  const events = [1, 4, 2, 3].flatMap((seat) => game.act(seat, game.view(seat).hand.slice(0, 3)));
  assert.deepEqual(events.filter((event) => event.to === 2).map((event) => event.data), [{ received: passed }]);
  assert.ok(passed.every((card) => game.view(2).hand.includes(card)));
  assert.deepEqual(game.actions(game.toAct()[0]), ["2C"]);
});

await test("hearts are not led before one is played, and a suit must be followed", () => {
  const game = position(["9D 2H", "AD 3H", "4H 5H", "6H 7H"]);
  assert.deepEqual(game.actions(1), ["9D"]);
  game.act(1, "9D");
  assert.deepEqual(game.actions(2), ["AD"]);
  game.act(2, "AD");
  assert.deepEqual(game.actions(3), ["4H", "5H"]);
});

await test("shooting the moon gives everyone else 26 points", () => {
  const game = position(["AS", "QS", "2S", "3S"], { taken: [13, 0, 0, 0], totals: [0, 80, 0, 0] });
  ["AS", "QS", "2S", "3S"].forEach((card, i) => game.act(i + 1, card));
  assert.deepEqual([game.scores(), game.toAct()], [[0, 106, 26, 26], []]);
});
