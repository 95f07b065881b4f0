// Makes a double click, a double tap or a held key count once at a table.
//
// The server can answer between the two halves of a double click. The second half then meets a new
// position, and often a new button in the same place, which the player has not chosen.

/** A second press within so many milliseconds is a repeat. So is any that the system calls one. */
const repeatTime = 350;

/** @type {{time: number, x: number, y: number} | undefined} */
let lastClick;
let lastKey = { time: 0, key: "" };
let pointer = { x: -Infinity, y: -Infinity };

export function ignoreRepeatedPresses() {
  addEventListener("click", onClick, { capture: true });
  addEventListener("keydown", onKey, { capture: true });
  /** @param {PointerEvent} event */
  const track = ({ clientX, clientY }) => (pointer = { x: clientX, y: clientY });
  addEventListener("pointermove", track, { capture: true });
  addEventListener("pointerdown", track, { capture: true });
}

/** Lets the next click count, for a control that asks to be tapped twice. */
export const expectSecondClick = () => (lastClick = undefined);

/**
 * Whether the mouse, or the last touch, is on an element or close to it.
 * @param {Element} element
 */
export function isNearPointer(element) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const margin = 32;
  return (
    pointer.x > left - margin && pointer.x < right + margin && pointer.y > top - margin && pointer.y < bottom + margin
  );
}

/** @param {MouseEvent} event */
function onClick(event) {
  if (event.detail === 0) return; // A key or a screen reader made it.
  const before = lastClick;
  lastClick = { time: event.timeStamp, x: event.clientX, y: event.clientY };
  if (!before || !(event.target instanceof Element) || !event.target.closest(":is(.table, .yours, dialog) :is(button, a)"))
    return;
  // A finger strays more than a mouse, but less than the width of the smallest cell.
  const reach = matchMedia("(pointer: coarse)").matches ? 16 : 5;
  const samePlace = Math.hypot(lastClick.x - before.x, lastClick.y - before.y) <= reach;
  if (samePlace && (event.detail > 1 || lastClick.time - before.time < repeatTime)) swallow(event);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const before = lastKey;
  lastKey = { time: event.timeStamp, key: event.key };
  const presses = event.key === "Enter" || (event.key.length === 1 && !isTyping(event));
  if (!presses || hasModifier(event) || !document.querySelector(".table")) return;
  if (event.repeat || (event.key === before.key && lastKey.time - before.time < repeatTime)) swallow(event);
}

/** @param {KeyboardEvent} event */
export const isTyping = ({ target }) => target instanceof HTMLInputElement && target.type !== "radio";

/** @param {KeyboardEvent | MouseEvent} event */
export const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}
