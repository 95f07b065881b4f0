// The driver runs in each VM beside a bundle, and answers the calls of frontend.go and simulation.go.
// Arguments and answers are JSON. An answer with several values has one on each line.

import { allowed, given } from "./chance.ts";
import { describe, type Game, type Move } from "./game.ts";
import { toShownJSON } from "./json.ts";
import * as rules from "./rules.ts";
import { seal } from "./sandbox.ts";
import { simulate } from "./simulation.ts";

/** Returns the answer for an exception with which a game refuses a config or a text. It throws any other again. */
function refusal(thrown: unknown): string {
  if (thrown === null || (thrown instanceof Error && ["InternalError", "ReferenceError"].includes(thrown.name))) throw thrown;
  return `refused\n${thrown instanceof Error ? thrown.message : thrown}`;
}

function listActions(game: Game, actions: unknown[]): string {
  return toShownJSON(actions.map((data) => ({ name: rules.nameOf(game, data), data })), "actions");
}

/** Plays an action, and returns its data, the events and the position. */
function play(game: Game, state: unknown, seat: number, action: unknown): string {
  const data = toShownJSON(action, "action");
  const events: string[] = [];
  const tell = (only: number, text: unknown, data: unknown): void => {
    if (typeof text !== "string") throw new Error("the text of an event must be a string");
    if (data !== undefined && (typeof data !== "object" || data === null || Array.isArray(data))) throw new Error("the data of an event must be an object");
    // The data is written now, since apply may go on to change it.
    events.push(toShownJSON({ only, text, data }, "event"));
  };
  const move: Move = {
    random: allowed(game, given),
    tell: (text, data) => tell(0, text, data),
    whisper(only, text, data) {
      if (game.perfectInformation) throw new Error("a game with perfectInformation cannot whisper");
      // Seat 0 would be everyone.
      if (!Number.isInteger(only) || (only as number) < 1) throw new Error("whisper takes a seat, counted from 1, and then the text");
      tell(only as number, text, data);
    },
  };
  rules.apply(game, state, seat, action, move);
  return `${data}\n[${events.join()}]\n${rules.position(game, state, "apply")}`;
}

const operations = {
  describe: (game: Game) => JSON.stringify(describe(game)),

  configure(game: Game, text: string) {
    if (!game.configure) return text === "{}" ? text : refusal("this game has no settings");
    let config: unknown;
    try {
      config = game.configure(JSON.parse(text));
    } catch (thrown) {
      return refusal(thrown);
    }
    return toShownJSON(rules.record("configure", config), "config");
  },

  start: (game: Game, config: string, seats: number) =>
    rules.position(game, game.start({ config: JSON.parse(config), seats, random: allowed(game, given) }), "start"),

  apply(game: Game, text: string, seat: number, name: string) {
    const state: unknown = JSON.parse(text);
    const actions = rules.actions(game, rules.viewOf(game, state, seat), seat);
    const index = actions.findIndex((action) => rules.nameOf(game, action) === name);
    return index < 0 ? "unlisted" : play(game, state, seat, actions[index]);
  },

  parse(game: Game, text: string, seat: number, typed: string) {
    const state: unknown = JSON.parse(text);
    const view = rules.viewOf(game, state, seat);
    let action: unknown;
    try {
      action = game.parse!(view, typed);
    } catch (thrown) {
      return refusal(thrown);
    }
    return action === undefined || action === null ? refusal("that is not a legal move") : play(game, state, seat, action);
  },

  actions: (game: Game, view: string, seat: number) => listActions(game, rules.actions(game, JSON.parse(view), seat)),

  allActions: (game: Game, config: string, seats: number) =>
    listActions(game, rules.list("allActions", game.allActions!(JSON.parse(config), seats))),

  rate(game: Game, text: string, seat: number) {
    const view: unknown = JSON.parse(text);
    return JSON.stringify(rules.actions(game, view, seat).map((action) => rules.rate(game, view, action)));
  },

  illustrate(game: Game, text: string, seat: number, canAct: boolean) {
    const areas = toShownJSON(rules.list("board", game.board!(JSON.parse(text), seat)), "board");
    if (!canAct) return `{"areas":${areas}}`;
    const view: unknown = JSON.parse(text);
    const picks = game.picks && rules.actions(game, view, seat).map((action) => {
      const picks = game.picks!(action, view) ?? [];
      return Array.isArray(picks) ? { picks } : picks;
    });
    return `{"areas":${areas},"moves":${toShownJSON(picks ?? null, "picks")},"prompt":${toShownJSON(game.prompt?.(view, seat) ?? "", "prompt")}}`;
  },

  guess: (game: Game, view: string, seat: number) => rules.position(game, game.guess!(JSON.parse(view), seat, given), "guess"),

  observe(game: Game, view: string, seat: number) {
    const result = game.observe!(JSON.parse(view), seat);
    const bytes = result instanceof Uint8Array ? [...result] : rules.list("observe", result);
    if (bytes.some((byte) => byte !== ((byte as number) & 255))) throw new Error("observe must return whole numbers from 0 to 255");
    return JSON.stringify(bytes);
  },
};

type Operations = Record<string, (...args: unknown[]) => string>;

/**
 * Returns the function that Go calls. TopLevel runs the bundle. Each operation runs it anew, so
 * nothing that a game keeps outside its state reaches another call. Only a test sets keepTopLevel,
 * to find out whether a game depends on that.
 */
export function open(topLevel: (exportGame: (game: Game) => void) => void, keepTopLevel: boolean) {
  seal();
  let kept: Game | undefined;
  let simulation: unknown;

  function load(): Game {
    let game = kept;
    if (!game) topLevel((exported) => (game = exported));
    if (keepTopLevel) kept = game;
    return game!;
  }

  return (operation: string, ...args: unknown[]): string => {
    if (operation === "simulation") return (simulation as Operations)[args.shift() as string]!(...args);
    simulation = operation === "simulate" ? (simulate as (...args: unknown[]) => unknown)(load(), ...args) : undefined;
    return simulation ? "" : (operations as unknown as Operations)[operation]!(load(), ...args);
  };
}
