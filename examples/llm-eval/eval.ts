// Plays games between a language model and Parlor's bots, and reports how well the model did.

import { parseArgs } from "node:util";

import { Parlor } from "parlor";
import type { Config } from "parlor";

import { connect } from "./model.js";
import { play } from "./play.js";
import type { Played } from "./play.js";
import { mean, meanInterval, wilson } from "./stats.js";
import type { Interval } from "./stats.js";

const USAGE = "usage: --endpoint URL --model NAME (--game ID | --config JSON) [--bot NAME] [--games N] [--seed TEXT] [--retries N] [--max-moves N]";

function whole(flag: string, text: string, least: number): number {
  if (!/^\d+$/.test(text) || Number(text) < least) throw new Error(`--${flag} needs a whole number from ${String(least)}, not ${JSON.stringify(text)}`);
  return Number(text);
}

function report(games: Played[]): string {
  const sum = (of: (game: Played) => number) => games.reduce((total, game) => total + of(game), 0);
  const ended = (result: Played["result"]) => sum((game) => Number(game.result === result));
  const show = (value: number, interval?: Interval) =>
    `${value.toFixed(3)} (${interval ? `95% interval ${interval.map((end) => end.toFixed(3)).join(" to ")}` : "too few games for an interval"})`;
  const [wins, illegal] = [ended("WIN"), sum((game) => game.illegal)];
  const scores = games.map((game) => game.score);
  // The moves of one game are not independent, so each game counts once.
  const regrets = games.filter((game) => game.regrets.length > 0).map((game) => mean(game.regrets));
  return [
    `Won ${String(wins)}, drew ${String(ended("DRAW"))}, lost ${String(ended("LOSS"))} (${String(sum((game) => Number(game.resigned)))} resigned at a limit)`,
    `Share won: ${show(wins / games.length, wilson(wins, games.length))}`,
    `Mean score: ${show(mean(scores), meanInterval(scores))}`,
    `Illegal moves: ${String(illegal)} of ${String(illegal + sum((game) => game.moves))} answers`,
    regrets.length === 0
      ? "Mean regret: no move was graded"
      : `Mean regret: ${show(mean(regrets), meanInterval(regrets))}, over ${String(regrets.length)} games; unit: ${games[0]?.unit ?? ""}`,
  ].join("\n");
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
      games: { ...text, default: "20" },
      retries: { ...text, default: "3" },
      "max-moves": { ...text, default: "1000" },
    },
  });
  if (!flags.endpoint || !flags.model || !flags.game === !flags.config) throw new Error(USAGE);
  const count = whole("games", flags.games, 1);
  const limits = { retries: whole("retries", flags.retries, 0), maxMoves: whole("max-moves", flags["max-moves"], 1) };
  const config = flags.config ? (JSON.parse(flags.config) as Config) : undefined;
  const model = connect(flags.endpoint, flags.model, process.env.LLM_API_KEY);
  const parlor = new Parlor(process.env.PARLOR_URL ?? "http://localhost:8080", { apiKey: process.env.PARLOR_API_KEY });

  for (let i = 1; i <= count; i++) {
    const seats = flags.bot ? [{}, { bot: flags.bot }] : [];
    const seed = flags.seed && `${flags.seed} ${String(i)}`;
    const { session, tokens } = await parlor.create({ game: flags.game, config, seed, seats: i % 2 ? seats : seats.reverse() });
    const { id } = session;
    const game = await play(parlor, { id, token: tokens[0]?.token }, model, limits);
    games.push(game);
    console.log(`Game ${String(i)}, session ${id}: ${game.result.toLowerCase()}, ${String(game.moves)} moves, ${String(game.illegal)} illegal`);
  }
}

const games: Played[] = [];
try {
  await main(games);
} catch (error) {
  console.error(`llm-eval: ${(error as Error).message}`);
  process.exitCode = 1;
}
if (games.length > 0) console.log(`\n${report(games)}`); // also after a failure, since those games were paid for
