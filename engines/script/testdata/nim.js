// A game with perfect information that can be solved, and trained on.
import { defineGame } from "parlor/game";

export default defineGame({
  id: "nim",
  rules: "Take one to three stones. Whoever takes the last one wins.",
  perfectInformation: true,
  start: () => ({ stones: 10, turn: 1 }),
  toAct: ({ stones, turn }) => (stones > 0 ? [turn] : []),
  actions: ({ stones }) => [1, 2, 3].filter((n) => n <= stones),
  apply(state, seat, n) {
    state.stones -= n;
    state.turn = 3 - seat;
  },
  scores: ({ stones, turn }) => [1, 2].map((seat) => (stones === 0 && seat !== turn ? 1 : 0)),
  board: ({ stones }) => [{ pieces: Array.from({ length: stones }, (_, i) => ({ id: i + 1, shape: "disc" })) }],
  picks: (n) => [n],
  observe: ({ stones }) => Uint8Array.of(stones),
  allActions: () => [1, 2, 3],
});
