import assert from "node:assert/strict";
import { test } from "node:test";

import type { Action, Event, Session } from "parlor";
import { defineGame, testGame } from "parlor/game";
import type { Move } from "parlor/game";

const coin = defineGame({
  id: "coin",
  rules: "Call the hidden coin.",
  maxSeats: 1,
  configure: ({ stake = 1 }: { stake?: number }) => ({ stake }),
  start: ({ config, random }) => ({ side: random.pick(["heads", "tails"]), stake: config.stake, score: 0 }),
  toAct: (state) => (state.score === 0 ? [1] : []),
  view: (state, _, over) => ({ side: over ? state.side : null }),
  actions: () => ["heads", "tails"] as const,
  apply(state, seat, call, { tell, whisper }: Move<{ won: boolean }>) {
    state.score = call === state.side ? state.stake : -state.stake;
    tell(`{seat:1} called ${call}.`, { won: state.score > 0 });
    whisper(seat, "That was all.");
  },
  scores: (state) => [state.score],
});

await test("a game is played without a server", () => {
  const game = testGame(coin, { config: { stake: 5 } });
  assert.deepEqual([game.view(1), game.actions(1), game.actions(0)], [{ side: null }, ["heads", "tails"], []]);
  const call = game.state.side === "heads" ? "heads" : "tails";
  assert.deepEqual(game.act(1, call), [{ text: `{seat:1} called ${call}.`, data: { won: true } }, { text: "That was all.", to: 1 }]);
  assert.deepEqual([game.view(0), game.toAct(), game.scores()], [{ side: call }, [], [5]]);
  assert.throws(() => game.act(1, call), /seat 1 cannot play .* nothing now/);
});

await test("a seed fixes the chance", () => {
  const sides = () => Array.from({ length: 20 }, (_, seed) => testGame(coin, { seed }).state.side);
  assert.deepEqual(sides(), sides());
  assert.equal(new Set(sides()).size, 2);
});

await test("a state that JSON cannot hold is refused as on the server", () => {
  const game = testGame(coin, { state: { side: "heads", stake: 1, score: 0 } });
  assert.equal(game.act(1, "tails")[0]?.data?.won, false);
  assert.throws(() => testGame(coin, { config: { stake: NaN } }), /state.stake is NaN/);
});

// The compiler checks the rest: a session has the types of its game's definition.

type Same<A, B> = [A, B] extends [B, A] ? (0 extends 1 & A ? false : true) : false;
type Coin = typeof coin;

true satisfies Same<NonNullable<Session<Coin>["view"]>["custom"], { game: "coin"; value: { side: string | null } }>;
true satisfies Same<Session<Coin>["config"]["custom"]["value"], { stake: number }>;
true satisfies Same<Action<Coin>["custom"]["value"], { move: string } | { data: "heads" | "tails" }>;
true satisfies Same<NonNullable<Event<Coin>["custom"]>["value"]["data"], { won: boolean } | undefined>;
