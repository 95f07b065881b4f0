// The games of one entrant under a label, newest first. A row of the standings leads here.

import { listGames, listSessions } from "../api.js";
import { button, h, oneAtATime, say } from "../dom.js";
import { refusalNote } from "../form.js";
import { savedGuest, withGuest } from "../guest.js";
import { sessionRow } from "../home/session-row.js";
import { attempt } from "../http.js";
import { standingsUrl, urlOf } from "../paths.js";
import { explain } from "../refusals.js";
import { setTitle } from "../router.js";
import { tab } from "../storage.js";

const pageSize = 50;

/**
 * The address of an entrant's games.
 * @param {{game: string, label: string, ranked: string}} selection that of the standings
 * @param {Parlor.Standing} row
 */
export const entrantUrl = ({ game, label, ranked }, { playerId, bot }) =>
  urlOf(`/standings/games?${new URLSearchParams({ game, label, ranked, ...(bot ? { bot } : { playerId }) })}`);

/** @type {import("../router.js").Page} */
export async function entrantPage(signal) {
  const { game = "", label = "", ranked, playerId = "", bot = "" } = Object.fromEntries(new URLSearchParams(location.search));
  const catalog = await listGames(signal);
  const apiKey = tab.get("apiKey", "");
  const filter = { game, label, playerId, pageSize: `${pageSize}`, pageToken: "" };
  const rows = h("ul", "sessions panel");
  const refusal = refusalNote();
  const showMore = () => attempt(fetchRows, (problem) => say(refusal, explain(problem)));
  const more = button("Show more", oneAtATime(showMore));
  let name = "";

  // The server cannot select a bot's games, so it may take several pages to find some.
  async function fetchRows() {
    const wanted = rows.children.length + pageSize;
    do {
      const page = await withGuest((guest) => listSessions(filter, signal, apiKey ? "" : guest?.token, apiKey), signal);
      for (const session of page.sessions) {
        const seat = session.seats.find((each) => each.playerId === playerId && each.bot === bot);
        if (!seat || (ranked === "true" && !session.ranked)) continue;
        name ||= seat.name;
        rows.append(sessionRow(session, catalog));
      }
      filter.pageToken = page.nextPageToken;
    } while (filter.pageToken && rows.children.length < wanted);
    more.hidden = !filter.pageToken;
  }

  await fetchRows();
  if (!rows.children.length) rows.append(h("li", "empty muted", "There is no game to show."));
  name ||= bot || playerId;
  setTitle(`Games of ${name}`);
  const seesAll = apiKey || playerId === savedGuest()?.playerId;
  return h(
    "div",
    "entrant stack",
    h("h1", {}, "Games of ", h("bdi", {}, name)),
    h("p", "muted", "Under ", h("bdi", {}, label), seesAll ? "." : ". You see the listed games, and those in which you played."),
    rows,
    refusal,
    h("div", "row", more, h("a", { class: "button", href: standingsUrl(game, label, ranked === "true") }, "Back to the standings")),
  );
}
