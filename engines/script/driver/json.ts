/**
 * Writes a state as JSON. It throws if reading that back would give anything else, and says where
 * the value at fault is, starting from name.
 */
export function toJSON(value: unknown, name: string): string {
  check(value, name, false);
  return JSON.stringify(value);
}

/** Is like toJSON for what is only shown, where a property that is undefined is simply left out. */
export function toShownJSON(value: unknown, name: string): string {
  let text: string | undefined;
  try {
    text = JSON.stringify(value);
  } catch (error) {
    check(value, name, true);
    throw error;
  }
  // JSON writes what it cannot hold as null or {}, so most values need no slow walk.
  if (text === undefined || text.includes("null") || text.includes("{}")) check(value, name, true);
  return text;
}

function check(value: unknown, name: string, shown: boolean): void {
  const fault = findFault(value, [], shown);
  if (fault) throw new Error(name + fault);
}

/** Returns the path to the first value that JSON cannot hold, with what is wrong with it. */
function findFault(value: unknown, parents: object[], shown: boolean): string | undefined {
  if (typeof value === "string" || typeof value === "boolean" || value === null || Number.isFinite(value)) return undefined;
  if (typeof value !== "object") {
    const what = value === undefined || typeof value === "number" ? value : `a ${typeof value}`;
    return ` is ${what}, which JSON cannot hold${value === undefined ? "; use null" : ""}`;
  }
  if (parents.includes(value)) return " contains itself, and JSON cannot hold a cycle";

  parents.push(value);
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) {
      const item: unknown = value[i];
      // Most items are strings or small whole numbers, and a call for each would double the cost.
      if (typeof item === "string" || (typeof item === "number" && item === (item | 0))) continue;
      const fault = findFault(item, parents, shown);
      if (fault) return `[${i}]${fault}`;
    }
  } else {
    const prototype = Object.getPrototypeOf(value);
    if (prototype !== Object.prototype && prototype !== null) {
      if (value instanceof Promise) return " is a Promise, but a game's functions cannot be async";
      return ` is a ${value.constructor?.name || "class's instance"}, which JSON cannot hold; use a plain object or a list`;
    }
    for (const key in value) {
      const item = (value as Record<string, unknown>)[key];
      const fault = shown && item === undefined ? undefined : findFault(item, parents, shown);
      if (fault) return `.${key}${fault}`;
    }
  }
  parents.pop();
  return undefined;
}
