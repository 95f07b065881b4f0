// These need a running server, at PARLOR_URL.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Parlor } from "parlor";

const url = process.env.PARLOR_URL ?? assert.fail("set PARLOR_URL to a server's address");

await test("every REST call has a method", async () => {
  const called = new Set<string>();
  const parlor = new Parlor(`${url}/`, {
    fetch(input, init) {
      called.add(`${init?.method ?? ""} ${new URL(input as string).pathname.replace(/sessions\/\w+/, "sessions/{id}")}`);
      return fetch(input, init);
    },
  });
  assert.ok((await parlor.games()).games.some((game) => game.id === "connect_four"));

  const [ann, bob] = [await parlor.issueToken({ name: "Ann" }), await parlor.issueToken({ name: "Bob" })];
  const terms = { game: "connect_four", pool: crypto.randomUUID(), timeBank: "600s", increment: "2s" };
  await parlor.match(terms, ann);
  const matched = (await parlor.match(terms, bob)).session;
  assert.deepEqual([matched.status, matched.timeBank], ["ACTIVE", "600s"]);
  const label = `pool:${terms.pool}`;
  assert.equal((await parlor.list({ label, status: "ACTIVE" }, ann)).sessions[0]?.id, matched.id);
  for await (const { sessions } of parlor.feed({ label: [label] }, "", ann)) {
    if (sessions.some(({ id }) => id === matched.id)) break;
  }
  assert.equal((await parlor.abort({ id: matched.id, token: ann.token })).session.outcome?.reason, "ABANDONED");
  assert.equal((await parlor.standings({ game: "connect_four", label }, ann)).rows.find((row) => row.playerId === ann.playerId)?.unplayed, 1);

  const config = { connectFour: { columns: 4, rows: 4, connect: 3 } };
  const { session, tokens } = await parlor.create({ config, seats: [{}, { open: true }], hints: "ALLOWED" });
  const { id } = session;
  const [first, second] = [{ id, token: tokens[0]?.token }, { id, token: (await parlor.join(id, "Bob", { seat: 2 })).token }];
  assert.equal((await parlor.actions(first)).actions.length, 4);
  assert.equal((await parlor.hint(first)).options.length, 4);
  await parlor.say(first, "1");
  assert.equal((await parlor.wait(second, 2)).steps.length, 1);
  const { results } = await parlor.batchAct([{ ...second, text: "2" }, { ...second, text: "2" }]);
  assert.deepEqual(results.map(({ error }) => error?.reason), [undefined, "NOT_YOUR_TURN"]);
  assert.deepEqual((await parlor.text(first)).moves, (await parlor.board(first)).moves.map((move) => move.text));
  assert.equal((await parlor.get(first, { version: 2 })).session.version, 2);
  assert.equal((await parlor.steps(first, { after: 2, story: true })).steps[0]?.story[0]?.parts[0]?.seat, 1);

  assert.equal((await parlor.resign(second)).session.outcome?.results[0]?.place, 1);
  for await (const frame of parlor.watch(first)) assert.equal(frame.steps.length, 5);
  assert.equal((await parlor.review(first, 1)).grades.length, 1);
  assert.equal((await parlor.restart(first)).session.status, "WAITING");
  assert.deepEqual((await parlor.fork(first, { version: 3, seats: [{}, {}] })).session.toAct, [2]);
  await assert.rejects(parlor.delete(id), { reason: "API_KEY_INVALID" });
  assert.equal((await parlor.solveConnectFour({ moves: "4455", timeout: "30s" })).score, 18);
  assert.notEqual((await parlor.drawMemoryDiagram({ bot: "average" })).shares.length, 0);

  const { paths } = (await (await fetch(`${url}/openapi.json`)).json()) as { paths: Record<string, object> };
  const routes = Object.entries(paths).flatMap(([path, methods]) => Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`));
  assert.deepEqual([...called].sort(), routes.sort());
});

await test("a proxy's failure is waited out, and a wrong address is not", async () => {
  const answering = (...statuses: number[]) =>
    new Parlor(url, { fetch: async (input, init) => (statuses.length > 0 ? new Response("<html>", { status: statuses.shift() }) : fetch(input, init)) });
  assert.notEqual((await answering(502, 503).games()).games.length, 0);
  await assert.rejects(answering(404).games(), /answered 404, but not as Parlor does/);
  await assert.rejects(new Parlor(url, { patience: 0, fetch: () => Promise.reject(new TypeError()) }).games(), /does not answer/);
  assert.throws(() => new Parlor("localhost:8080"), /must start with http/);
});
