import { allowed, given } from "./chance.ts";
import type { Game, Move } from "./game.ts";
import { newRandom, quickWord } from "./random.ts";
import * as rules from "./rules.ts";

const ignore = (): void => {};

/**
 * Is the side of an adapter.Simulation that lives in the VM. Origin is a view if seat has to guess,
 * and otherwise a state. With givenLuck, each move's luck comes from Go and not from the seed.
 */
export function simulate(game: Game, origin: string, seat: number, greed: number, givenLuck: boolean) {
  const guesses = seat > 0 && !game.perfectInformation;
  let state: unknown;
  let seed = 0;
  let moves = 0;
  /** Has the actions of the seats that the last turn asked. */
  let listed: unknown[][] = [];
  /** Counts what Go reckons work from, since the last answer. */
  let count = { moves: 0, actions: 0, bytes: 0 };

  // Each move draws from a sequence of its own, and its playout's choice from another.
  let sequence = 0;
  let drawn = 0;
  const luck = newRandom(() => quickWord(sequence, ++drawn));
  const move: Move = { random: allowed(game, givenLuck ? given : luck), tell: ignore, whisper: ignore };

  function answer(result: unknown): string {
    const text = JSON.stringify({ count, result });
    count = { moves: 0, actions: 0, bytes: 0 };
    return text;
  }

  function read(text: string): unknown {
    count.bytes += text.length;
    return JSON.parse(text);
  }

  function actionsOf(view: unknown, actor: number): unknown[] {
    const actions = rules.actions(game, view, actor);
    count.actions += actions.length;
    return actions;
  }

  function listFor(actor: number): unknown[] {
    // Go counts the first move in the list of the origin, whose keys may be in another order than a guess's.
    const view = guesses && moves === 0 && actor === seat ? read(origin) : rules.viewOf(game, state, actor);
    return actionsOf(view, actor);
  }

  function play(actor: number, action: unknown): void {
    sequence = quickWord(seed, ++moves);
    drawn = 0;
    count.moves++;
    rules.apply(game, state, actor, action, move);
  }

  function turn(): string {
    const toAct = rules.toAct(game, state);
    const mayAct = rules.mayAct(game, state, toAct);
    listed = [];
    const choices = [...mayAct, ...toAct.slice(0, 1)].map((actor) => (listed[actor] = listFor(actor)).length);
    return answer({ toAct, mayAct, choices });
  }

  function choose(actor: number): unknown {
    const view = rules.viewOf(game, state, actor);
    const actions = actionsOf(view, actor);
    if (actions.length === 0) throw new Error(`seat ${actor} is to act, but actions returned none`);
    if (actions.length === 1) return actions[0];
    const word = quickWord(seed, ~moves);
    const first = (word >>> 8) % actions.length;
    if (!game.rate || (word & 255) >= greed * 256) return actions[first];

    let best: unknown;
    let highest = -Infinity;
    for (let i = 0; i < actions.length; i++) {
      const action = actions[(first + i) % actions.length];
      const value = rules.rate(game, view, action);
      if (value <= highest) continue;
      best = action;
      highest = value;
    }
    count.actions += 2 * actions.length;
    return best;
  }

  return {
    restart(newSeed: number): string {
      seed = sequence = newSeed;
      moves = drawn = 0;
      state = read(origin);
      // A guess may share lists with itself or with constants, which a stored state never does.
      if (guesses) state = read(JSON.stringify(rules.record("guess", game.guess!(state, seat, luck))));
      return turn();
    },

    names(actor: number): string {
      const actions = listed[actor] ?? listFor(actor);
      count.actions += actions.length;
      return answer(actions.map((action) => rules.nameOf(game, action)));
    },

    play(actor: number, index: number): string {
      const actions = listed[actor] ?? listFor(actor);
      if (index >= actions.length) throw new Error(`actions gave seat ${actor} fewer actions than before, for the same view`);
      play(actor, actions[index]);
      return turn();
    },

    playOut(limit: number): string {
      listed = [];
      for (let i = 0; i < limit; i++) {
        const actor = rules.toAct(game, state)[0];
        if (actor === undefined) break;
        play(actor, choose(actor));
      }
      return answer(rules.status(game, state));
    },

    position: (): string => answer(rules.position(game, state, "apply")),

    successors(text: string): string {
      const before = read(text);
      const actor = rules.toAct(game, before)[0]!;
      const actions = actionsOf(before, actor);
      // One call could not hold or finish so many. With none, the solver gives way to the tree search.
      if (actions.length > 500 || actions.length * text.length > 1 << 20) return answer([]);
      const positions = actions.map((action) => {
        const after = read(text);
        rules.apply(game, after, actor, action, move);
        count.moves++;
        count.bytes += 2 * text.length;
        return rules.position(game, after, "apply");
      });
      return answer(positions);
    },
  };
}
