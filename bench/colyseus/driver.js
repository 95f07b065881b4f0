// Usage: node driver.js PORT GAMES PAUSE_MS
//
// Plays random games against server.js and checks every patch. It answers each line of
// input with the latencies of the moves since the last, and ends with its input.
import { createInterface } from "node:readline";
import { CELLS, COLUMNS, drop, isLegal, newGame } from "./rules.js";

/** @import { Game } from "./rules.js" */

// Without Node's own WebSocket the SDK takes the ws package, which leaves the server more of the machine.
Reflect.deleteProperty(globalThis, "WebSocket");
const { Client } = await import("@colyseus/sdk");

const [port, games, pause] = process.argv.slice(2).map(Number);

/** How long a move or the start of a game may take before it counts as lost, in milliseconds. */
const PATIENCE = 30_000;

/** @type {number[]} */
let nanoseconds = [];

/**
 * @param {string} problem
 * @returns {never}
 */
function fail(problem) {
  console.error(problem);
  process.exit(1);
}

/**
 * @param {Game} got
 * @param {Game} want
 * @returns {boolean}
 */
function same(got, want) {
  for (let cell = 0; cell < CELLS; cell++) {
    if (got.board[cell] !== want.board[cell]) return false;
  }
  return got.version === want.version && got.turn === want.turn && got.result === want.result;
}

/**
 * @typedef {object} Table
 * @property {number} asked When it last asked the server for something.
 */

/**
 * Plays one game in a new room. Each move waits until both players have seen the last.
 * @param {InstanceType<typeof Client>} client
 * @param {Table} table
 * @returns {Promise<void>}
 */
async function playGame(client, table) {
  const game = newGame();
  /** @type {import("@colyseus/sdk").Room[]} */
  const players = [];
  const seen = [-1, -1];
  /** @type {PromiseWithResolvers<void>} */
  const over = Promise.withResolvers();

  /** @returns {void} */
  function move() {
    if (game.result !== 0) {
      over.resolve();
      return;
    }
    let column = -1;
    while (!isLegal(game, column)) column = Math.floor(Math.random() * COLUMNS);
    const mover = players[game.turn - 1];
    drop(game, column);
    table.asked = performance.now();
    mover.send("drop", column);
  }

  table.asked = performance.now();
  for (const seat of [0, 1]) {
    const room = await (seat === 0 ? client.create("connect_four") : client.joinById(players[0].roomId));
    players.push(room);
    room.onError((_, message) => fail(`the server said: ${message}`));
    room.onDrop((code) => fail(`a connection dropped with code ${code}`));
    room.onLeave((code) => {
      if (game.result === 0) fail(`a connection closed with code ${code}`);
    });
    room.onStateChange((state) => {
      // The patch timer may send the empty board again, to someone who got it on joining.
      if (state.version === 0 && seen[seat] === 0) return;
      if (state.version !== seen[seat] + 1) fail(`version ${state.version} came after ${seen[seat]}`);
      if (!same(state, game)) fail(`the state is ${JSON.stringify(state)}, not ${JSON.stringify(game)}`);
      seen[seat] = state.version;
      if (seen[0] !== seen[1]) return;

      if (game.version > 0) nanoseconds.push(Math.round((performance.now() - table.asked) * 1e6));
      if (pause > 0 && game.version > 0) setTimeout(move, pause * (0.5 + Math.random()));
      else move();
    });
  }
  await over.promise;
  await Promise.all(players.map((room) => room.leave()));
}

/**
 * @param {Table} table
 * @returns {Promise<never>}
 */
async function playForEver(table) {
  const client = new Client(`ws://127.0.0.1:${port}`);
  for (;;) await playGame(client, table);
}

const tables = Array.from({ length: games }, () => ({ asked: performance.now() }));
for (const table of tables) playForEver(table).catch((error) => fail(String(error)));
for await (const _ of createInterface({ input: process.stdin })) {
  if (tables.some(({ asked }) => performance.now() - asked > PATIENCE + 1.5 * pause)) fail("a table got no answer");
  console.log(JSON.stringify({ msg: "lap", nanoseconds }));
  nanoseconds = [];
}
process.exit();
