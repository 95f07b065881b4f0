// Stored games replay through this file, so what it draws from the same words must never change.

/** The only source of chance in a game. */
export interface Random {
  /** Returns a whole number from 0 to n − 1. */
  int(n: number): number;
  /** Returns a number from 0 up to, but not including, 1. */
  float(): number;
  /** Returns one item of a list that is not empty. */
  pick<T>(list: readonly T[]): T;
  /** Shuffles a list in place, and returns it. */
  shuffle<T>(list: T[]): T[];
}

const WORDS = 2 ** 32;

/** Makes a Random of a source of unsigned 32-bit words. */
export function newRandom(next: () => number): Random {
  const below = (n: number): number => {
    // Words past the last whole multiple of n would favour the low numbers.
    const limit = WORDS - (WORDS % n);
    let word = next();
    while (word >= limit) word = next();
    return word % n;
  };
  return {
    int(n) {
      if (!Number.isInteger(n) || n < 1 || n > WORDS) {
        throw new RangeError(`random.int takes a whole number from 1 to 2^32, not ${n}`);
      }
      return below(n);
    },
    float: () => ((next() >>> 11) * WORDS + next()) / 2 ** 53,
    pick(list) {
      if (!(list?.length > 0)) throw new RangeError("random.pick takes a list that is not empty");
      return list[below(list.length)]!;
    },
    shuffle(list) {
      if (!Array.isArray(list)) throw new TypeError("random.shuffle takes a list");
      for (let i = list.length - 1; i > 0; i--) {
        const j = below(i + 1);
        const item = list[i]!;
        list[i] = list[j]!;
        list[j] = item;
      }
      return list;
    },
  };
}

/** Returns the nth word of a quick sequence. It can be predicted, so sessions do not use it. */
export function quickWord(seed: number, n: number): number {
  // A Weyl sequence, mixed as MurmurHash3 finishes a hash.
  let word = (seed + Math.imul(n, 0x9e3779b9)) | 0;
  word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return (word ^ (word >>> 16)) >>> 0;
}

/** Makes a Random for unit tests. */
export function seededRandom(seed: number): Random {
  let n = 0;
  return newRandom(() => quickWord(seed, ++n));
}
