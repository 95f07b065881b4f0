// Makes a Parlor game of a boardgame.io game. That library's own reducer plays every move, so phases, stages, hooks and
// plugins work as they do there. Its player "0" is seat 1.

import type { Ctx, Game as Boardgame, State as Store } from "boardgame.io";
import { CreateGameReducer, getFilterPlayerView, InitializeGame, ProcessGameConfig } from "boardgame.io/internal";
import type { Game, Random } from "parlor/game";

/** What is left of boardgame.io's state without its log and its undo. A view has the same shape, after playerView. */
export interface State<G> {
  G: G;
  ctx: Ctx;
  plugins: Store["plugins"];
}

/** An item of `ai.enumerate`. */
export type Action = { move: string; args: unknown[] } | { event: string; args: unknown[] };

type SetupData = Record<string, unknown>;
type Served<G> = Game<State<G>, Action, State<G>, SetupData>;

const playerOf = (seat: number) => String(seat - 1);
const seatsOf = (ctx: Ctx) => Array.from({ length: ctx.numPlayers }, (_, i) => i + 1);
const typeOf = (action: Action) => ("move" in action ? action.move : action.event);
const name = (action: Action) => [typeOf(action), ...action.args.map((arg) => (typeof arg === "string" ? arg : JSON.stringify(arg)))].join(" ");
/** Drops what is undefined, as boardgame.io's stores do. */
const keep = <G>({ G, ctx, plugins }: State<G>) => JSON.parse(JSON.stringify({ G, ctx, plugins })) as State<G>;
const restore = <G>(state: State<G>): Store<G> => ({ ...state, _undo: [], _redo: [], _stateID: 0 });
const newSeed = (random: Random) => [1, 2, 3, 4].map(() => random.int(2 ** 32)).join();

/** `extras` has the id and the rules, and may add or replace any other part of the definition, such as `board` or `scores`. */
export function fromBoardgame<G>(boardgame: Boardgame<G>, extras: Pick<Served<G>, "id" | "rules"> & Partial<Served<G>>): Served<G> {
  const { ai, minPlayers: minSeats = 2, maxPlayers: maxSeats = minSeats } = boardgame;
  if (!ai) throw new Error("a boardgame.io game needs ai.enumerate, which lists its moves");
  const game = ProcessGameConfig({ ...boardgame, disableUndo: true });
  const reduce = CreateGameReducer({ game });
  const filter = getFilterPlayerView(game);
  const setupData = (config: SetupData) => (Object.keys(config).length > 0 ? config : undefined);

  function view(state: State<G>, seat: number): State<G> {
    const { args } = filter(seat > 0 ? playerOf(seat) : null, { type: "update", args: ["", restore(state)] });
    return keep(args[1] as Store<G>);
  }

  const actions = ({ G, ctx }: State<G>, seat: number): Action[] =>
    ai.enumerate(G, ctx, playerOf(seat)).map((item) => {
      const type = "payload" in item ? item.payload.type : "move" in item ? item.move : item.event;
      const given: unknown = ("payload" in item ? item.payload : item).args;
      const args = given === undefined ? [] : [given].flat();
      return "event" in item || ("type" in item && item.type === "GAME_EVENT") ? { event: type, args } : { move: type, args };
    });

  return {
    minSeats,
    maxSeats,
    view,
    actions,
    name,

    configure(config) {
      // The number of seats is not known yet, so only what suits no table is refused here.
      const faults = Array.from({ length: maxSeats - minSeats + 1 }, (_, i) => game.validateSetupData?.(setupData(config), minSeats + i));
      if (faults.every(Boolean)) throw new Error(faults[0]);
      return config;
    },

    start({ config, seats, random }) {
      const fault = game.validateSetupData?.(setupData(config), seats);
      if (fault) throw new Error(fault);
      return keep<G>(InitializeGame({ game: { ...game, seed: newSeed(random) }, numPlayers: seats, setupData: setupData(config) }));
    },

    toAct(state) {
      const { ctx } = state;
      if (ctx.gameover !== undefined) return [];
      const { activePlayers } = ctx;
      if (!activePlayers) return [Number(ctx.currentPlayer) + 1];
      // A stage may leave an active player with nothing to do.
      return seatsOf(ctx).filter((seat) => playerOf(seat) in activePlayers && actions(view(state, seat), seat).length > 0);
    },

    apply(state, seat, action, { random, tell }) {
      // Each move's chance comes from the session, so the state foretells no roll.
      const plugins = { ...state.plugins, random: { data: { seed: newSeed(random) } } };
      const payload = { type: typeOf(action), args: action.args, playerID: playerOf(seat) };
      const next = reduce(restore({ ...state, plugins }), "move" in action ? { type: "MAKE_MOVE", payload } : { type: "GAME_EVENT", payload });
      if (next.transients?.error) throw new Error(`ai.enumerate listed a ${typeOf(action)} that the game refuses: ${next.transients.error.type}`);
      Object.assign(state, keep<G>(next));
      tell(`{seat:${seat}} played ${next.deltalog?.[0]?.redact ? typeOf(action) : name(action)}.`);
    },

    /** A winner, or each of a list of winners, scores 1. */
    scores({ ctx }) {
      const winners = [(ctx.gameover as { winner?: unknown } | undefined)?.winner].flat().map(String);
      return seatsOf(ctx).map((seat) => Number(winners.includes(playerOf(seat))));
    },

    // Where nothing is hidden, the view is the state, and the bots can search.
    ...(!boardgame.playerView && !boardgame.plugins?.length && { guess: keep<G> }),
    ...extras,
  };
}
