// The first page: the games, this browser's sessions, and the lobby.

import { listGames } from "../api.js";
import { h, say } from "../dom.js";
import { form, refusalNote } from "../form.js";
import { art, botPauseOf, games, moduleOf } from "../games/index.js";
import { keepLive } from "../home/feed.js";
import { lobby } from "../home/lobby.js";
import { yourGames } from "../home/your-games.js";
import { Refusal } from "../http.js";
import { urlOf } from "../paths.js";
import { explain } from "../refusals.js";
import { setTitle } from "../router.js";
import { defaultSeats } from "../seats-editor.js";
import { browser } from "../storage.js";
import { isForSeveral } from "./match.js";
import { showingRefusal, startGame } from "./setup.js";

/** @type {import("../router.js").Page} */
export async function homePage(signal) {
  const catalog = await listGames(signal);
  setTitle("");
  const lists = [yourGames(catalog), lobby(catalog)];
  const refusal = refusalNote();
  keepLive(lists, (problem) => say(refusal, `${explain(problem)} Reload the page to go on.`), signal);
  // A server's own games are what its visitors come for, so they go first.
  const menu = catalog.toSorted((a, b) => Number(games.has(a.id)) - Number(games.has(b.id)));
  return h(
    "div",
    "home",
    h(
      "header",
      "hero",
      h("h1", {}, "Pull up a chair."),
      h("p", "lead", "Play a bot or a stranger, share a screen, or invite a friend."),
    ),
    h("ul", "menu", ...menu.map((game) => menuCard(game, signal))),
    refusal,
    ...lists.map((list) => list.element),
    h(
      "footer",
      "muted",
      "See who leads the ",
      h("a", { href: urlOf("/standings") }, "standings"),
      ", or ",
      h("a", { href: urlOf("/token") }, "enter a token"),
      ". This page uses only Parlor’s public API. Read the ",
      h("a", { href: urlOf("/reference") }, "API reference"),
      ", or see ",
      h("a", { href: urlOf("/diagram") }, "how a Memory bot forgets"),
      ".",
    ),
  );
}

/**
 * @param {Parlor.Game} game
 * @param {AbortSignal} signal
 */
function menuCard(game, signal) {
  const { tagline } = moduleOf(game.id);
  const refusal = refusalNote();
  const href = urlOf(`/games/${game.id}`);
  const start = () => startGame({ game: game.id, seats: defaultSeats(game), botPause: botPauseOf(game) }, signal);
  /** @param {unknown} error */
  const withoutSavedName = (error) => {
    // This page has no field in which to correct a saved name that the server refuses.
    if (!(error instanceof Refusal && error.field.endsWith(".name"))) throw error;
    browser.set("name", "");
    return start();
  };
  const play = () => showingRefusal(refusal, () => start().catch(withoutSavedName));
  return h(
    "li",
    { class: "panel", "data-game": game.id },
    h("a", { href, tabindex: -1, "aria-hidden": "true" }, art(game.id)),
    h("h2", {}, game.title),
    h("p", "muted", tagline),
    refusal,
    form(
      "row",
      play,
      h("button", { class: "button primary", "aria-label": `Play ${game.title}` }, "Play"),
      h("a", { class: "button", href, "aria-label": `Set up ${game.title}` }, "Set up"),
      isForSeveral(game) &&
        h(
          "a",
          { class: "button someone", href: urlOf(`/match/${game.id}`), "aria-label": `Play someone at ${game.title}` },
          "Play someone",
        ),
    ),
  );
}
