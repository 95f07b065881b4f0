import { toJSON, toShownJSON } from "../gen/json.js";
import { seededRandom } from "../gen/random.js";
import type { Game } from "./definition.js";

export interface TestOptions<State, Given> {
  config?: Given;
  /** By default the fewest that the game allows. */
  seats?: number;
  /** Fixes all chance. It does not deal as a session's seed does. */
  seed?: number;
  /** A position to start from. */
  state?: State;
}

export interface GameEvent<Data> {
  text: string;
  data?: Data;
  /** The seat that a whisper is for. */
  to?: number;
}

export interface TestGame<State, Action, View, Data> {
  readonly state: State;
  toAct(): readonly number[];
  view(seat: number): View;
  /** The seat's legal actions; none unless it can act. */
  actions(seat: number): readonly Action[];
  /** Plays a listed action, and returns the events that it told. Any other action throws, and changes nothing. */
  act(seat: number, action: Action): GameEvent<Data>[];
  scores(): readonly number[];
}

/** Starts a game without a server, for a unit test. As on the server, its state passes through JSON at every move. */
export function testGame<State, Action, View, Config, Given, Data extends object>(
  game: Game<State, Action, View, Config, Given, Data>,
  { config = {} as Given, seats = game.minSeats ?? Math.min(2, game.maxSeats ?? 2), seed = 1, state }: NoInfer<TestOptions<State, Given>> = {},
): TestGame<State, Action, View, Data> {
  const random = seededRandom(seed);
  let stored = toJSON(state ?? game.start({ config: game.configure?.(config) ?? ({} as Config), seats, random }), "state");
  const load = () => JSON.parse(stored) as State;
  const table: TestGame<State, Action, View, Data> = {
    get state() {
      return load();
    },
    toAct: () => game.toAct(load()),
    view: (seat) => JSON.parse(game.view ? toShownJSON(game.view(load(), seat, table.toAct().length === 0), "view") : stored) as View,
    actions(seat) {
      const toAct = table.toAct();
      const canAct = toAct.includes(seat) || (toAct.length > 0 && game.mayAct?.(load()).includes(seat));
      return canAct ? game.actions(table.view(seat), seat) : [];
    },
    act(seat, action) {
      const name = (of: Action) => game.name?.(of) ?? JSON.stringify(of);
      const legal = table.actions(seat);
      const listed = legal.find((other) => name(other) === name(action));
      if (listed === undefined) throw new Error(`seat ${seat} cannot play ${name(action)}; it can play ${legal.map(name).join(", ") || "nothing now"}`);

      const events: GameEvent<Data>[] = [];
      const add = (event: object) => void events.push(JSON.parse(toShownJSON(event, "event")) as GameEvent<Data>);
      const next = load();
      game.apply(next, seat, listed, { random, tell: (text, data) => { add({ text, data }); }, whisper: (to, text, data) => { add({ text, data, to }); } });
      stored = toJSON(next, "state");
      return events;
    },
    scores: () => game.scores(load()),
  };
  return table;
}
