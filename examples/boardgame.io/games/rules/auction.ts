// A plain boardgame.io game, which knows nothing of Parlor. It has secrets, chance, two phases and a stage.

import type { Game } from "boardgame.io";

export interface Auction {
  /** The prizes to come, in secret order. */
  deck: number[];
  prize: number;
  coins: Record<string, number>;
  bids: Record<string, number>;
  points: Record<string, number>;
}

const each = (players: string[], value: number) => Object.fromEntries(players.map((player) => [player, value]));
const best = (values: Record<string, number>) => Object.keys(values).filter((player) => values[player] === Math.max(...Object.values(values)));

export const auction: Game<Auction> = {
  name: "auction",
  minPlayers: 2,
  maxPlayers: 4,

  validateSetupData: (data?: { coins?: unknown }) => (data && ![3, 5, 7].includes(data.coins as number) ? "coins must be 3, 5 or 7" : undefined),
  setup: ({ ctx, random }, data?: { coins: number }) => ({
    deck: random.Shuffle([2, 3, 4, 5]),
    prize: 0,
    coins: each(ctx.playOrder, data?.coins ?? 5),
    bids: {},
    points: each(ctx.playOrder, 0),
  }),
  playerView: ({ G, playerID }) => ({ ...G, deck: G.deck.map(() => 0), bids: Object.fromEntries(Object.entries(G.bids).filter(([player]) => player === playerID)) }),

  phases: {
    // In turn, each player may trade a point for a die of coins.
    borrow: {
      start: true,
      next: "sell",
      turn: { maxMoves: 1 },
      moves: {
        borrow({ G, playerID, random }) {
          G.coins[playerID] += random.D4();
          G.points[playerID]--;
        },
      },
      endIf: ({ ctx }) => ctx.turn > ctx.numPlayers,
    },
    // A turn sells one prize. Everyone bids at once, and pays.
    sell: {
      turn: {
        activePlayers: { all: "bidding", minMoves: 1, maxMoves: 1 },
        stages: { bidding: { moves: { bid: { redact: true, move({ G, playerID }, coins: number) { G.bids[playerID] = coins; } } } } },
        onBegin({ G }) {
          G.prize = G.deck.pop() ?? 0;
        },
        endIf: ({ G, ctx }) => Object.keys(G.bids).length === ctx.numPlayers,
        onEnd({ G }) {
          for (const player of best(G.bids)) G.points[player] += G.prize;
          for (const [player, bid] of Object.entries(G.bids)) G.coins[player] -= bid;
          G.bids = {};
          G.prize = 0;
        },
      },
    },
  },
  endIf: ({ G }) => (G.deck.length === 0 && G.prize === 0 ? { winner: best(G.points) } : undefined),

  ai: {
    enumerate: (G, ctx, playerID) =>
      ctx.phase === "borrow"
        ? [{ move: "borrow" }, { event: "endTurn" }]
        : Array.from({ length: G.coins[playerID] + 1 }, (_, coins) => ({ move: "bid", args: [coins] })),
  },
};
