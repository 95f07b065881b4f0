// Starts the client: the masthead's buttons, the connection notice and the pages.

import { button, h, say } from "./dom.js";
import { callsDrawer } from "./drawer.js";
import { attempt, observers } from "./http.js";
import { icon } from "./icons.js";
import { diagramPage } from "./pages/diagram.js";
import { entrantPage } from "./pages/entrant.js";
import { homePage } from "./pages/home.js";
import { matchPage } from "./pages/match.js";
import { notFoundPage, refusalPage } from "./pages/problems.js";
import { referencePage } from "./pages/reference.js";
import { sessionPage } from "./pages/session.js";
import { setupPage } from "./pages/setup.js";
import { standingsPage } from "./pages/standings.js";
import { tokenPage } from "./pages/token.js";
import { ignoreRepeatedPresses } from "./presses.js";
import { replayPage } from "./replay/page.js";
import { start } from "./router.js";
import { browser } from "./storage.js";

/** @import { Page } from "./router.js" */

/** @type {[RegExp, Page][]} */
const routes = [
  [/^\/$/, homePage],
  [/^\/games\/([\w-]+)$/, setupPage],
  [/^\/match\/([\w-]+)$/, matchPage],
  [/^\/sessions\/([\w-]+)$/, sessionPage],
  [/^\/sessions\/([\w-]+)\/replay$/, replayPage],
  [/^\/standings$/, standingsPage],
  [/^\/standings\/games$/, entrantPage],
  [/^\/token$/, tokenPage],
  [/^\/diagram$/, diagramPage],
  [/^\/reference$/, referencePage],
];

/**
 * @param {Page} page
 * @returns {Page} the same, but with a page that says so if the server refuses what it needs
 */
const explainingRefusals = (page) => async (signal, parameter) => {
  /** @type {HTMLElement} */
  let element = h("div");
  await attempt(
    async () => (element = await page(signal, parameter)),
    (refusal) => (element = refusalPage(refusal)),
  );
  return element;
};

function themeButton() {
  const root = document.documentElement;
  const system = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  root.dataset.theme = browser.get("theme", "");
  const toggle = () => {
    const next = (root.dataset.theme || system()) === "dark" ? "light" : "dark";
    // Choosing what the system has goes back to following it.
    root.dataset.theme = next === system() ? "" : next;
    browser.set("theme", root.dataset.theme);
  };
  return button(icon("theme"), toggle, { class: "button quiet square", "aria-label": "Switch between light and dark" });
}

const drawer = callsDrawer();
observers.call = drawer.show;
observers.forget = drawer.clear;
observers.trouble = (message) => document.querySelectorAll(".connection").forEach((notice) => say(notice, message));
document.querySelector(".masthead")?.append(drawer.opener, themeButton());
document.body.append(drawer.element);
ignoreRepeatedPresses();

start((path) => {
  for (const [pattern, page] of routes) {
    const match = pattern.exec(path);
    if (match) return [explainingRefusals(page), match[1]];
  }
  return [async () => notFoundPage(), ""];
});
