// The chart of how a game swung, with a dot on each fault. Pressing or dragging on it goes to that step.

import { fill, h, say, set } from "../dom.js";
import { faults } from "./verdicts.js";

/** The drawing is this wide and high, and is stretched to fit. */
const size = 1000;

/**
 * @param {string} tag
 * @param {import("../dom.js").Attributes} attributes
 * @param {...Element} children
 */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  set(element, attributes);
  element.append(...children);
  return element;
}

/** @param {(share: number) => void} seek goes to a place from 0, the start, to 1 */
export function chart(seek) {
  const caption = h("figcaption", "muted");
  const [top, bottom] = [h("span", "top"), h("span", "bottom")];
  const drawing = svg("svg", { viewBox: `0 0 ${size} ${size}`, preserveAspectRatio: "none", "aria-hidden": "true" });
  const cursor = h("span", "cursor");
  const plot = h("div", { class: "swing-plot", onpointerdown: grab, onpointermove: drag }, drawing, top, bottom, cursor);

  /** @param {PointerEvent} event */
  function grab(event) {
    plot.setPointerCapture(event.pointerId);
    drag(event);
  }

  /** @param {PointerEvent} event */
  function drag({ pointerId, clientX }) {
    const { left, width } = plot.getBoundingClientRect();
    if (plot.hasPointerCapture(pointerId)) seek((clientX - left) / width);
  }

  /**
   * @param {Web.Swing} swing
   * @param {import("./verdicts.js").Fault[]} marked
   * @param {number} last the version at the right edge
   * @param {(seat: number) => string} name
   */
  function draw({ title, lines, duel, range, format = String }, marked, last, name) {
    const values = lines.flat();
    const [least, most] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b), 0));
    const reach = Math.max(most, -least) || 1;
    const [low, high] = range ?? (duel ? [-reach, reach] : [least, most > least ? most : 1]);
    /** @param {number} index */
    const x = (index) => ((size * index) / Math.max(1, last - 1)).toFixed(1);
    /** @param {number} value */
    const y = (value) => (size * (0.92 - (0.84 * (value - low)) / (high - low))).toFixed(1);
    /** @param {number[]} line */
    const points = (line) => line.map((value, i) => `${x(i)},${y(value)}`).join(" ");
    /** @param {number[]} line */
    const area = (line) => `0,${y(0)} ${points(line)} ${x(Math.max(0, line.length - 1))},${y(0)}`;

    // A nested drawing clips what it holds, which gives each side of a duel its colour.
    const halves = [1, 2].map((seat) => {
      const box = { y: ((seat - 1) * size) / 2, width: size, height: size / 2 };
      const viewBox = `0 ${box.y} ${box.width} ${box.height}`;
      return svg("svg", { ...box, viewBox }, svg("polygon", { "data-seat": seat, points: area(lines[0]) }));
    });
    const dots = Object.keys(faults).map((verdict) => {
      const places = marked.flatMap((fault) => {
        const value = (lines[fault.seat - 1] ?? lines[0])[fault.version - 1];
        return fault.verdict === verdict && value !== undefined ? `M${x(fault.version - 1)},${y(value)}h0` : [];
      });
      return svg("path", { class: marked.length > 150 ? "dots many" : "dots", "data-verdict": verdict, d: places.join("") });
    });
    fill(
      drawing,
      ...(duel ? halves : lines.length === 1 ? [svg("polygon", { points: area(lines[0]) })] : []),
      svg("path", { class: "axis", d: `M0,${y(0)}H${size}` }),
      ...lines.map((line, i) => svg("polyline", { "data-seat": lines.length > 1 && i + 1, points: points(line) })),
      ...dots,
    );
    say(caption, title);
    say(top, duel ? name(1) : format(high));
    say(bottom, duel ? name(2) : format(low));
  }

  return {
    element: h("figure", "swing", caption, plot),
    draw,
    /** @param {number} share */
    point: (share) => set(cursor, { "--at": share }),
  };
}
