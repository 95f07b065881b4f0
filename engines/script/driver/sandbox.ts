// The engine has no files, network or timers. This file removes what else could differ between two
// runs of the same call: the clock, the time zone, chance, the collector, and writable globals.

import { toJSON } from "./json.ts";

const globals = globalThis as unknown as Record<string, unknown>;

function refuse(message: string): () => never {
  return () => {
    throw new ReferenceError(message);
  };
}

/** Leaves Date only what depends on no clock and no time zone. */
function stopClocks(): void {
  const noClock = "is not available, since a game must replay alike; count moves in the state, or give the session a turnLimit or a timeBank";
  const methods = Date.prototype as unknown as Record<string, unknown>;
  for (const name of Object.getOwnPropertyNames(methods)) {
    const inUTC = name.replace(/^[gs]et/, "$&UTC");
    if (inUTC in methods) methods[name] = methods[inUTC];
    if (/^to(Locale)?(Date|Time)?String$|^[gs]etYear$/.test(name)) methods[name] = refuse(`Date's ${name} is not available; use toISOString`);
  }
  Date.prototype.getTimezoneOffset = () => 0;
  Date.now = refuse(`Date.now() ${noClock}`);
  Date.parse = refuse("Date.parse is not available, since it depends on the time zone; use Date.UTC");
  globals.Date = methods.constructor = new Proxy(Date, {
    apply: refuse(`Date() ${noClock}`),
    construct(target, given: unknown[], subclass) {
      if (given.length === 0) throw new ReferenceError(`new Date() ${noClock}`);
      if (given.length > 1 || typeof given[0] !== "number") throw new ReferenceError("new Date takes only a number here, such as Date.UTC gives");
      return Reflect.construct(target, given, subclass);
    },
  });
}

/** Prepares the globals for a game's code, and locks them. */
export function seal(): void {
  stopClocks();
  Math.random = refuse("Math.random() is not available, since a game must replay alike; use the random that start, apply and guess are given");
  for (const name of ["setTimeout", "setInterval", "fetch"]) {
    globals[name] = refuse(`${name} is not available: a game has no timers, files or network`);
  }
  for (const name of ["WeakRef", "FinalizationRegistry", "Atomics", "SharedArrayBuffer"]) delete globals[name];
  // What a game prints could hold its secrets, so it goes nowhere.
  globals.console = Object.fromEntries(["debug", "error", "info", "log", "warn"].map((name) => [name, () => {}]));
  globals.structuredClone = (value: unknown): unknown => JSON.parse(toJSON(value, "the argument of structuredClone"));

  for (const name of Object.getOwnPropertyNames(globals)) {
    const value = Object.freeze(globals[name]) as { prototype?: object } | undefined;
    // Freezing a prototype would also forbid assignments such as error.name = "Refused".
    Object.preventExtensions(value?.prototype);
  }
}
