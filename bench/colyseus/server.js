// Usage: node server.js [FOLDER]
//
// Serves Connect Four on a free loopback port, which it prints, until its input ends. With a
// folder, it syncs each move to LevelDB there before anyone hears of it.
import { createServer } from "node:http";
import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { ClassicLevel } from "classic-level";
import { CELLS, drop, isLegal, newGame } from "./rules.js";

if (Number.parseInt(process.versions.node, 10) < 22) {
  console.error(`Colyseus wants Node.js 22 or later, not ${process.version}; give its path as --node`);
  process.exit(1);
}

const State = schema({ board: t.array("uint8"), turn: t.uint8(), result: t.uint8(), version: t.uint32() }, "State");

const folder = process.argv[2];
const db = folder ? new ClassicLevel(folder) : undefined;
await db?.open();

/** A room is one game. */
class ConnectFour extends Room {
  maxClients = 2;
  /** What the players are sent. It follows `game` once a move is stored. */
  state = new State({ turn: 1, result: 0, version: 0 });
  game = newGame();

  /** @returns {Promise<void>} */
  async onCreate() {
    // Each move sends its own patch, so the timer is set slow. Turning it off would start a 60 Hz clock.
    this.patchRate = 1000;
    this.state.board.push(...new Array(CELLS).fill(0));
    this.onMessage("drop", (client, column) => this.play(client, column));
    await db?.put(`state/${this.roomId}`, JSON.stringify(this.game), { sync: true });
  }

  /**
   * @param {import("@colyseus/core").Client} client
   * @param {number} column
   * @returns {Promise<void>}
   */
  async play(client, column) {
    const { game, state, roomId } = this;
    const seat = game.turn;
    if (client !== this.clients[seat - 1] || game.version !== state.version || !isLegal(game, column)) {
      client.error(400, "illegal move");
      return;
    }
    const cell = drop(game, column);
    if (db) {
      await db.batch(
        [
          { type: "put", key: `state/${roomId}`, value: JSON.stringify(game) },
          { type: "put", key: `step/${roomId}/${game.version}`, value: JSON.stringify({ seat, column }) },
        ],
        { sync: true },
      );
    }
    state.board[cell] = seat;
    state.turn = game.turn;
    state.result = game.result;
    state.version = game.version;
    this.broadcastPatch();
  }
}

const http = createServer();
const server = new Server({ transport: new WebSocketTransport({ server: http }), greet: false });
server.define("connect_four", ConnectFour);
await server.listen(0, "127.0.0.1");

const { port } = /** @type {import("node:net").AddressInfo} */ (http.address());
console.log(JSON.stringify({ msg: "serving", port }));
process.stdin.on("end", () => process.exit()).resume();
