// Scrolling one pane. scrollIntoView would move the page too, under a finger that is on the slider.

/**
 * Brings an element to the middle of a pane, if it is out of view there.
 * @param {Element} pane
 * @param {Element} element
 */
export function scrollWithin(pane, element) {
  const [outer, inner] = [pane.getBoundingClientRect(), element.getBoundingClientRect()];
  const [left, top] = [inner.left - outer.left, inner.top - outer.top];
  if (left < 0 || inner.right > outer.right) pane.scrollLeft += left - outer.width / 2;
  if (top < 0 || inner.bottom > outer.bottom) pane.scrollTop += top - outer.height / 2;
}
