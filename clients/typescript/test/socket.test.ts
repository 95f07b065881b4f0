// These need a running server, at PARLOR_URL, and a Node with WebSocket.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Parlor } from "parlor";

const url = process.env.PARLOR_URL ?? assert.fail("set PARLOR_URL to a server's address");

/** Plays four discs in a column against three in another, as seat 1. Returns the routes of the HTTP calls that it made. */
async function winInFour(WebSocket: new (url: string, protocol: string) => unknown): Promise<string[]> {
  const routes: string[] = [];
  const parlor = new Parlor(url, {
    WebSocket,
    fetch(input, init) {
      routes.push(/:\w+$/.exec(new URL(input as string).pathname)?.[0] ?? "");
      return fetch(input, init);
    },
  });
  const other = new Parlor(url);
  const { session, tokens } = await other.create({ game: "connect_four", seats: [{}, {}] });
  const seat = (number: number) => ({ id: session.id, token: tokens[number - 1]?.token });
  const ticket = seat(1);

  const versions = [];
  for await (const { steps, session } of parlor.watch(ticket)) {
    versions.push(...steps.map((step) => step.version));
    if (session?.toAct.includes(2)) await other.say(seat(2), "2");
    if (!session?.toAct.includes(1)) continue;
    const answer = await parlor.say(ticket, "1");
    assert.deepEqual([answer.session.version, answer.steps.map((step) => step.version)], [session.version + 1, [session.version + 1]]);
  }
  assert.deepEqual(versions, [1, 2, 3, 4, 5, 6, 7, 8]);
  return routes;
}

await test("a watched seat plays over its socket alone", async () => {
  assert.deepEqual(await winInFour(WebSocket), []);
});

await test("a move whose socket breaks is played once", async () => {
  class Brittle extends WebSocket {
    override send(data: string) {
      super.send(data);
      if (!data.includes('"act"')) return;
      this.onmessage = () => { this.close(); }; // the server has played the move, and its answer is lost
    }
  }
  assert.deepEqual(await winInFour(Brittle), [":act", ":act", ":act", ":act"]);
});

await test("where no socket gets through, plain HTTP takes over", async () => {
  class Blocked extends WebSocket {
    constructor(url: string) {
      super(url.replace(":play", ":nowhere"));
    }
  }
  assert.deepEqual(await winInFour(Blocked), [":watch", ":act", ":act", ":act", ":act"]);
});

await test("refusals come over a socket as over HTTP", async () => {
  const parlor = new Parlor(url, { WebSocket, fetch: () => assert.fail("a call went over HTTP"), patience: 0 });
  const { session, tokens } = await new Parlor(url).create({ game: "connect_four", seats: [{}, {}] });
  await assert.rejects(parlor.watch({ id: session.id, token: "wrong" }).next(), { reason: "TOKEN_INVALID" });
  const ticket = { id: session.id, token: tokens[1]?.token };
  const frames = parlor.watch(ticket);
  await frames.next();
  await assert.rejects(parlor.say(ticket, "1"), { reason: "NOT_YOUR_TURN", metadata: { toAct: "1" } });
  await frames.return(undefined);
});
