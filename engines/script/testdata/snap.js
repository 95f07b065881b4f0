// A game with a secret, teams, moves out of turn, and actions that are objects.
import { defineGame } from "parlor/game";

const turnOf = (flips) => (flips % 4) + 1;

export default defineGame({
  id: "snap",
  rules: "Roll in turn. Any other seat may claim a roll, which adds its pips less 3 to the score.",
  minSeats: 4,
  start: ({ random }) => ({ flips: 0, die: 0, next: 1 + random.int(6), scores: [0, 0, 0, 0] }),
  toAct: ({ flips }) => (flips < 8 ? [turnOf(flips)] : []),
  mayAct: ({ flips, die }) => (die > 0 ? [4, 3, 2, 1].filter((seat) => seat !== turnOf(flips)) : []),
  view: ({ flips, die, scores }) => ({ flips, die, scores }),
  guess: (view, seat, random) => ({ ...view, next: 1 + random.int(6) }),
  actions: ({ flips, die }, seat) => (seat === turnOf(flips) ? ["roll"] : [{ pips: die, claim: true }]),
  apply(state, seat, action, { random, tell }) {
    if (action === "roll") {
      state.flips++;
      state.die = state.next;
      state.next = 1 + random.int(6);
      tell(`{seat:${seat}} rolled ${state.die}.`, { die: state.die });
    } else {
      state.scores[seat - 1] += state.die - 3;
      state.die = 0;
    }
  },
  scores: (state) => state.scores,
  teams: (seats) => Array.from({ length: seats }, (_, i) => (i % 2) + 1),
});
