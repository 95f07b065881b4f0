// A window onto a board that may be wider than the screen.

import { h, say } from "./dom.js";

/**
 * Wraps a grid so that it scrolls. Phones hide scrollbars, so a line above it says where it goes on.
 * @param {HTMLElement} grid
 */
export function scroller(grid) {
  const pane = h("div", { class: "scroller", onscroll: refresh }, grid);
  const [left, right] = [h("span"), h("span")];
  const signs = h("p", { class: "overflow", "aria-hidden": "true", hidden: true }, left, right);

  function refresh() {
    const outOfView = pane.scrollWidth - pane.clientWidth;
    signs.hidden = outOfView < 8;
    pane.classList.toggle("scrolls", outOfView > 0 || pane.scrollHeight > pane.clientHeight);
    say(left, pane.scrollLeft > 8 ? "← More columns" : "");
    say(right, outOfView - pane.scrollLeft > 8 ? "More columns →" : "");
  }

  // Showing the line resizes what is around it, which an observer may not do in its own frame.
  new ResizeObserver(() => requestAnimationFrame(refresh)).observe(pane);
  return h("div", "scroll-frame", signs, pane);
}
