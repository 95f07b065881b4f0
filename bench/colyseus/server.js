// Serves Connect Four on a free loopback port, which it prints, until its input ends.
import { createServer } from "node:http";
import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { CELLS, drop, isLegal } from "./rules.js";

if (Number.parseInt(process.versions.node, 10) < 22) {
  console.error(`Colyseus wants Node.js 22 or later, not ${process.version}; give its path as --node`);
  process.exit(1);
}

const State = schema({ board: t.array("uint8"), turn: t.uint8(), result: t.uint8(), version: t.uint32() }, "State");

class ConnectFour extends Room {
  maxClients = 2;
  state = new State({ turn: 1, result: 0, version: 0 });

  /** @returns {void} */
  onCreate() {
    // Each move sends its own patch, so the timer is set slow. Turning it off would start a 60 Hz clock.
    this.patchRate = 1000;
    this.state.board.push(...new Array(CELLS).fill(0));
    this.onMessage("drop", (client, column) => {
      if (client !== this.clients[this.state.turn - 1] || !isLegal(this.state, column)) {
        client.error(400, "illegal move");
        return;
      }
      drop(this.state, column);
      this.broadcastPatch();
    });
  }
}

const http = createServer();
const server = new Server({ transport: new WebSocketTransport({ server: http }), greet: false });
server.define("connect_four", ConnectFour);
await server.listen(0, "127.0.0.1");

const { port } = /** @type {import("node:net").AddressInfo} */ (http.address());
console.log(JSON.stringify({ msg: "serving", port }));
process.stdin.on("end", () => process.exit()).resume();
