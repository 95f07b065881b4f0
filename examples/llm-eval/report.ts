// The figures of a run.

import type { Answer, Played } from "./play.js";
import { mean, meanInterval, wilson } from "./stats.js";
import type { Interval } from "./stats.js";

/** Counts the answers of each kind. */
export function tally(games: Played[]): string {
  const count = (kind: Answer) => `${String(games.reduce((sum, game) => sum + game.answers[kind], 0))} ${kind}`;
  return (["played", "illegal", "unreadable", "cut off"] as const).map(count).join(", ");
}

export function report(all: Played[]): string {
  const games = all.filter((game) => game.ending !== "cut off");
  const lines = [...(games.length > 0 ? results(games) : []), `Answers: ${tally(all)}`];
  if (games.length < all.length) {
    lines.push(`Left out: ${String(all.length - games.length)} of ${String(all.length)} games, in which the replies kept being cut off; raise --max-tokens`);
  }
  return lines.join("\n");
}

function results(games: Played[]): string[] {
  const ended = (result: Played["result"]) => games.filter((game) => game.result === result).length;
  const resigned = games.filter((game) => game.ending === "resigned").length;
  const scores = games.map((game) => game.score);
  // The moves of one game are not independent, so each game counts once.
  const regrets = games.filter((game) => game.regrets.length > 0).map((game) => mean(game.regrets));
  return [
    `Won ${String(ended("WIN"))}, drew ${String(ended("DRAW"))}, lost ${String(ended("LOSS"))} (${String(resigned)} resigned at a limit)`,
    `Share won: ${show(ended("WIN") / games.length, wilson(ended("WIN"), games.length))}`,
    `Mean score: ${show(mean(scores), meanInterval(scores))}`,
    regrets.length === 0
      ? "Mean regret: no move was graded"
      : `Mean regret: ${show(mean(regrets), meanInterval(regrets))}, over ${String(regrets.length)} games; unit: ${games[0]?.unit ?? ""}`,
  ];
}

function show(value: number, interval?: Interval): string {
  return `${value.toFixed(3)} (${interval ? `95% interval ${interval.map((end) => end.toFixed(3)).join(" to ")}` : "too few games for an interval"})`;
}
