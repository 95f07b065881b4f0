export { Parlor } from "./parlor.js";
export { Refusal } from "./refusal.js";
export type * from "./types.js";
