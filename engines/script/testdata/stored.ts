import { defineGame } from "parlor/game";

export default defineGame({
  id: "stored",
  rules: "Draw every kind of number.",
  minSeats: 1,
  start: ({ random }) => ({ dealt: random.shuffle(["a", "b", "c", "d", "e", "f"]).join("") }),
  toAct: () => [1],
  view: (state) => state,
  actions: () => ["draw", "fail"],
  scores: () => [0],
  apply(state, seat, action, { random }) {
    const drawn = { die: random.int(6), large: random.int(2 ** 31 + 1), float: random.float(), picked: random.pick([..."wxyz"]) };
    Object.assign(state, drawn);
    if (action === "fail") throw new Error("as asked");
  },
});
