import type { Game } from "./game.ts";
import { newRandom, type Random } from "./random.ts";

/** Draws from the generator that Go gave the running call. */
declare function nextWord(): number;

export const given = newRandom(() => nextWord());

const none = newRandom(() => {
  throw new Error("a game with perfectInformation has no random; for chance, give it view and guess instead");
});

/** Returns the random that a game gets, if it may have one. */
export function allowed(game: Game, random: Random): Random {
  return game.perfectInformation ? none : random;
}
