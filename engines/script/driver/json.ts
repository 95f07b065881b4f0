/**
 * Writes a state as JSON. It throws if reading that back would give anything else, and says where
 * the value at fault is, starting from name.
 */
export function toJSON(value: unknown, name: string): string {
  const text = write(value, name, false);
  check(value, name, false);
  return text;
}

/** Is like toJSON for what is only shown, where a property that is undefined is simply left out. */
export function toShownJSON(value: unknown, name: string): string {
  const text = write(value, name, true);
  // JSON writes what it cannot hold as null or {}, so most values need no slow walk.
  if (text === undefined || text.indexOf("null") >= 0 || text.indexOf("{}") >= 0) check(value, name, true);
  return text;
}

function write(value: unknown, name: string, shown: boolean): string {
  try {
    return JSON.stringify(value);
  } catch (error) {
    check(value, name, shown, []);
    throw error;
  }
}

function check(value: unknown, name: string, shown: boolean, parents?: object[]): void {
  const fault = findFault(value, shown, parents);
  if (fault) throw new Error(name + fault);
}

const { isArray } = Array;
const { getPrototypeOf, prototype: plain } = Object;

/**
 * Returns the path to the first value that JSON cannot hold, with what is wrong with it. It finds a
 * cycle only if it is given a list for the parents, which is slow.
 */
function findFault(value: unknown, shown: boolean, parents?: object[]): string | undefined {
  if (typeof value !== "object") {
    if (typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) return undefined;
    const what = value === undefined || typeof value === "number" ? value : `a ${typeof value}`;
    return ` is ${what}, which JSON cannot hold${value === undefined ? "; use null" : ""}`;
  }
  if (value === null) return undefined;
  if (parents) {
    if (parents.includes(value)) return " contains itself, and JSON cannot hold a cycle";
    parents = [...parents, value];
  }

  // Most values are strings or small whole numbers, and a call for each would double the cost.
  if (isArray(value)) {
    for (let i = 0, length = value.length; i < length; i++) {
      const item: unknown = value[i];
      if (typeof item === "string" || (typeof item === "number" && item === (item | 0))) continue;
      const fault = findFault(item, shown, parents);
      if (fault) return `[${i}]${fault}`;
    }
    return undefined;
  }
  const prototype: unknown = getPrototypeOf(value);
  if (prototype !== plain && prototype !== null) {
    if (value instanceof Promise) return " is a Promise, but a game's functions cannot be async";
    return ` is a ${value.constructor?.name || "class's instance"}, which JSON cannot hold; use a plain object or a list`;
  }
  for (const key in value) {
    const item = (value as Record<string, unknown>)[key];
    if (typeof item === "string" || (shown && item === undefined)) continue;
    const fault = findFault(item, shown, parents);
    if (fault) return `.${key}${fault}`;
  }
  return undefined;
}
