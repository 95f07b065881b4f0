// "Play someone": asks the server for an opponent, and goes to the table once there is one.
//
// The search lasts only while this page is open. Otherwise a ranked game could begin, and be lost on time, unseen.

import { abort, abortOnUnload, issueToken, listGames, match, uuid, watch } from "../api.js";
import { button, fill, h, set, sleep } from "../dom.js";
import { form, refusalNote, textField } from "../form.js";
import { art } from "../games/index.js";
import { asGuest } from "../guest.js";
import { attempt, Refusal } from "../http.js";
import { standingsUrl } from "../paths.js";
import { go, setTitle } from "../router.js";
import { guestAt, seatFrom } from "../seats.js";
import { browser, keep, tab } from "../storage.js";
import { seconds, timeSpan } from "../words.js";
import { notFoundPage } from "./problems.js";
import { showingRefusal } from "./setup.js";

/**
 * A search as the tab saves it, so that a reload goes on with it and takes no second seat.
 * @typedef {{name: string, requestId: string, sessionId?: string}} Search
 */

/** How long the answer to a request is awaited after the player has left, in order to give its seat back. */
const lateAnswer = 15_000;

/** Only equal terms meet. These are those of `parlor play --match --ranked`. */
const terms = { seats: 2, ranked: true, turnLimit: "60s" };

/** @param {Parlor.Game} game */
export const isForTwo = (game) => game.minSeats <= 2 && game.maxSeats >= 2;

/** @type {import("../router.js").Page} */
export async function matchPage(signal, id) {
  const game = (await listGames(signal)).find((candidate) => candidate.id === id);
  if (!game || !isForTwo(game)) return notFoundPage();
  setTitle(`Play someone · ${game.title}`);

  const key = `matching.${id}`;
  const saved = () => tab.get(key, /** @type {Search} */ ({ name: browser.get("name", ""), requestId: "" }));
  const name = textField("name", "Your name", saved().name, { autocomplete: "nickname", placeholder: "Guest" });
  const refusal = refusalNote();
  const find = h("button", "button primary", "Find a player");
  // It lies below the form, so that Cancel does not appear under the finger that pressed Find.
  const waiting = h("div", { class: "waiting stack", role: "status" });

  /** @returns {Promise<string>} the id of the session to go to, or "" if the search was cancelled */
  async function search() {
    const { requestId, sessionId } = saved();
    // The page before a reload has tried to cancel its search, but may have come too late.
    if (sessionId && !(await withdraw(sessionId))) return sessionId;
    signal.throwIfAborted();
    const request = { name: name.read(), requestId: (!sessionId && requestId) || uuid() };
    tab.set(key, request);
    const asking = new AbortController();
    signal.addEventListener("abort", () => sleep(lateAnswer).then(() => asking.abort()));
    const session = await asGuest((guest) => matchAs(guest, id, request, asking.signal), signal);
    keep(session.id, seatFrom({ session, token: "" }));
    browser.set("name", request.name);
    tab.set(key, { ...request, sessionId: session.id });
    if (session.status !== "WAITING") return session.id;

    const cancel = new AbortController();
    const limit = timeSpan(seconds(session.waitLimit));
    set(find, { "aria-disabled": "true" });
    fill(
      waiting,
      h("h2", {}, "Looking for a player…"),
      h("p", "muted", `The search ends after ${limit}, or when you leave this page.`),
      button("Cancel", () => cancel.abort()),
    );
    const stayed = await waitAt(session, AbortSignal.any([signal, cancel.signal]));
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

  const seeking = form("row", () => showingRefusal(refusal, seek), name.element, find, refusal);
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
      `You meet the next person who asks, and the seats are drawn. You have ${timeSpan(seconds(terms.turnLimit))} a move. `,
      "Your name and result go into the public ",
      h("a", { href: standingsUrl(id) }, "standings"),
      ".",
    ),
    seeking,
    waiting,
  );
}

/**
 * Waits for a session to begin or to end. Closing the tab meanwhile calls the session off.
 * @param {Parlor.Session} session
 * @param {AbortSignal} leaving
 * @returns {Promise<boolean>} false if the player left first
 */
async function waitAt({ id, version }, leaving) {
  const over = new AbortController();
  const access = { id, token: guestAt(id)?.token, signal: AbortSignal.any([leaving, over.signal]) };
  if (leaving.aborted) return false;
  addEventListener("pagehide", () => abortOnUnload(access), { signal: access.signal });
  const end = () => over.abort();
  watch(access, { after: version }, ({ session }) => session && session.status !== "WAITING" && end(), end);
  await new Promise((resolve) => access.signal.addEventListener("abort", resolve));
  return over.signal.aborted;
}

/**
 * Calls a search off. It aborts, because a resignation just after the table had filled would lose the game.
 * @param {string} id the session's
 * @returns {Promise<boolean>} false if it was too late
 */
async function withdraw(id) {
  let withdrawn = true;
  const access = { id, token: guestAt(id)?.token, signal: new AbortController().signal };
  await attempt(
    () => abort(access),
    () => (withdrawn = false),
  );
  return withdrawn;
}

/**
 * @param {import("../guest.js").Guest} guest
 * @param {string} game
 * @param {{name: string, requestId: string}} request
 * @param {AbortSignal} signal
 */
async function matchAs(guest, game, { name, requestId }, signal) {
  if (!guest) throw new Refusal({ code: 0, message: "This server does not match guests. Ask a player for a link." });
  // A match takes the name from the token. The saved token has none, since a name could not be taken off it again.
  const { token } = await issueToken({ name, ttl: "86400s" }, guest.token, signal);
  return match({ game, ...terms, requestId }, token, signal);
}
