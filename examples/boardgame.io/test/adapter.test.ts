// These need a server at PARLOR_URL that was started with --games games.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Parlor } from "parlor";

import type auction from "../games/auction.js";
import type pig from "../games/pig.js";

const url = process.env.PARLOR_URL ?? assert.fail("set PARLOR_URL to a server's address");

await test("phases, stages, events and playerView work as in boardgame.io", async () => {
  const parlor = new Parlor<typeof auction>(url);
  const config = (coins: number) => ({ custom: { game: "auction", value: { coins } } });
  await assert.rejects(parlor.create({ config: config(4) }), { reason: "INVALID_CONFIG", message: /coins must be 3, 5 or 7/ });
  const { session, tokens } = await parlor.create({ config: config(7), seats: [{}, {}, {}] });
  const seat = (number: number) => ({ id: session.id, token: tokens[number - 1]?.token });
  const look = async (number: number) => (await parlor.get(seat(number))).session.view?.custom.value ?? assert.fail("no view");

  assert.deepEqual((await parlor.text(seat(1))).moves, ["borrow", "endTurn"]);
  await parlor.say(seat(1), "borrow");
  await parlor.say(seat(2), "endTurn");
  assert.deepEqual((await parlor.say(seat(3), "endTurn")).session.toAct, [1, 2, 3]);
  const { G, ctx } = await look(0);
  assert.ok(G.coins[0] >= 8 && G.coins[0] <= 11);
  assert.deepEqual([ctx.phase, G.deck, G.points], ["sell", [0, 0, 0], { 0: -1, 1: 0, 2: 0 }]);

  assert.deepEqual((await parlor.say(seat(2), "bid 1")).session.toAct, [1, 3]);
  assert.deepEqual([(await look(0)).G.bids, (await look(1)).G.bids, (await look(2)).G.bids], [{}, {}, { 1: 1 }]);
  assert.doesNotMatch(JSON.stringify(await look(2)), /seed/);
  const { steps } = await parlor.steps(seat(1), { after: 4 });
  assert.deepEqual(steps[0].events.map((event) => event.custom?.value.text), ["{seat:2} played bid."]);

  for (let sale = 1; sale <= 4; sale++) {
    if (sale > 1) await parlor.say(seat(2), "bid 1");
    await parlor.say(seat(1), "bid 0");
    await parlor.act(seat(3), { custom: { game: "auction", value: { data: { move: "bid", args: [0] } } } });
  }
  assert.deepEqual((await look(0)).G.points, { 0: -1, 1: 14, 2: 0 });
  assert.deepEqual((await parlor.get(seat(0))).session.outcome?.results.map(({ result }) => result), ["LOSS", "WIN", "LOSS"]);
});

await test("a game without secrets gets the bots that search", async () => {
  const parlor = new Parlor<typeof pig>(url);
  const { session, tokens } = await parlor.create({ game: "pig", seats: [{}, { bot: "easy" }], seed: "test" });
  const ticket = { id: session.id, token: tokens[0]?.token };
  for await (const { session } of parlor.watch(ticket)) {
    // Seat 1 never banks, so the bot must win.
    if (session?.toAct.includes(1)) await parlor.say(ticket, "roll");
    if (session?.outcome) assert.equal(session.outcome.results[1].result, "WIN");
  }
});
