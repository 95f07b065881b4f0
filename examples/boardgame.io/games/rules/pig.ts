// A plain boardgame.io game with chance and no secrets.

import type { Game } from "boardgame.io";

export const pig: Game<{ banked: Record<string, number>; pot: number }> = {
  name: "pig",
  setup: () => ({ banked: { 0: 0, 1: 0 }, pot: 0 }),
  moves: {
    roll({ G, random, events }) {
      const die = random.D6();
      G.pot = die === 1 ? 0 : G.pot + die;
      if (die === 1) events.endTurn();
    },
    bank({ G, playerID, events }) {
      G.banked[playerID] += G.pot;
      G.pot = 0;
      events.endTurn();
    },
  },
  endIf: ({ G, ctx }) => (G.banked[ctx.currentPlayer] >= 10 ? { winner: ctx.currentPlayer } : undefined),
  ai: { enumerate: (G) => (G.pot > 0 ? [{ move: "roll" }, { move: "bank" }] : [{ move: "roll" }]) },
};
