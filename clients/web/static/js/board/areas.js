// The areas of a board on the screen. Each piece lies in a slot, which is the button that picks it.

import { fill, h, set } from "../dom.js";
import { addressOf, buttonGrid } from "../grid.js";
import { scroller } from "../scroller.js";
import { face, spoken } from "./pieces.js";

/** How many cards lie side by side before a row breaks, on a phone and on a wider screen. */
const mostAcross = { narrow: 8, wide: 18 };

/**
 * @param {(id: string, slot: HTMLElement) => void} press
 * @param {(seat: number) => string} who
 */
export function areas(press, who) {
  const element = h("div", "areas");
  /** @type {Map<string, ReturnType<typeof areaView>>} by the area's id */
  let views = new Map();
  /** @type {Map<string, HTMLElement>} by the piece's id, for the pieces that show */
  const slots = new Map();

  /** @param {Parlor.Board} board */
  function draw(board) {
    const picks = new Set(board.moves.flatMap((move) => move.picks));
    const focused = [...views].find(([, view]) => view.element.contains(document.activeElement));
    const focusedPlace = focused?.[1].slots.findIndex((slot) => slot === document.activeElement) ?? -1;
    const before = views;
    views = new Map();
    slots.clear();
    /** @type {Element[]} */
    const wanted = [];
    for (const [place, area] of board.areas.entries()) {
      const layout = layoutOf(area, picks);
      const pieces = layout === "pile" ? area.pieces.slice(-1) : area.pieces;
      const form = [layout, area.columns, pieces.length].join();
      const old = before.get(area.id);
      const view = old?.form === form ? old : areaView(form, layout, { ...area, pieces }, press);
      view.draw(area, pieces, area.seat ? who(area.seat) : "");
      views.set(area.id, view);
      if (place && lineOf(area) !== lineOf(board.areas[place - 1])) wanted.push(view.lineBreak);
      wanted.push(view.element);
      pieces.forEach((piece, i) => slots.set(piece.id, view.slots[i]));
    }

    // Taking an area out of the page and back would lose its scrolling, and a click that is under way.
    for (const child of [...element.children]) if (!wanted.includes(child)) child.remove();
    wanted.forEach((child, i) => element.children[i] === child || element.insertBefore(child, element.children[i]));
    const grids = board.areas.filter((area) => area.layout === "GRID").length;
    set(element, { "--grids": Math.max(1, grids), "--others": board.areas.length - grids });

    const heirs = (focused && views.get(focused[0])?.slots) ?? [];
    heirs[Math.min(focusedPlace, heirs.length - 1)]?.focus({ preventScroll: true });
  }

  return { element, slots, draw };
}

/** @param {Parlor.Area} area */
const isConcealed = ({ pieces }) => pieces.length > 0 && pieces.every((piece) => piece.faceDown);

/**
 * Areas of a kind that follow each other share a line: grids, hidden hands, one seat's things, or nobody's.
 * @param {Parlor.Area} area
 */
function lineOf(area) {
  if (area.layout === "GRID") return "grids";
  return area.seat && area.layout === "ROW" && isConcealed(area) ? "hidden hands" : area.seat;
}

/**
 * @param {Parlor.Area} area
 * @param {Set<string>} picks the pieces that some move needs
 */
function layoutOf({ layout, pieces }, picks) {
  if (layout === "GRID") return "grid";
  // A pile is spread out while a piece under its top can be picked.
  if (layout === "PILE" && !pieces.slice(0, -1).some(({ id }) => picks.has(id))) return "pile";
  if (pieces.length && pieces.every(({ shape, id }) => shape === "TEXT" && !picks.has(id))) return "text";
  return pieces.length > 1 && pieces.every(({ shape }) => shape === "CARD") ? "fan" : "row";
}

/**
 * An area with a fixed number of slots.
 * @param {string} form changes when the area needs other slots
 * @param {ReturnType<typeof layoutOf>} layout
 * @param {Parlor.Area} first
 * @param {(id: string, slot: HTMLElement) => void} press
 */
function areaView(form, layout, first, press) {
  const count = first.pieces.length;
  const columns = Math.max(1, layout === "grid" ? first.columns : count);
  /** @type {Parlor.Piece[]} */
  let shown = [];
  // A game may count its rows from the bottom, so the legend is only for cells that are named after it.
  const lettered = layout === "grid" && first.pieces.every(({ id }, i) => id.toUpperCase().endsWith(addressOf(i, columns)));
  const grid =
    count > 0 && layout !== "text"
      ? buttonGrid({ label: "", columns, count, lettered, press: (i) => press(shown[i].id, slots[i]) })
      : undefined;
  /** @type {HTMLElement[]} */
  const slots = grid?.cells ?? first.pieces.map(() => h("div"));
  const body = grid?.element ?? h("div", count ? "texts" : "vacant", ...slots);
  const heading = h("h2");
  /** @param {number} most */
  const across = (most) => Math.ceil(count / Math.ceil(count / most)) || 1;
  const element = h(
    "section",
    { class: "area", "data-layout": layout, "--narrow": across(mostAcross.narrow), "--wide": across(mostAcross.wide) },
    heading,
    layout === "grid" ? scroller(body) : body,
  );

  /**
   * @param {Parlor.Area} area
   * @param {Parlor.Piece[]} pieces those that show
   * @param {string} owner
   */
  function draw(area, pieces, owner) {
    const concealed = isConcealed(area);
    const size = (layout === "pile" || (layout === "fan" && concealed)) && area.pieces.length > 1 && `${area.pieces.length}`;
    fill(heading, owner && h("bdi", { "data-seat": area.seat }, owner), area.title && h("span", {}, area.title), size && h("small", {}, size));
    heading.hidden = !heading.firstChild;
    set(element, { "data-area": area.id, "data-concealed": concealed, "data-deep": layout === "pile" && area.pieces.length > 2 });
    if (grid) set(body, { "aria-label": [owner, area.title].filter(Boolean).join(": ") || "Board" });
    pieces.forEach((piece, i) => {
      if (layout !== "pile" && JSON.stringify(piece) === JSON.stringify(shown[i])) return;
      // The piece below shows while the top one glides onto it.
      const below = layout === "pile" && area.pieces.at(-2);
      fill(slots[i], below && face({ ...below, marked: false }), face(piece));
      set(slots[i], { "data-piece": piece.id, "aria-label": grid && spoken(piece) });
    });
    shown = pieces;
  }

  return { form, element, lineBreak: h("div", "line-break"), slots, draw };
}
