// "Play someone": asks the server for opponents, and goes to the table once it is full.
//
// The search lasts only while this page is open. Otherwise a ranked game could begin, and be lost on time, unseen.

import { abortOnUnload, issueToken, listGames, match, uuid } from "../api.js";
import { button, fill, h, say, set, sleep, times } from "../dom.js";
import { checkField, form, refusalNote, selectField, textField } from "../form.js";
import { art, botPauseOf } from "../games/index.js";
import { asGuest } from "../guest.js";
import { attempt, Refusal } from "../http.js";
import { standingsUrl } from "../paths.js";
import { go, setTitle } from "../router.js";
import { guestAt, leaveQueue, seatFrom } from "../seats.js";
import { PlaySocket } from "../socket.js";
import { browser, keep, tab } from "../storage.js";
import { searchNews } from "../table/wording.js";
import { seconds, timeSpan } from "../words.js";
import { notFoundPage } from "./problems.js";
import { showingRefusal } from "./setup.js";

/**
 * A search as the tab saves it, so that a reload goes on with it and takes no second seat.
 * @typedef {{name: string, requestId: string, seats?: number, bots?: boolean, sessionId?: string}} Search
 */

/** How long the answer to a request is awaited after the player has left, in order to give its seat back. */
const lateAnswer = 15_000;

/** Only equal terms meet. These are those of `parlor play --match --ranked`. */
const terms = { ranked: true, turnLimit: "60s" };
/** How long those who would play bots wait for people. */
const waitForPeople = "15s";

/** @param {Parlor.Game} game */
export const isForSeveral = (game) => game.maxSeats >= 2;

/** @type {import("../router.js").Page} */
export async function matchPage(signal, id) {
  const game = (await listGames(signal)).find((candidate) => candidate.id === id);
  if (!game || !isForSeveral(game)) return notFoundPage();
  setTitle(`Play someone · ${game.title}`);

  const key = `matching.${id}`;
  const saved = () => tab.get(key, /** @type {Search} */ ({ name: browser.get("name", ""), requestId: "" }));
  const name = textField("name", "Your name", saved().name, { autocomplete: "nickname", placeholder: "Guest" });
  const fewest = Math.max(2, game.minSeats);
  const sizes = times(game.maxSeats - fewest + 1, (i) => `${fewest + i}`);
  const size = saved().seats ?? new URLSearchParams(location.search).get("seats") ?? game.defaultSeats;
  const seats = selectField("seats", "Players", sizes.map((n) => [n, n]), `${size}`);
  seats.element.hidden = sizes.length === 1;
  const bots = checkField("fillBot", `Fill up with bots after ${timeSpan(seconds(waitForPeople))}`, Boolean(saved().bots));
  const filling = { fillBot: game.defaultBot, waitLimit: waitForPeople, botPause: botPauseOf(game) };
  const refusal = refusalNote();
  const find = h("button", "button primary", game.maxSeats > 2 ? "Find players" : "Find a player");
  // It lies below the form, so that Cancel does not appear under the finger that pressed Find.
  const waiting = h("div", { class: "waiting stack", role: "status" });

  /** @returns {Promise<string>} the id of the session to go to, or "" if the search was cancelled */
  async function search() {
    const { requestId, sessionId } = saved();
    // The page before a reload has tried to cancel its search, but may have come too late.
    if (sessionId && !(await withdraw(sessionId))) return sessionId;
    signal.throwIfAborted();
    const request = { name: name.read(), seats: Number(seats.read()), bots: bots.read(), requestId: (!sessionId && requestId) || uuid() };
    const body = { game: id, seats: request.seats, ...terms, ...(request.bots && filling), requestId: request.requestId };
    tab.set(key, request);
    const asking = new AbortController();
    signal.addEventListener("abort", () => sleep(lateAnswer).then(() => asking.abort()));
    const session = await asGuest((guest) => matchAs(guest, request.name, body, asking.signal), signal);
    keep(session.id, seatFrom({ session, token: "" }));
    browser.set("name", request.name);
    tab.set(key, { ...request, sessionId: session.id });
    if (session.status !== "WAITING") return session.id;

    const cancel = new AbortController();
    const [title, detail] = [h("h2"), h("p", "muted")];
    /** @param {Parlor.Session} table */
    const show = (table) => {
      const news = searchNews(table);
      say(title, news.title);
      say(detail, `${news.detail} Leaving this page gives up your seat.`);
    };
    show(session);
    set(find, { "aria-disabled": "true" });
    fill(waiting, title, detail, button("Cancel", () => cancel.abort()));
    const stayed = await waitAt(session, show, AbortSignal.any([signal, cancel.signal]));
    return stayed || !(await withdraw(session.id)) ? session.id : "";
  }

  async function seek() {
    try {
      const sessionId = await search();
      tab.set(key, null);
      // Even a player who has just left this page is taken to a game that has begun.
      if (sessionId) go(`/sessions/${sessionId}`);
    } catch (error) {
      if (error instanceof Refusal) tab.set(key, null);
      throw error;
    } finally {
      if (waiting.contains(document.activeElement)) find.focus();
      set(find, { "aria-disabled": false });
      fill(waiting);
    }
  }

  const seeking = form("row", () => showingRefusal(refusal, seek), name.element, seats.element, bots.element, find, refusal);
  // A form can be submitted only once it is in the page.
  if (saved().requestId) setTimeout(() => signal.aborted || seeking.requestSubmit());
  return h(
    "section",
    "match problem panel",
    art(id),
    h("h1", {}, `Play someone at ${game.title}`),
    h(
      "p",
      "muted",
      `You meet the next people who ask for the same table, and the seats are drawn. You have ${timeSpan(seconds(terms.turnLimit))} a move. `,
      "Your name and result go into the public ",
      h("a", { href: standingsUrl(id) }, "standings"),
      ".",
    ),
    seeking,
    waiting,
  );
}

/**
 * Waits for a session to begin or to end. Closing the tab meanwhile gives the seat up.
 * @param {Parlor.Session} session
 * @param {(session: Parlor.Session) => void} show hears of people who come and go
 * @param {AbortSignal} leaving
 * @returns {Promise<boolean>} false if the player left first
 */
async function waitAt(session, show, leaving) {
  const over = new AbortController();
  const access = { id: session.id, token: guestAt(session.id)?.token, signal: AbortSignal.any([leaving, over.signal]) };
  if (leaving.aborted) return false;
  addEventListener("pagehide", () => abortOnUnload(access), { signal: access.signal });
  /** @param {Parlor.Frame} next */
  const frame = (next) => {
    session = next.session ?? session;
    if (session.status === "WAITING") show(session);
    else over.abort();
  };
  new PlaySocket(access, {}, { frame, refused: () => over.abort() });
  await new Promise((resolve) => access.signal.addEventListener("abort", resolve));
  return over.signal.aborted;
}

/**
 * Calls a search off, even after the page has been left.
 * @param {string} id the session's
 * @returns {Promise<boolean>} false if it was too late
 */
async function withdraw(id) {
  let withdrawn = false;
  const access = { id, token: guestAt(id)?.token, signal: new AbortController().signal };
  await attempt(
    async () => (withdrawn = await leaveQueue(access)),
    () => undefined, // The table says what has become of the session.
  );
  return withdrawn;
}

/**
 * @param {import("../guest.js").Guest} guest
 * @param {string} name
 * @param {Parlor.MatchSessionRequest} request
 * @param {AbortSignal} signal
 */
async function matchAs(guest, name, request, signal) {
  if (!guest) throw new Refusal({ code: 0, message: "This server does not match guests. Ask a player for a link." });
  // A match takes the name from the token. The saved token has none, since a name could not be taken off it again.
  const { token } = await issueToken({ name, ttl: "86400s" }, guest.token, signal);
  return match(request, token, signal);
}
