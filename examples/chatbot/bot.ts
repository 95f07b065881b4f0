// A chat bot that referees Connect Four. The terminal is its chat: each line is "USER: TEXT".
// Parlor knows whose games are whose, so all that the bot keeps is the feed's cursor.

import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

import { Parlor, Refusal } from "parlor";
import type { Session } from "parlor";

const { PARLOR_URL = "http://localhost:8080", PARLOR_API_KEY, CURSOR_FILE = "cursor" } = process.env;
const parlor = new Parlor(PARLOR_URL, { apiKey: PARLOR_API_KEY, patience: Infinity });
const labels = { app: "chatbot" };
const label = "app:chatbot";

/** For each running game, the version whose board was last shown. */
const shown = new Map<string, number>();

/** Returns the game that a user is playing, if there is one. */
async function gameOf(user: string): Promise<Session | undefined> {
  const { sessions } = await parlor.list({ playerId: user, label, status: "ACTIVE" });
  return sessions[0];
}

/** Carries out what a user said, and returns the reply. There is none if the feed will tell. */
async function obey(user: string, text: string): Promise<string | undefined> {
  const { id, version } = (await gameOf(user)) ?? {};
  const play = /^play(?:\s+@?(\S+))?$/i.exec(text);
  if (play) {
    const other = play[1];
    if (id) return "finish your game first, or resign";
    if (other && (await gameOf(other))) return `${other} is in a game`;
    await parlor.create({ game: "connect_four", labels, seats: [{ playerId: user }, other ? { playerId: other } : { bot: "medium" }] });
  } else if (id && /^\d{1,9}$/.test(text)) {
    // A game that the feed has not mentioned since the bot started is as an earlier run showed it.
    const seen = shown.get(id) ?? version;
    await parlor.act({ id, player: user }, { connectFour: { column: Number(text) } }, seen);
  } else if (id && /^resign$/i.test(text)) {
    await parlor.resign({ id, player: user });
  } else {
    return id ? 'say a column, or "resign"' : 'say "play", or "play USER"';
  }
  return undefined;
}

/** Says how a game stands. Saying it twice does no harm. */
function announce({ id, version, seats, toAct, outcome, view }: Session): void {
  if (outcome) shown.delete(id);
  else shown.set(id, version);
  const board = view?.connectFour?.rows.join("\n") ?? "";
  for (const { number, playerId } of seats.filter((seat) => seat.playerId)) {
    const result = outcome?.results[number - 1]?.result;
    if (result) console.log(`${board}\n@${playerId} game over: ${result.toLowerCase()}`);
    if (toAct.includes(number)) console.log(`${board}\n@${playerId} your turn; your discs are the ${String(number)}s`);
  }
}

async function chat(): Promise<void> {
  for await (const line of createInterface({ input: process.stdin })) {
    const [, user, text = ""] = /^\s*([^\s:]+)\s*:(.*)$/.exec(line) ?? [];
    if (!user) {
      console.log('Type USER: TEXT, as in "ann: play bob".');
      continue;
    }
    const reply = await obey(user, text.trim()).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      return error.reason === "VERSION_MISMATCH" ? "the game has moved on; look at the new board" : error.message;
    });
    if (reply) console.log(`@${user} ${reply}`);
  }
}

async function follow(): Promise<void> {
  const cursor = existsSync(CURSOR_FILE) ? readFileSync(CURSOR_FILE, "utf8") : "";
  for await (const frame of parlor.feed({ label, views: true }, cursor)) {
    frame.sessions.forEach(announce);
    // The cursor is stored last, and at one stroke: a kill may repeat a message, but loses none.
    await new Promise((written) => process.stdout.write("", written));
    writeFileSync(`${CURSOR_FILE}.new`, frame.cursor, { flush: true });
    renameSync(`${CURSOR_FILE}.new`, CURSOR_FILE);
  }
}

try {
  if (!PARLOR_API_KEY) throw new Error("set PARLOR_API_KEY to the server's API key");
  console.error(`Using the server at ${PARLOR_URL}. Type "ann: play bob", and then "ann: 4".`);
  await Promise.race([chat(), follow()]);
  process.exit(0);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
}
