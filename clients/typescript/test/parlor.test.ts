// These need a running server, at PARLOR_URL.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Parlor } from "parlor";

const url = process.env.PARLOR_URL ?? assert.fail("set PARLOR_URL to a server's address");
const connectFour = { connectFour: {} };
const drop = (column: number) => ({ connectFour: { column } });

/** A network that loses the first answer to every POST, and cuts every stream in the middle of its second line. */
function badNetwork() {
  const faults = { lost: new Set<unknown>(), cut: 0 };
  const fetch: typeof globalThis.fetch = async (input, init) => {
    const response = await globalThis.fetch(input, init);
    if (init?.method === "POST" && !faults.lost.has(init.body)) {
      faults.lost.add(init.body);
      throw new TypeError("the answer was lost");
    }
    if (!response.url.includes(":watch")) return response;
    let passed = "";
    const scissors = new TransformStream<string, string>({
      transform(chunk, out) {
        const end = (passed + chunk).indexOf("\n");
        if (end < 0 || end === passed.length + chunk.length - 1) {
          passed += chunk;
          out.enqueue(chunk);
          return;
        }
        out.enqueue(chunk.slice(0, end - passed.length + 10));
        out.terminate();
        faults.cut++;
      },
    });
    return new Response(response.body?.pipeThrough(new TextDecoderStream()).pipeThrough(scissors).pipeThrough(new TextEncoderStream()));
  };
  return { fetch, faults };
}

await test("each move is played once and each step arrives once, over a bad network", async () => {
  const { fetch, faults } = badNetwork();
  const parlor = new Parlor(url, { fetch });
  const created = await parlor.create({ config: connectFour, seats: [{}, { open: true }] });
  const id = created.session.id;
  const tokens = [created.tokens[0]?.token, (await parlor.join(id, "Bob")).token];

  const versions = [];
  for await (const { steps, session } of parlor.watch({ id })) {
    versions.push(...steps.map((step) => step.version));
    const seat = session?.toAct[0];
    if (seat) await parlor.act({ id, token: tokens[seat - 1] }, drop(seat));
  }
  assert.deepEqual(versions, [1, 2, 3, 4, 5, 6, 7, 8, 9]); // create, join, and seven discs
  assert.deepEqual([faults.lost.size, faults.cut], [9, 7]);
});

await test("a refusal comes at once, with its reason", async () => {
  const parlor = new Parlor(url);
  const created = await parlor.create({ config: connectFour });
  const ticket = { id: created.session.id, token: created.tokens[0]?.token };
  assert.equal((await parlor.actions(ticket)).actions.length, 7);
  await assert.rejects(parlor.act(ticket, drop(8)), { reason: "INVALID_ACTION", message: /1 to 7/ });
  await assert.rejects(parlor.create({ config: { connectFour: { rows: 3 } } }), { metadata: { field: "config.connectFour.rows", problem: "must be from 4 to 16, not 3" } });
  await assert.rejects(parlor.watch({ id: "unknown" }).next(), { reason: "SESSION_NOT_FOUND" });
});

await test("a move is for the position that was last shown", async () => {
  const parlor = new Parlor(url);
  for (const look of ["text", "wait", "actions", "watch"] as const) {
    const { session, tokens } = await parlor.create({ config: connectFour, seats: [{}, {}] });
    const seat = (number: number) => ({ id: session.id, token: tokens[number - 1]?.token });
    const late = seat(1);
    const see = async () => {
      if (look !== "watch") return parlor[look](late);
      for await (const frame of parlor.watch(late)) return frame;
      return undefined;
    };
    await see();
    await parlor.act(seat(1), drop(1));
    await parlor.act(seat(2), drop(2));
    await assert.rejects(parlor.say(late, "3"), { reason: "VERSION_MISMATCH" });
    await see();
    assert.equal((await parlor.act(late, drop(3))).session.version, 4);
  }
});

await test("seats that act together do not overtake each other", async () => {
  const parlor = new Parlor(url);
  const { session, tokens } = await parlor.create({ game: "battleship", seats: [{}, {}] });
  const tickets = tokens.map(({ token }) => ({ id: session.id, token }));
  for (const ticket of tickets) await parlor.text(ticket);
  const versions = [];
  for (const ticket of tickets) versions.push((await parlor.say(ticket, "auto")).session.version);
  assert.deepEqual(versions, [2, 3]);
});

await test("a stream has boards, stories and presence, and a signal ends it", async () => {
  const parlor = new Parlor(url);
  const { session, tokens } = await parlor.create({ config: connectFour, seats: [{}, {}], presence: true });
  const ticket = { id: session.id, token: tokens[0]?.token };
  const leave = new AbortController();
  const seen = { story: 0, moves: 0, present: [] as number[] };
  for await (const { steps, board, present } of parlor.watch(ticket, 0, { board: true, story: true, signal: leave.signal })) {
    seen.story += steps.filter((step) => step.story.length > 0).length;
    seen.moves = board?.moves.length ?? seen.moves;
    seen.present = present;
    if (present.length > 0) setTimeout(() => { leave.abort(); });
  }
  assert.deepEqual(seen, { story: 1, moves: 7, present: [1] });
});

await test("a frame does not ask for a move that has been played", async () => {
  const parlor = new Parlor(url);
  const { session, tokens } = await parlor.create({ game: "battleship", seats: [{}, {}] });
  const seat = (number: number) => ({ id: session.id, token: tokens[number - 1]?.token });
  const ticket = seat(2);
  const asked = [];
  for await (const { session } of parlor.watch(ticket)) {
    if (session?.version === 3) break;
    if (!session?.toAct.includes(2)) continue;
    asked.push(session.version);
    await parlor.say(seat(1), "auto");
    await parlor.text(seat(1)); // time for the frame in which seat 2 is still to act
    await parlor.say(ticket, "auto");
  }
  assert.deepEqual(asked, [1]);
});

await test("a board that the stream leaves out is fetched", async () => {
  const parlor = new Parlor(url, { fetch: (input, init) => fetch((input as string).replace("board=true", "board=false"), init) });
  const { session, tokens } = await parlor.create({ config: connectFour, seats: [{}, {}] });
  const frames = parlor.watch({ id: session.id, token: tokens[0]?.token }, 0, { board: true });
  const first = await frames.next();
  await frames.return(undefined);
  assert.equal(!first.done && first.value.board?.moves.length, 7);
});
