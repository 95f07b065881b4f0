// Plays games between a language model and Parlor's bots, and reports how well the model did.

import { appendFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";

import { Parlor } from "parlor";
import type { Config } from "parlor";

import { connect } from "./model.js";
import { play } from "./play.js";
import type { Played } from "./play.js";
import { report, tally } from "./report.js";

const USAGE = `usage: --endpoint URL --model NAME (--game ID | --config JSON) [--bot NAME] [--games N] [--parallel N] [--seed TEXT]
  [--temperature X] [--max-tokens N] [--retries N] [--max-moves N] [--transcripts FILE]`;

const BLACKJACK_ROUNDS = 20;

function whole(flag: string, text: string, least: number): number {
  if (!/^\d+$/.test(text) || Number(text) < least) throw new Error(`--${flag} needs a whole number from ${String(least)}, not ${JSON.stringify(text)}`);
  return Number(text);
}

function decimal(flag: string, text: string): number {
  if (!/^\d*\.?\d+$/.test(text)) throw new Error(`--${flag} needs a number such as 0.7, not ${JSON.stringify(text)}`);
  return Number(text);
}

/** Says what to play. Blackjack gets a fixed number of rounds, since quitting at once would keep every point. */
function terms(game?: string, json?: string): { game?: string; config?: Config } {
  const config = json ? (JSON.parse(json) as Config) : undefined;
  if (!config?.blackjack && game?.replace(/[\s_-]/g, "").toLowerCase() !== "blackjack") return { game, config };
  const given: Config["blackjack"] & { min_rounds?: number; max_rounds?: number } = config?.blackjack ?? {};
  const { min_rounds, max_rounds, minRounds = min_rounds, maxRounds = max_rounds ?? minRounds ?? BLACKJACK_ROUNDS, ...rest } = given;
  return { config: { blackjack: { ...rest, minRounds: minRounds ?? maxRounds, maxRounds } } };
}

async function main(games: Played[]): Promise<void> {
  const text = { type: "string" } as const;
  const { values: flags } = parseArgs({
    options: {
      endpoint: text,
      model: text,
      game: text,
      config: text,
      bot: text,
      seed: text,
      temperature: text,
      "max-tokens": text,
      transcripts: text,
      parallel: { ...text, default: "4" },
      games: { ...text, default: "20" },
      retries: { ...text, default: "3" },
      "max-moves": { ...text, default: "1000" },
    },
  });
  if (!flags.endpoint || !flags.model || !flags.game === !flags.config) throw new Error(USAGE);
  const count = whole("games", flags.games, 1);
  const limits = { retries: whole("retries", flags.retries, 0), maxMoves: whole("max-moves", flags["max-moves"], 1) };
  const parallel = whole("parallel", flags.parallel, 1);
  const wanted = terms(flags.game, flags.config);
  const settings = {
    model: flags.model,
    temperature: flags.temperature === undefined ? undefined : decimal("temperature", flags.temperature),
    max_tokens: flags["max-tokens"] === undefined ? undefined : whole("max-tokens", flags["max-tokens"], 1),
  };
  const model = connect(flags.endpoint, settings, process.env.LLM_API_KEY);
  const parlor = new Parlor(process.env.PARLOR_URL ?? "http://localhost:8080", { apiKey: process.env.PARLOR_API_KEY });
  if (flags.transcripts) writeFileSync(flags.transcripts, "", { flag: "wx" }); // an earlier run's were paid for

  async function playGame(number: number): Promise<void> {
    const seats = flags.bot ? [{}, { bot: flags.bot }] : [];
    const seed = flags.seed && `${flags.seed} ${String(number)}`;
    const { session, tokens } = await parlor.create({ ...wanted, seed, seats: number % 2 ? seats : seats.reverse() });
    const game = await play(parlor, { id: session.id, token: tokens[0]?.token }, model, limits, (exchange) => {
      if (flags.transcripts) appendFileSync(flags.transcripts, `${JSON.stringify({ game: number, session: session.id, ...exchange })}\n`);
    });
    games.push(game);
    const result = game.ending === "cut off" ? "left out" : `${game.result.toLowerCase()}, score ${String(game.score)}`;
    console.log(`Game ${String(number)}, session ${session.id}: ${result}; ${tally([game])}`);
  }

  // After a failure no game starts, and those under way may finish.
  const failures: unknown[] = [];
  let started = 0;
  async function playGames(): Promise<void> {
    while (started < count && failures.length === 0) await playGame(++started).catch((error: unknown) => failures.push(error));
  }
  await Promise.all(Array.from({ length: Math.min(parallel, count) }, playGames));
  if (failures.length > 0) throw failures[0];
}

const games: Played[] = [];
try {
  await main(games);
} catch (error) {
  console.error(`llm-eval: ${(error as Error).message}`);
  process.exitCode = 1;
}
if (games.length > 0) console.log(`\n${report(games)}`); // also after a failure, since those games were paid for
