import type { Random } from "./random.ts";

/** What apply is given beside the action. */
export interface Move {
  random: Random;
  tell(text: unknown, data?: unknown): void;
  whisper(seat: unknown, text: unknown, data?: unknown): void;
}

/** A definition as the driver sees it, which trusts no result. Authors have the types of parlor/game. */
export interface Game {
  id: string;
  rules: string;
  title?: string;
  syntax?: string;
  version?: number;
  minSeats?: number;
  maxSeats?: number;
  perfectInformation?: boolean;

  start(given: { config: unknown; seats: number; random: Random }): unknown;
  toAct(state: unknown): unknown;
  actions(view: unknown, seat: number): unknown;
  apply(state: unknown, seat: number, action: unknown, move: Move): unknown;
  scores(state: unknown): unknown;

  view?(state: unknown, seat: number, over: boolean): unknown;
  configure?(given: unknown): unknown;
  name?(action: unknown): unknown;
  parse?(view: unknown, text: string): unknown;
  mayAct?(state: unknown): unknown;
  places?(state: unknown): unknown;
  teams?(seats: number): unknown;
  guess?(view: unknown, seat: number, random: Random): unknown;
  rate?(view: unknown, action: unknown): unknown;
  board?(view: unknown, seat: number): unknown;
  picks?(action: unknown, view: unknown): unknown;
  prompt?(view: unknown, seat: number): unknown;
  observe?(view: unknown, seat: number): unknown;
  allActions?(config: unknown, seats: number): unknown;
}

const REQUIRED = ["id", "rules", "start", "toAct", "actions", "apply", "scores"];
const FIELDS = {
  string: ["id", "rules", "title", "syntax"],
  number: ["version", "minSeats", "maxSeats"],
  boolean: ["perfectInformation"],
  function: [
    "start", "toAct", "actions", "apply", "scores", "view", "configure", "name", "parse", "mayAct", "places", "teams",
    "guess", "rate", "board", "picks", "prompt", "observe", "allActions",
  ],
};
/** Each of these functions would never be called without the other. */
const NEEDS = { picks: "board", prompt: "board", observe: "allActions", allActions: "observe" };

/** Checks a definition, and returns its fields with true in place of each function. */
export function describe(game: unknown): Record<string, unknown> {
  if (typeof game !== "object" || game === null) throw new Error("its default export must be defineGame({…})");
  const has = Object.fromEntries(Object.entries(game).filter(([, value]) => value !== undefined));
  for (const [name, value] of Object.entries(has)) {
    // Refusing other names finds misspellings, and keeps them free for later releases.
    const type = Object.entries(FIELDS).find(([, names]) => names.includes(name))?.[0];
    if (!type) throw new Error(`a game has no field ${name}; its functions are ${FIELDS.function.join(", ")}`);
    if (typeof value !== type) throw new Error(`${name} must be a ${type}`);
    if (type === "number" && !(value > 0 && value === (value | 0))) throw new Error(`${name} must be a whole number above 0`);
    if (type !== "function") continue;
    if (/Async|Generator/.test(value.constructor.name)) throw new Error(`${name} cannot be async or a generator; a game's functions return at once`);
    has[name] = true;
  }
  const missing = REQUIRED.filter((name) => !has[name]);
  if (missing.length > 0) throw new Error(`the game lacks ${missing.join(", ")}`);
  if (!/^[a-z][a-z0-9]*(_[a-z0-9]+)*$/.test(has.id)) throw new Error(`the id must be in snake case, such as tic_tac_toe, not ${JSON.stringify(has.id)}`);
  if (!has.view && !has.perfectInformation) throw new Error("the game lacks view; if it has neither secrets nor chance, set perfectInformation: true");
  if (has.perfectInformation && (has.view || has.guess)) throw new Error("with perfectInformation everyone sees the state, so the game cannot have view or guess");
  for (const [name, other] of Object.entries(NEEDS)) {
    if (has[name] && !has[other]) throw new Error(`the game has ${name}, so it needs ${other} too`);
  }
  return has;
}
