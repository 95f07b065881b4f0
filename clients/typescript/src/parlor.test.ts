// These need a running server, at PARLOR_URL.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Parlor } from "./parlor.js";

const url = process.env.PARLOR_URL ?? assert.fail("set PARLOR_URL to a server's address");
const connectFour = { game: { case: "connectFour", value: {} } } as const;
const drop = (column: number) => ({ game: { case: "connectFour", value: { column } } }) as const;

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
  const id = created.session?.id ?? "";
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
  const ticket = { id: created.session?.id ?? "", token: created.tokens[0]?.token };
  assert.equal((await parlor.actions(ticket)).actions.length, 7);
  await assert.rejects(parlor.act(ticket, drop(8)), { reason: "INVALID_ACTION", message: /1 to 7/ });
  await assert.rejects(parlor.watch({ id: "unknown" }).next(), { reason: "SESSION_NOT_FOUND" });
});
