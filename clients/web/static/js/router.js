// Shows the page for the address. web.go lists the same addresses.

import { fill, set } from "./dom.js";

/**
 * Builds a page. The signal aborts when the visitor leaves it.
 * @typedef {(signal: AbortSignal, parameter: string) => Promise<HTMLElement>} Page
 */

export const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/** @type {(path: string) => [Page, string]} */
let route;
let visit = new AbortController();
let shownPath = "";

/** @param {typeof route} pageFor */
export function start(pageFor) {
  route = pageFor;
  addEventListener("popstate", () => location.pathname !== shownPath && reload());
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a");
    const plain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
    if (link && plain && !link.target && link.getAttribute("href")?.startsWith("/")) {
      event.preventDefault();
      go(link.href);
    }
  });
  reload();
}

/** @param {string} url */
export function go(url) {
  history.pushState(null, "", url);
  reload();
}

/** Builds the present page anew. */
export async function reload() {
  const first = !shownPath;
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  shownPath = location.pathname;
  const [page, parameter] = route(shownPath);
  main.inert = true;
  const element = await page(signal, parameter);
  if (signal.aborted) return;

  main.inert = false;
  fill(main, element);
  for (const link of document.querySelectorAll("a")) {
    if (link.matches(".masthead nav a")) set(link, { "aria-current": link.pathname === shownPath && "page" });
  }
  if (!first) main.focus({ preventScroll: true });
  scrollTo(0, 0);
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

/** @param {string} title */
export function setTitle(title) {
  document.title = title ? `${title} · Parlor` : "Parlor";
}
