// These functions call a game's own, and check what they return.

import type { Game, Move } from "./game.ts";
import { toJSON, toShownJSON } from "./json.ts";

/** Is adapter.Status. */
export interface Status {
  toAct: number[];
  mayAct: number[];
  scores: number[];
  places?: number[];
  teams?: number[];
}

/** Returns the error for a result of the wrong kind. It shows no value, which could be a secret. */
export function wrongResult(name: string, wanted: string, result: unknown): Error {
  if (result instanceof Promise) return new Error(`${name} returned a Promise, but a game's functions cannot be async`);
  const kind = result === undefined || result === null ? "nothing" : Array.isArray(result) ? "a list" : `a value of type ${typeof result}`;
  return new Error(`${name} must return ${wanted}, but returned ${kind}`);
}

export function list(name: string, result: unknown): unknown[] {
  if (!Array.isArray(result)) throw wrongResult(name, "a list", result);
  return result;
}

export function record(name: string, result: unknown): object {
  if (typeof result !== "object" || result === null || Array.isArray(result)) throw wrongResult(name, "an object", result);
  return result;
}

function integers(name: string, result: unknown): number[] {
  const items = list(name, result);
  for (let i = 0; i < items.length; i++) {
    const item = items[i];
    if (!Number.isSafeInteger(item)) throw new Error(`${name} must return whole numbers, not ${typeof item === "number" ? item : `a value of type ${typeof item}`}`);
  }
  return items as number[];
}

function seatsOf(name: string, result: unknown): number[] {
  const seats = integers(name, result);
  return seats.length < 2 ? seats : [...new Set(seats)].sort((a, b) => a - b);
}

export function toAct(game: Game, state: unknown): number[] {
  return seatsOf("toAct", game.toAct(state));
}

export function mayAct(game: Game, state: unknown, mustAct: number[]): number[] {
  return game.mayAct && mustAct.length > 0 ? seatsOf("mayAct", game.mayAct(state)) : [];
}

export function status(game: Game, state: unknown): Status {
  const mustAct = toAct(game, state);
  const scores = integers("scores", game.scores(state));
  return {
    toAct: mustAct,
    mayAct: mayAct(game, state, mustAct),
    scores,
    places: game.places && integers("places", game.places(state)),
    teams: game.teams && integers("teams", game.teams(scores.length)),
  };
}

export function viewOf(game: Game, state: unknown, seat: number): unknown {
  return game.view ? game.view(state, seat, false) : state;
}

export function actions(game: Game, view: unknown, seat: number): unknown[] {
  return list("actions", game.actions(view, seat));
}

export function nameOf(game: Game, action: unknown): string {
  const name = game.name ? game.name(action) : action;
  // Go replaces half of a character, as slice can leave of an emoji, and then asks for that name.
  if (typeof name === "string" || typeof name === "number") return String(name).toWellFormed();
  if (game.name) throw wrongResult("name", "a string", name);
  // The keys of a view may come in any order, and those of an action with them.
  return JSON.stringify(action, (_, value) => {
    if (typeof value === "string") return value.toWellFormed();
    return value?.constructor === Object ? Object.fromEntries(Object.keys(value).sort().map((key) => [key.toWellFormed(), value[key]])) : value;
  });
}

export function rate(game: Game, view: unknown, action: unknown): number {
  const value = game.rate!(view, action);
  if (!Number.isFinite(value)) throw wrongResult("rate", "a finite number", value);
  return value as number;
}

export function apply(game: Game, state: unknown, seat: number, action: unknown, move: Move): void {
  const result = game.apply(state, seat, action, move);
  // An arrow function returns its last value by accident, so only two kinds of result are mistakes.
  if (typeof result !== "object" || result === null || result === state) return;
  if (result instanceof Promise) throw wrongResult("apply", "nothing", result);
  if (Object.keys(state as object).every((key) => key in result)) throw new Error("apply must change the state that it is given, and not return a new one");
}

/** Returns the lines of an adapter.Position: the status, the state, and each view. */
export function position(game: Game, state: unknown, madeBy: string): string {
  const stored = toJSON(record(madeBy, state), `after ${madeBy}, state`);
  const now = status(game, state);
  const lines = [JSON.stringify(now), stored];
  const views: WrittenView[] = [];
  for (const over of game.view ? [false, true] : []) {
    for (let seat = 0; seat <= now.scores.length; seat++) {
      const view = writeView(record("view", game.view!(state, seat, over)), views[over ? seat : 0]);
      views.push(view);
      lines.push(view.text);
    }
  }
  return lines.join("\n");
}

/** A view's JSON, with the value and the JSON of each of its fields. */
interface WrittenView {
  text: string;
  fields: Record<string, { value: unknown; text: string } | undefined>;
}

/**
 * Writing JSON is most of what a move costs, and views have much in common. So a field that is the
 * very same in an earlier view is not written again. The viewer must be allowed to see that view.
 */
function writeView(view: object, earlier?: WrittenView): WrittenView {
  const fields: WrittenView["fields"] = { __proto__: null } as never;
  if (Object.getPrototypeOf(view) !== Object.prototype) return { text: toShownJSON(view, "view"), fields };
  let text = "";
  for (const key in view) {
    const value = (view as Record<string, unknown>)[key];
    if (value === undefined) continue;
    let field = earlier?.fields[key];
    if (field?.value !== value) field = { value, text: JSON.stringify(key) + ":" + toShownJSON(value, "view." + key) };
    fields[key] = field;
    text = text ? text + "," + field.text : field.text;
  }
  return { text: "{" + text + "}", fields };
}
