// What a script gives to `parlord --games`. docs/reference/scripts.md is the reference.

import type { Random } from "../gen/random.js";

/** Returns the game as it is, with its types worked out. A script's default export is the result. */
export function defineGame<State, Action, View = State, Config = NoSettings, Given = Partial<Config>, Data extends object = AnyData, Id extends string = string>(
  game: Game<State, Action, View, Config, Given, Data, Id> & ({ perfectInformation: true } | { view: unknown }),
): Game<State, Action, View, Config, Given, Data, Id> {
  return game;
}

type NoSettings = Record<string, never>;
type AnyData = Record<string, unknown>;

/** The rules of a game. Its state, views, actions and config are plain JSON, and seats count from 1. */
export interface Game<State, Action, View = State, Config = NoSettings, Given = Partial<Config>, Data extends object = AnyData, Id extends string = string> {
  /** In snake case, such as "tic_tac_toe". */
  id: Id;
  title?: string;
  /** The rules, for players to read. */
  rules: string;
  /** How moves are typed. */
  syntax?: string;
  version?: number;
  minSeats?: number;
  maxSeats?: number;
  /** In place of `view` and `guess`: everyone sees the state, and there is no chance. */
  perfectInformation?: boolean;

  /** Returns the config with its defaults, or throws to refuse it. */
  configure?: (given: Given) => Config;
  /** Returns the first state. */
  start: (table: { config: Config; seats: number; random: Random }) => State;
  /** The seats that must act; none once the game is over. */
  toAct: (state: State) => readonly number[];
  /** The seats that may act out of turn. */
  mayAct?: (state: State) => readonly number[];
  /** What a seat may know. Seat 0 is a spectator. */
  view?: (state: State, seat: number, over: boolean) => View;
  /** The legal actions of a seat that can act. */
  actions: (view: View, seat: number) => readonly Action[];
  /** Changes the state by a legal action. */
  apply: (state: State, seat: number, action: Action, move: Move<Data>) => void;
  /** A whole number for each seat. */
  scores: (state: State) => readonly number[];
  /** Each seat's place, from 1. By default the highest score is first. */
  places?: (state: State) => readonly number[];
  /** Each seat's team, from 1. */
  teams?: (seats: number) => readonly number[];

  /** A move's text. Strings and numbers need none. */
  name?: (action: Action) => string;
  /** Reads a move that is not listed, or throws to refuse it. */
  parse?: (view: View, text: string) => Action;

  /** Returns a whole state that the seat could be in. It gives a game with secrets its bots. */
  guess?: (view: View, seat: number, random: Random) => State;
  /** A quick judgement of an action: the higher, the better. */
  rate?: (view: View, action: Action) => number;

  /** The pieces to draw. */
  board?: (view: View, seat: number) => readonly Area[];
  /** The pieces to press for an action. */
  picks?: (action: Action, view: View) => Picks;
  /** Tells a seat that can act what to do. */
  prompt?: (view: View, seat: number) => string;

  /** The view as bytes, always equally many. With `allActions`, it makes the game a training environment. */
  observe?: (view: View, seat: number) => ArrayLike<number>;
  /** Every action that can ever be listed. */
  allActions?: (config: Config, seats: number) => readonly Action[];
}

/** What `apply` may use. `Data` is the type of its events' data. In a text, `{seat:2}` refers to a seat. */
export interface Move<Data extends object = AnyData> {
  random: Random;
  /** Adds an event for everyone. */
  tell: (text: string, data?: Data) => void;
  /** Adds an event for one seat. */
  whisper: (seat: number, text: string, data?: Data) => void;
}

/** A group of pieces on the board. */
export interface Area {
  id?: string | undefined;
  title?: string | undefined;
  /** Its owner. */
  seat?: number | undefined;
  /** A row by default. */
  layout?: "ROW" | "GRID" | "PILE" | undefined;
  /** The width of a grid. */
  columns?: number | undefined;
  pieces: readonly Piece[];
}

export interface Piece {
  /** Unique on the board. A piece needs one to be picked, or to glide when it moves. */
  id?: string | undefined;
  /** A cell by default. */
  shape?: "CELL" | "DISC" | "CARD" | "DIE" | "TEXT" | undefined;
  label?: string | undefined;
  /** A name such as "red", or a seat's colour, such as "seat1". */
  color?: string | undefined;
  faceDown?: boolean | undefined;
  marked?: boolean | undefined;
  /** For screen readers. */
  description?: string | undefined;
}

/** The ids of the pieces to press. A move without any is a button. */
export type Picks = readonly string[] | { picks: readonly string[]; anyOrder?: boolean };
