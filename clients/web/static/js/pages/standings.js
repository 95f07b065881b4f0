// The standings of a game under a label, each entrant's rating drawn with its margin. They stay live.

import { listGames, listStandings } from "../api.js";
import { button, fill, h, oneAtATime, say, set, sleep } from "../dom.js";
import { refusalNote } from "../form.js";
import { savedGuest, withGuest } from "../guest.js";
import { attempt } from "../http.js";
import { poolLabel, standingsUrl, urlOf } from "../paths.js";
import { explain } from "../refusals.js";
import { setTitle } from "../router.js";
import { count } from "../words.js";
import { entrantUrl } from "./entrant.js";
import { isForSeveral } from "./match.js";
import { notFoundPage, withApiKey } from "./problems.js";

/**
 * What entrants are compared by. Either number may be missing for want of games.
 * @typedef {{title: string, digits: number, of(row: Parlor.Standing): [value?: number, margin?: number]}} Measure
 */

const pageSize = 50;
/** In milliseconds. Without the API key, a spectator has no feed that tells of the games. */
const refreshPause = 4000;

const whoMayRead = () =>
  h(
    "span",
    {},
    "Without it, these standings are only for those who have played under their label. If you have, ",
    h("a", { href: urlOf("/token") }, "enter your token"),
    ".",
  );

/** @type {Intl.DateTimeFormatOptions} */
const dateAndTime = { dateStyle: "medium", timeStyle: "short" };

/** @type {Measure} */
const rating = { title: "Rating", digits: 0, of: (row) => [row.rating, row.ratingMargin] };
/** @type {Measure} */
const meanScore = { title: "Mean score", digits: 1, of: (row) => (row.games ? [row.meanScore, row.scoreMargin] : []) };

/** @type {import("../router.js").Page} */
export async function standingsPage(signal) {
  const address = new URLSearchParams(location.search);
  const label = address.get("label") || poolLabel;
  const ranked = !address.get("label") || address.get("ranked") === "true";
  const pooled = label.startsWith("pool:");
  const catalog = await listGames(signal);
  const choices = pooled ? catalog.filter(isForSeveral) : catalog;
  const game = catalog.find(({ id }) => id === (address.get("game") || (catalog.find(isForSeveral) ?? catalog[0]).id));
  if (!game) return notFoundPage();
  setTitle(`Standings · ${game.title}`);

  // With two seats, the mean place only repeats the wins.
  const withPlaces = game.maxSeats > 2;
  const results = h("div", "panel");
  const refusal = refusalNote();
  const summary = h("span");
  const more = button("Show more", oneAtATime(showMore), { hidden: true });
  const selection = { game: game.id, label, ranked: ranked ? "true" : "" };
  const element = h("div", "standings stack");
  let [pages, shown] = [1, ""];

  /** @param {string} apiKey */
  async function fetchPages(apiKey) {
    /** @param {string} pageToken */
    const list = (pageToken) =>
      withGuest((guest) => listStandings({ ...selection, pageSize: `${pageSize}`, pageToken }, { apiKey, token: guest?.token, signal }), signal);
    let all = await list("");
    for (let fetched = 1; fetched < pages && all.nextPageToken; fetched++) {
      const page = await list(all.nextPageToken);
      all = { ...page, rows: [...all.rows, ...page.rows] };
    }
    return all;
  }

  async function refresh() {
    const standings = await withApiKey(fetchPages, whoMayRead());
    say(refusal, "");
    if (shown === (shown = JSON.stringify(standings))) return;
    const { rows, sessionCount, sinceTime, nextPageToken } = standings;
    more.hidden = !nextPageToken;
    const since = sinceTime ? ` since ${new Date(sinceTime).toLocaleString("en", dateAndTime)}` : "";
    const unplayed = rows.some((row) => row.unplayed) ? ", unplayed ones included," : "";
    say(summary, `${count(sessionCount, ranked ? "ranked game" : "game")}${since}${unplayed} under `);
    set(element, { "--rows": rows.length });
    const focused = results.querySelector("a:focus")?.getAttribute("href");
    fill(results, rows.length ? standingsTable(rows, selection, withPlaces) : h("p", "empty muted", "No game has been finished here yet."));
    [...results.querySelectorAll("a")].find((link) => link.href === focused)?.focus({ preventScroll: true });
  }

  const tryRefresh = () => attempt(refresh, (problem) => say(refusal, explain(problem)));

  function showMore() {
    pages++;
    return tryRefresh();
  }

  async function keepLive() {
    for (await sleep(refreshPause, signal); !signal.aborted; await sleep(refreshPause, signal)) {
      if (!document.hidden) await tryRefresh();
    }
  }

  await refresh();
  keepLive();

  const tabs = choices.map(({ id, title }) =>
    h("a", { class: "button small", href: standingsUrl(id, label, ranked), "aria-current": id === game.id && "page" }, title),
  );
  const play = label === poolLabel && isForSeveral(game);
  const project = document.fullscreenEnabled && button("Full screen", () => element.requestFullscreen(), { class: "button project" });
  fill(
    element,
    h("h1", {}, "Standings"),
    h("nav", { class: "row", "aria-label": "Game" }, ...tabs),
    h("p", "muted", summary, h("bdi", {}, label), ". A bar is the 95% margin, which narrows with more games."),
    results,
    refusal,
    h("div", "row", more, play && h("a", { class: "button primary", href: urlOf(`/match/${game.id}`) }, "Play someone"), project),
  );
  return element;
}

/**
 * @param {Parlor.Standing[]} rows
 * @param {Parameters<typeof entrantUrl>[0]} selection
 * @param {boolean} withPlaces
 */
function standingsTable(rows, selection, withPlaces) {
  const measure = rows.some((row) => row.rating !== undefined) ? rating : meanScore;
  const ends = rows.map(measure.of).flatMap(([value, margin = 0]) => (value === undefined ? [] : [value - margin, value + margin]));
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  /** @param {number} value */
  const share = (value) => (high > low ? (value - low) / (high - low) : 0.5);
  /** @param {number} value */
  const written = (value) => Number(value.toFixed(measure.digits)).toFixed(measure.digits).replace("-", "−");
  const you = savedGuest()?.playerId;

  const lines = rows.map((row) => {
    const [value, margin] = measure.of(row);
    const note = row.bot ? "bot" : row.playerId === you ? "you" : "";
    const more = [withPlaces && row.games && `mean place ${row.meanPlace.toFixed(1)}`, row.timeouts && count(row.timeouts, "timeout")];
    const bar =
      value !== undefined &&
      h("span", {
        class: "interval",
        "--from": share(value - (margin ?? 0)),
        "--to": share(value + (margin ?? 0)),
      });
    return h(
      "tr",
      { "aria-current": note === "you" && "true" },
      h("td", "place muted", `${row.rank}`),
      h("th", { scope: "row" }, h("a", { href: entrantUrl(selection, row) }, h("bdi", {}, row.name)), note && h("small", "muted", ` ${note}`), h("small", "more-results muted", more.filter(Boolean).join(" · "))),
      h(
        "td",
        "value",
        h("strong", {}, value === undefined ? "–" : written(value)),
        margin !== undefined && h("span", "muted", ` ± ${written(margin)}`),
      ),
      h("td", { class: "spread", "aria-hidden": "true" }, bar),
      h("td", "record", `${row.wins}–${row.draws}–${row.losses}`),
    );
  });
  const scale =
    ends.length > 0 &&
    h("div", {}, h("span", {}, written(low)), h("small", {}, "Scale of the bars"), h("span", {}, written(high)));
  const heading = h(
    "tr",
    "muted",
    h("th", { class: "place", "aria-label": "Rank" }, "#"),
    h("th", {}, "Player"),
    h("th", "value", measure.title),
    h("th", { class: "spread", "aria-hidden": "true" }, scale),
    h("th", { class: "record", "aria-label": "Wins, draws and losses" }, "W–D–L"),
  );
  return h("table", {}, h("thead", {}, heading), h("tbody", {}, ...lines));
}
