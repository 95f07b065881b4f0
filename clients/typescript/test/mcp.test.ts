// These drive `parlor mcp` with the official client. Set PARLOR to the program's path, and PARLOR_SERVER to a running server's gRPC address.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import type { TestContext } from "node:test";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const command = process.env.PARLOR ?? assert.fail("set PARLOR to the path of parlor");
const server = process.env.PARLOR_SERVER ?? assert.fail("set PARLOR_SERVER to a server's gRPC address");

function newWallet(t: TestContext) {
  const folder = mkdtempSync(join(tmpdir(), "mcp-"));
  t.after(() => { rmSync(folder, { recursive: true }); });
  return folder;
}

/** Starts `parlor mcp`. Its `heard` is all that the model was told. */
async function connect(t: TestContext, wallet: string) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command, args: ["mcp"], env: { PARLOR_SERVER: server, PARLOR_CONFIG_DIR: wallet } }));
  t.after(() => client.close());
  const heard: string[] = [];
  const answer = async (isError: boolean, name: string, args: Record<string, unknown>) => {
    const result = await client.callTool({ name, arguments: args });
    heard.push(JSON.stringify(result));
    assert.equal(result.isError ?? false, isError, heard.at(-1));
    return (result.content as { text: string }[]).map((part) => part.text).join("");
  };
  return {
    client,
    heard,
    call: (name: string, args: Record<string, unknown> = {}) => answer(false, name, args),
    refused: (name: string, args: Record<string, unknown>) => answer(true, name, args),
  };
}

const sessionOf = (text: string) => /^Session: (\w+)/m.exec(text)?.[1] ?? assert.fail(text);
const movesOf = (text: string) => /^(?:Legal|Some legal) moves: (.*)/m.exec(text)?.[1]?.split(" | ");

await test("a script that knows no rule finishes every game, and never sees a token", async (t) => {
  const wallet = newWallet(t);
  const { client, call, heard } = await connect(t, wallet);
  const { tools } = await client.listTools();
  assert.deepEqual(tools.map((tool) => tool.name).sort(), ["hint", "join_game", "list_games", "look", "move", "new_game", "resign", "review"]);

  const games = [...(await call("list_games")).matchAll(/^(\w+): .* seats\./gm)].map((line) => line[1] ?? "");
  assert.equal(games.length, 5);
  const quicker: Record<string, unknown> = { memory: { memory: { delays: { secondCard: "0s", reveal: "0s" } } } };
  for (const game of games) {
    let text = await call("new_game", { game, config: quicker[game] });
    const session = sessionOf(text);
    for (let moves; (moves = movesOf(text)); ) text = await call("move", { session, move: moves[Math.floor(Math.random() * moves.length)] });
    assert.match(text, /The game is over\. /);
  }

  const tickets = readdirSync(join(wallet, "sessions")).filter((file) => file.endsWith(".json"));
  const tokens = tickets.flatMap((file) => Object.values((JSON.parse(readFileSync(join(wallet, "sessions", file), "utf8")) as { tokens: Record<string, string> }).tokens));
  assert.equal(tokens.length, 5);
  for (const token of tokens) assert.ok(!heard.join().includes(token));
});

await test("a move answers with the opponent's, a refusal says what to do, and the seat outlasts the process", async (t) => {
  const wallet = newWallet(t);
  const first = await connect(t, wallet);
  const config = { connectFour: { columns: 4, rows: 4, connect: 3 } };
  const started = await first.call("new_game", { game: "Connect 4", opponents: ["best"], seat: 2, config });
  assert.match(started, /Seat 1 dropped a disc[^]*It is your turn/);
  const session = sessionOf(started);
  await first.client.close();

  const { call, refused } = await connect(t, wallet);
  assert.match(await refused("move", { session, move: "the middle" }), /write a column's number[^]*Call move again/);
  assert.match(await refused("look", { session: "nothing" }), /new_game/);
  assert.match(await refused("new_game", { game: "chess" }), /call list_games/);
  assert.match(await refused("new_game", { game: "memory", opponents: ["nobody"] }), /nobody[^]*Call list_games/);
  assert.match(await refused("new_game", { game: "memory", config: { pears: 4 } }), /pears/);
  assert.match(await call("look", { session }), /Rules: Connect Four, on 4 columns/);
  assert.match(await call("hint", { session }), /^\d: -?\d/m);
  assert.match(await call("move", { session, move: "**1**" }), /^Seat 2 dropped a disc into column 1\.\nSeat 1 dropped/);
  assert.match(await call("resign", { session }), /Seat 2 resigned/);
  assert.match(await refused("move", { session, move: "1" }), /Call review/);
  assert.match(await call("review", { session }), /^Moves graded: 1 /);
});

await test("two models meet, and a move waits for the other's", async (t) => {
  const [ann, bob] = [await connect(t, newWallet(t)), await connect(t, newWallet(t))];
  const session = sessionOf(await ann.call("new_game", { game: "connect_four", opponents: ["open"] }));
  assert.match(await bob.refused("move", { session, move: "1" }), /join_game/);
  assert.match(await bob.call("join_game", { session: `https://example.com/sessions/${session}`, name: "Bob" }), /Seat 2 is "Bob" \(you\)/);
  assert.match(await bob.call("join_game", { session }), /Seat 2 is "Bob" \(you\)/);
  assert.match(await bob.refused("move", { session, move: "1" }), /Call look with wait/);
  assert.match(await ann.refused("hint", { session }), /Choose a move yourself/);

  const annMoved = ann.call("move", { session, move: "1" });
  assert.match(await bob.call("look", { session, wait: true }), /Seat 1 dropped a disc into column 1/);
  const bobMoved = bob.call("move", { session, move: "2" });
  assert.match(await annMoved, /Seat 2 dropped a disc into column 2[^]*It is your turn/);
  await ann.call("resign", { session });
  assert.match(await bobMoved, /Seat 2 won/);
});

await test("a model and a person who share a wallet keep to their own seats", async (t) => {
  const wallet = newWallet(t);
  const person = (input: string, ...args: string[]) =>
    spawnSync(command, args, { input, encoding: "utf8", env: { PARLOR_SERVER: server, PARLOR_CONFIG_DIR: wallet } }).stdout;
  const { call, refused } = await connect(t, wallet);
  const session = /Battleship · (\w+)/.exec(person("auto\n", "play", "battleship"))?.[1] ?? "";
  assert.doesNotMatch(await call("look", { session }), /Ships: /);
  await refused("move", { session, move: "A1" });

  await call("new_game", { game: "minesweeper" });
  assert.ok(person("", "resume").includes(session));
});

await test("a move is not played in a position that the model has not seen", async (t) => {
  const wallet = newWallet(t);
  const [late, other] = [await connect(t, wallet), await connect(t, wallet)];
  const session = sessionOf(await late.call("new_game", { game: "connect_four" }));
  await other.call("move", { session, move: "1" });
  assert.match(await late.refused("move", { session, move: "4" }), /not played\. Call look/);
  await late.call("look", { session });
  assert.match(await late.call("move", { session, move: "4" }), /Seat 1 dropped a disc into column 4/);
});
