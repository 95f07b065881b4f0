// Clients generated from the OpenAPI document must compile as they are, with no non-null
// assertions, and work. These need a running server, at PARLOR_URL.

import assert from "node:assert/strict";
import { test } from "node:test";

import createClient from "openapi-fetch";

import type { components, paths } from "../dist/gen/openapi.js";
import { createApiClient } from "./gen/zod.js";

const baseUrl = process.env.PARLOR_URL ?? assert.fail("set PARLOR_URL to a server's address");

await test("openapi-fetch plays a move, reads an error's details, and streams", async () => {
  const client = createClient<paths>({ baseUrl });
  const { data: created } = await client.POST("/v1/sessions", { body: { config: { connectFour: {} }, seats: [{}, {}] } });
  assert.ok(created);
  const params = { path: { id: created.session.id } };
  const [headers] = created.tokens.map(({ token }) => ({ authorization: `Bearer ${token}` }));
  const drop = (column: number) => client.POST("/v1/sessions/{id}:act", { params, headers, body: { action: { connectFour: { column } } } });

  const { error } = await drop(8);
  assert.ok(error);
  const reasons = error.details.flatMap((detail) => (detail["@type"] === "type.googleapis.com/google.rpc.ErrorInfo" ? [detail.reason] : []));
  assert.deepEqual(reasons, ["INVALID_ACTION"]);

  const { data: moved } = await drop(4);
  assert.ok(moved);
  assert.deepEqual([moved.session.version + 1, moved.session.seats.length, moved.steps.length], [3, 2, 1]);

  const { data: stream } = await client.GET("/v1/sessions/{id}:watch", { params, parseAs: "stream" });
  assert.ok(stream);
  let text = "";
  for await (const chunk of stream.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (text.endsWith("\n")) break;
  }
  const line = JSON.parse(text) as components["schemas"]["parlor.v1.SessionService.WatchSessionLine"];
  assert.equal(line.result?.session?.version, 2);
});

await test("openapi-zod-client accepts what the server says of every game", async () => {
  const client = createApiClient(baseUrl);
  const { games } = await client.ListGames();
  assert.notEqual(games.length, 0);
  for (const { id, defaultConfig } of games) {
    const { session } = await client.CreateSession({ config: defaultConfig });
    assert.equal(session.game, id);
    const { steps } = await client.ListSteps({ params: { id: session.id } });
    assert.equal(steps[0]?.version, 1);
  }
});

await test("openapi-zod-client plays a move", async () => {
  const client = createApiClient(baseUrl);
  const { session, tokens } = await client.CreateSession({ config: { connectFour: {} }, seats: [{}, {}] });
  const [headers = {}] = tokens.map(({ token }) => ({ authorization: `Bearer ${token}` }));
  // Zodios takes a route's verb for a parameter, so it must be given as itself.
  const moved = await client.Act({ action: { connectFour: { column: 4 } } }, { params: { id: session.id, act: ":act" }, headers });
  assert.deepEqual([moved.session.version, moved.session.config.connectFour?.columns], [2, 7]);
});
