// Shows the page for the address. web.go lists the same addresses.

import { fill, set } from "./dom.js";
import { pathOf, urlOf } from "./paths.js";
import { hasModifier } from "./presses.js";

/**
 * Builds a page. The signal aborts when the visitor leaves it.
 * @typedef {(signal: AbortSignal, parameter: string) => Promise<HTMLElement>} Page
 */

export const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/** @type {(path: string) => [Page, string]} */
let route;
let visit = new AbortController();
let [shownPath, shownQuery] = ["", ""];

/** @param {typeof route} pageFor */
export function start(pageFor) {
  route = pageFor;
  // The links of index.html are relative to the first address, which is about to change.
  for (const link of document.querySelectorAll("a, link[rel=icon]")) {
    set(/** @type {HTMLElement} */ (link), { href: new URL(link.getAttribute("href") ?? "", location.href).href });
  }
  addEventListener("popstate", () => pathOf(location) + location.search !== shownPath + shownQuery && reload());
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a");
    const plain = !hasModifier(event) && !event.shiftKey;
    if (link && plain && !link.target && !link.hash && pathOf(link)) {
      event.preventDefault();
      go(pathOf(link) + link.search);
    }
  });
  reload();
}

/** @param {string} path */
export function go(path) {
  history.pushState(null, "", urlOf(path));
  reload();
}

/**
 * Keeps a page's state in its address, so that Back and a reload return to it.
 * @param {URLSearchParams} query
 */
export function setQuery(query) {
  shownQuery = `?${query}`;
  history.replaceState(null, "", shownQuery);
}

/** Builds the present page anew. */
export async function reload() {
  const first = !shownPath;
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  [shownPath, shownQuery] = [pathOf(location), location.search];
  const [page, parameter] = route(shownPath);
  main.inert = true;
  const element = await page(signal, parameter);
  if (signal.aborted) return;

  main.inert = false;
  fill(main, element);
  for (const link of document.querySelectorAll("a")) {
    if (link.matches(".masthead nav a")) set(link, { "aria-current": pathOf(link) === shownPath && "page" });
  }
  if (!first) main.focus({ preventScroll: true });
  scrollTo(0, 0);
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

/** @param {string} title */
export function setTitle(title) {
  document.title = title ? `${title} · Parlor` : "Parlor";
}
