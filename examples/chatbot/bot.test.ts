// This starts and kills servers of its own, so it needs the program: set PARLORD to its path.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import type { ChildProcess } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { Parlor } from "parlor";

const parlord = process.env.PARLORD ?? assert.fail("set PARLORD to the path of parlord");
const apiKey = "the-key";
const folder = mkdtempSync(join(tmpdir(), "chatbot-"));
const botFolder = mkdtempSync(join(folder, "bot-"));
const children: ChildProcess[] = [];

async function kill(child: ChildProcess) {
  if (child.kill("SIGKILL")) await once(child, "close");
}

/** Starts a server that allows one stream in all. */
async function startServer(address: string) {
  const flags = ["--grpc=127.0.0.1:0", `--http=${address}`, `--store=${folder}/data`, `--api-key=${apiKey}`, "--max-streams=1", "--log-format=json"];
  const child = spawn(parlord, flags, { stdio: ["ignore", "ignore", "pipe"] });
  children.push(child);
  for await (const line of createInterface({ input: child.stderr })) {
    const entry = JSON.parse(line) as { msg: string; http: string };
    if (entry.msg === "serving") return { child, address: entry.http };
  }
  return assert.fail("the server did not start");
}

/** Starts the bot. Its `hear` waits until each user has been told something about a board with so many discs. */
function startBot(url: string) {
  const env = { PARLOR_URL: url, PARLOR_API_KEY: apiKey };
  const child = spawn(process.execPath, [fileURLToPath(new URL("bot.js", import.meta.url))], { cwd: botFolder, env, stdio: ["pipe", "pipe", "inherit"] });
  children.push(child);
  const said = new Set<string>();
  const news = new EventEmitter();
  let board = "";
  createInterface({ input: child.stdout }).on("line", (line) => {
    if (!line.startsWith("@")) {
      board += line;
      return;
    }
    said.add(`${String(board.replaceAll(".", "").length)} ${line.split(";")[0] ?? ""}`);
    board = "";
    news.emit("said");
  });
  const hear = async (users: string[], discs: number, text: string) => {
    for (const user of users) while (!said.has(`${String(discs)} @${user} ${text}`)) await once(news, "said");
  };
  const say = (users: string[], text: (i: number) => string) => child.stdin.write(users.map((user, i) => `${user}: ${text(i)}\n`).join(""));
  return { child, hear, say };
}

await test("500 users finish their games over one stream, through a kill of the server and of the bot", { timeout: 300_000 }, async (t) => {
  t.after(async () => {
    await Promise.all(children.map(kill));
    rmSync(folder, { recursive: true });
  });
  const users = (name: string) => Array.from({ length: 250 }, (_, i) => name + String(i));
  const [anns, bobs] = [users("ann"), users("bob")];
  const server = await startServer("127.0.0.1:0");
  const url = `http://${server.address}`;
  let bot = startBot(url);

  bot.say(anns, (i) => `play bob${String(i)}`);
  await bot.hear(anns, 0, "your turn");
  bot.say(["cy", "dee"], (i) => ["play bob7", "4"][i] ?? "");
  await bot.hear(["cy"], 0, "bob7 is in a game");
  await bot.hear(["dee"], 0, 'say "play", or "play USER"');

  for (let discs = 1; discs <= 6; discs++) {
    const [movers, others] = discs % 2 ? [anns, bobs] : [bobs, anns];
    bot.say(movers, () => String(discs % 2 ? 1 : 2));
    if (discs === 3) {
      await bot.hear(others.slice(0, 20), discs, "your turn");
      await kill(server.child);
      await startServer(server.address);
    }
    await bot.hear(others, discs, "your turn");
  }

  // Half the games end while the bot is dead. Only its cursor can lead it to those.
  await kill(bot.child);
  const parlor = new Parlor(url, { apiKey });
  for (const player of anns.slice(0, 125)) {
    const { sessions } = await parlor.list({ playerId: player });
    await parlor.act({ id: sessions[0]?.id ?? "", player }, { connectFour: { column: 1 } });
  }
  bot = startBot(url);
  bot.say(anns.slice(125), () => "1");
  await bot.hear(anns, 7, "game over: win");
  await bot.hear(bobs, 7, "game over: loss");
  assert.deepEqual(readdirSync(botFolder).filter((name) => name !== "cursor.new"), ["cursor"]);
});
