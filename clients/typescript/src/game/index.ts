export * from "./definition.js";
export { testGame } from "./test-game.js";
export type { GameEvent, TestGame, TestOptions } from "./test-game.js";
export { seededRandom } from "../gen/random.js";
export type { Random } from "../gen/random.js";
