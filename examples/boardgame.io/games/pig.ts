import { fromBoardgame } from "../adapter.js";
import { pig } from "./rules/pig.js";

export default fromBoardgame(pig, {
  id: "pig",
  rules: "Roll a die into the pot as often as you dare, and then bank the pot. A 1 loses the pot and the turn. The first to bank 10 wins.",
});
