// The first page: the games, this browser's unfinished sessions, and the lobby.

import { getSession, listGames, listSessions } from "../api.js";
import { button, fill, h, say, sleep } from "../dom.js";
import { form, refusalNote, segmentedField, selectField } from "../form.js";
import { art, games } from "../games/index.js";
import { attempt } from "../http.js";
import { setTitle } from "../router.js";
import { markOver, tokensFor, unfinished } from "../storage.js";
import { ago } from "../words.js";
import { defaultSeats, startGame } from "./setup.js";

const pageSize = 10;
const refreshEvery = 5000;

/** @type {import("../router.js").Page} */
export async function homePage(signal) {
  const catalog = (await listGames(signal)).filter((game) => games.has(game.id));
  setTitle("");
  return h(
    "div",
    "home",
    h(
      "header",
      "hero",
      h("h1", {}, "Pull up a chair."),
      h("p", "lead", "Five classic games. Take on a bot, share a screen, or send a friend a link."),
    ),
    h("ul", "menu", ...catalog.map((game) => menuCard(game, signal))),
    yourGames(catalog, signal),
    lobby(catalog, signal),
    h(
      "footer",
      "muted",
      "This page uses only Parlor’s public API. Read the ",
      h("a", { href: "/reference" }, "API reference"),
      ", or see ",
      h("a", { href: "/diagram" }, "how a Memory bot forgets"),
      ".",
    ),
  );
}

/**
 * @param {Parlor.Game} game
 * @param {AbortSignal} signal
 */
function menuCard(game, signal) {
  const { key, tagline } = /** @type {Web.AnyGame} */ (games.get(game.id));
  const refusal = refusalNote();
  const href = `/games/${game.id}`;
  const play = () => startGame({ config: { [key]: {} }, seats: defaultSeats(game) }, refusal, signal);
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
    ),
  );
}

/**
 * @param {Parlor.Game[]} catalog
 * @param {AbortSignal} signal
 */
function yourGames(catalog, signal) {
  const rows = h("ul", "sessions panel");
  const section = h("section", { class: "yours", hidden: true }, h("h2", {}, "Your games"), rows);
  const load = async () => {
    for (const id of unfinished().slice(0, pageSize)) {
      const show = async () => {
        const session = await getSession({ id, signal });
        if (session.status === "FINISHED") return markOver(id);
        rows.append(sessionRow(session, catalog));
        section.hidden = false;
      };
      await attempt(show, ({ reason }) => reason === "SESSION_NOT_FOUND" && markOver(id));
    }
  };
  load();
  return section;
}

/**
 * @param {Parlor.Game[]} catalog
 * @param {AbortSignal} signal
 */
function lobby(catalog, signal) {
  /** @type {import("../form.js").Choices} */
  const titles = catalog.map(({ id, title }) => [id, title]);
  const game = selectField("game", "Game", [["", "All games"], ...titles]);
  const status = segmentedField(
    "status",
    "Status",
    [
      ["", "All"],
      ["WAITING", "Open"],
      ["ACTIVE", "Playing"],
      ["FINISHED", "Over"],
    ],
    "",
  );
  const rows = h("ul", "sessions panel");
  const refusal = refusalNote();
  /** The tokens of the pages that lead to the one shown. */
  let trail = [""];
  let nextPageToken = "";
  let shown = "";
  let round = new AbortController();

  /** @param {string[]} tokens */
  const turnTo = (tokens) => {
    trail = tokens;
    round.abort();
  };
  const newer = button("Newer", () => turnTo(trail.slice(0, -1)), { hidden: true });
  const older = button("Older", () => turnTo([...trail, nextPageToken]), { hidden: true });

  /** @param {AbortSignal} current */
  async function refresh(current) {
    const filter = { game: game.read(), status: status.read(), pageSize: `${pageSize}`, pageToken: trail.at(-1) ?? "" };
    const page = await listSessions(filter, current);
    nextPageToken = page.nextPageToken;
    newer.hidden = trail.length < 2;
    older.hidden = !nextPageToken;
    say(refusal, "");
    const fresh = page.sessions.map((session) => sessionRow(session, catalog));
    // Rows that say the same stay, and so does the keyboard's focus.
    const content = JSON.stringify(fresh.map((row, i) => [page.sessions[i].id, row.textContent]));
    if (content === shown) return;
    shown = content;
    fill(
      rows,
      ...fresh,
      !fresh.length && h("li", "empty muted", "No tables here yet. Set up a game and list it in the lobby."),
    );
  }

  async function keepFresh() {
    while (!signal.aborted) {
      round = new AbortController();
      const current = AbortSignal.any([signal, round.signal]);
      if (!document.hidden || !shown)
        await attempt(
          () => refresh(current),
          ({ message }) => say(refusal, message),
        );
      await sleep(refreshEvery, current);
    }
  }
  keepFresh();

  const filters = h("div", { class: "row", onchange: () => turnTo([""]) }, status.element, game.element);
  return h(
    "section",
    "lobby",
    h("header", {}, h("h2", {}, "Lobby"), filters),
    refusal,
    rows,
    h("div", "row", newer, older),
  );
}

/**
 * @param {Parlor.Session} session
 * @param {Parlor.Game[]} catalog
 */
function sessionRow(session, catalog) {
  const tokens = tokensFor(session.id);
  const seated = Object.keys(tokens).length > 0;
  const open = session.seats.some((seat) => seat.open);
  const yourTurn = session.toAct.some((seat) => seat in tokens);
  const state = yourTurn
    ? "Your turn"
    : { WAITING: open ? "Seat open" : "Waiting", ACTIVE: "Playing", FINISHED: "Over" }[session.status];
  const verb = session.status === "FINISHED" ? "Look" : seated ? "Resume" : open ? "Join" : "Watch";
  const names = session.seats.map((seat) => (seat.open ? "open seat" : seat.bot ? `${seat.name} (bot)` : seat.name));
  return h(
    "li",
    {},
    h(
      "a",
      { href: `/sessions/${session.id}` },
      art(session.game),
      h(
        "span",
        "who",
        h("strong", {}, catalog.find((game) => game.id === session.game)?.title ?? session.game),
        h("span", "muted", ...names.flatMap((name, i) => [i > 0 && " · ", h("bdi", {}, name)])),
      ),
      h("span", "when muted", ago(session.createTime)),
      h("span", yourTurn || (open && session.status === "WAITING") ? "tag lit" : "tag", state),
      h("span", "button small", verb),
    ),
  );
}
