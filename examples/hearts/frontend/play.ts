// Plays Hearts in the terminal against three bots. Views, actions and events have the types of hearts.ts, but none of its
// code is loaded here.

import { createInterface } from "node:readline";
import { parseArgs } from "node:util";

import { Parlor, Refusal } from "parlor";
import type { Session, Step, Ticket } from "parlor";

import type hearts from "../hearts.js";

type Hearts = typeof hearts;

const parlor = new Parlor<Hearts>(process.env.PARLOR_URL ?? "http://localhost:8080", { apiKey: process.env.PARLOR_API_KEY, patience: 5000 });
const input = createInterface({ input: process.stdin });
const lines = input[Symbol.asyncIterator]();

/** Tells a step, with a gap after each trick. */
function tell({ story, events }: Step<Hearts>, names: string[]): void {
  for (const { parts, event } of story) {
    const data = event === undefined ? undefined : events[event].custom?.value.data;
    const gap = data && "winner" in data ? "\n" : "";
    console.log(parts.map(({ seat, text }) => (seat ? names[seat - 1] : text)).join("") + gap);
  }
}

/** Asks for a move until one is legal. An empty line plays the first legal move, and the end of the input resigns. */
async function takeTurn(ticket: Ticket, { view }: Session<Hearts>): Promise<void> {
  if (!view) return;
  const { hand, table } = view.custom.value;
  const { actions } = await parlor.actions(ticket);
  const cards = actions.map(({ custom }) => custom.value.data).filter((action) => typeof action === "string");
  console.log(`Your hand: ${hand.join(" ")}`);
  console.log(table.toPass.length > 0 ? "Pass three cards." : `Play one of ${cards.join(" ")}.`);
  for (;;) {
    const line = await lines.next();
    if (line.done) break;
    try {
      await (line.value.trim() ? parlor.say(ticket, line.value) : parlor.act(ticket, actions[0]));
      return;
    } catch (error) {
      if (!(error instanceof Refusal) || error.reason !== "INVALID_ACTION") throw error;
      console.log(error.message);
    }
  }
  await parlor.resign(ticket);
}

try {
  const { bot, target } = parseArgs({ options: { bot: { type: "string", default: "medium" }, target: { type: "string", default: "100" } } }).values;
  const names = ["You", "West", "North", "East"];
  const { session, tokens } = await parlor.create({
    config: { custom: { game: "hearts", value: { target: Number(target) } } },
    seats: [{}, ...names.slice(1).map((name) => ({ name, bot }))],
  });
  const ticket = { id: session.id, token: tokens[0].token };

  for await (const { steps, session } of parlor.watch(ticket, 0, { story: true })) {
    for (const step of steps) tell(step, names);
    if (session?.seats[0].resigned) break;
    if (session?.toAct.includes(session.you)) await takeTurn(ticket, session);
    for (const { seat, place, score } of session?.outcome?.results ?? []) console.log(`Place ${place}: ${names[seat - 1]}, with ${score} points`);
  }
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
} finally {
  input.close();
}
