// "Play someone": asks the server for an opponent, and goes to the table at which to wait for one.

import { issueToken, listGames, match, uuid } from "../api.js";
import { h } from "../dom.js";
import { form, refusalNote, textField } from "../form.js";
import { art } from "../games/index.js";
import { asGuest } from "../guest.js";
import { Refusal } from "../http.js";
import { standingsUrl } from "../paths.js";
import { go, setTitle } from "../router.js";
import { seatFrom } from "../seats.js";
import { browser, keep, tab } from "../storage.js";
import { seconds, timeSpan } from "../words.js";
import { notFoundPage } from "./problems.js";
import { showingRefusal } from "./setup.js";

/** Only equal terms meet. These are those of `parlor play --match --ranked`. */
const terms = { seats: 2, ranked: true, turnLimit: "60s" };

/** @param {Parlor.Game} game */
export const isForTwo = (game) => game.minSeats <= 2 && game.maxSeats >= 2;

/** @type {import("../router.js").Page} */
export async function matchPage(signal, id) {
  const game = (await listGames(signal)).find((candidate) => candidate.id === id);
  if (!game || !isForTwo(game)) return notFoundPage();
  setTitle(`Play someone · ${game.title}`);

  /** Holds a request until it is answered, so that after a reload it is repeated and takes no second seat. */
  const key = `matching.${id}`;
  const unanswered = () => tab.get(key, { name: browser.get("name", ""), requestId: "" });
  const name = textField("name", "Your name", unanswered().name, { autocomplete: "nickname", placeholder: "Guest" });
  const refusal = refusalNote();

  async function seek() {
    const request = { name: name.read(), requestId: unanswered().requestId || uuid() };
    tab.set(key, request);
    try {
      const session = await asGuest((guest) => matchAs(guest, id, request, signal), signal);
      keep(session.id, seatFrom({ session, token: "" }));
      browser.set("name", request.name);
      tab.set(key, null);
      go(`/sessions/${session.id}`);
    } catch (error) {
      if (error instanceof Refusal) tab.set(key, null);
      throw error;
    }
  }

  const find = h("button", "button primary", "Find a player");
  const seeking = form("row", () => showingRefusal(refusal, seek), name.element, find, refusal);
  // A form can be submitted only once it is in the page.
  if (unanswered().requestId) setTimeout(() => signal.aborted || seeking.requestSubmit());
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
  );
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
