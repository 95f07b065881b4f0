// What stands in for the board: the invitation or the search while a seat is open, and the handover of a shared screen.

import { button, copyButton, h, oneAtATime } from "../dom.js";
import { form, textField } from "../form.js";
import { urlOf } from "../paths.js";
import { isNearPointer } from "../presses.js";
import { browser } from "../storage.js";
import { clockTerms, nameOf, searchNews } from "./wording.js";

/**
 * A link to send, and a form to take the seat.
 * @param {Parlor.Session} session
 * @param {boolean} seated whether this screen has a seat already
 * @param {(name: string) => Promise<void>} join
 */
export function invitation(session, seated, join) {
  const name = textField("name", seated ? "Their name" : "Your name", seated ? "" : browser.get("name", ""), {
    autocomplete: "nickname",
  });
  const joining = form("row", () => join(name.read()), name.element, h("button", "button primary", "Take the seat"));
  const clock = clockTerms(session) && h("p", {}, clockTerms(session));
  if (!seated) {
    const watching = h("p", "muted", "Or just stay, and watch.");
    return h("div", "panel", h("h2", {}, "There is a seat for you"), clock, joining, watching);
  }
  const link = h("code", "link", urlOf(`/sessions/${session.id}`));
  return h(
    "div",
    "panel",
    h("h2", {}, "Invite a player"),
    h("p", "muted", "The first to accept this link takes the seat. Anyone after them can watch."),
    clock,
    h("div", "row", link, copyButton("Copy link", link, "button primary")),
    h("details", {}, h("summary", {}, "Take the open seat in this browser"), joining),
  );
}

/**
 * The wait for matching to fill the table.
 * @param {Parlor.Session} session
 * @param {(() => Promise<void>) | undefined} cancel undefined for a spectator
 */
export function search(session, cancel) {
  const { title, detail } = searchNews(session);
  return h(
    "div",
    "panel",
    h("h2", {}, title),
    h("p", "muted", `The game begins as soon as the table is full, so stay near. ${detail}`),
    clockTerms(session) && h("p", {}, clockTerms(session)),
    cancel && button("Cancel", cancel),
  );
}

/**
 * Asks for the screen to be passed. Its button neither takes the focus nor appears under the pointer,
 * so that one press too many by the last player cannot show the next one's secrets. It lies on a strip
 * that the board keeps free, so that one press too many by the next player makes no move.
 * @param {HTMLElement} cover
 * @param {Parlor.Session} session
 * @param {number} seat
 * @param {() => Promise<void>} ready
 */
export function showHandover(cover, session, seat, ready) {
  const heading = h("h2", { tabindex: -1 }, "Pass the screen to ", h("bdi", {}, nameOf(session, seat)));
  const show = button("Show my board", oneAtATime(ready), { class: "button primary" });
  const panel = h("div", "panel handover", heading, h("p", "muted", "Everyone else, look away."), show);
  cover.classList.add("passed");
  cover.append(panel);
  panel.scrollIntoView({ block: "nearest" });
  panel.classList.toggle("dodging", isNearPointer(show));
  heading.focus({ preventScroll: true });
}

/**
 * While someone at a shared screen may act out of turn, a button for each person who could take the screen over.
 * @param {Parlor.Session} session
 * @param {import("./seating.js").Seating} seating
 * @param {number} actor the seat that has the screen, or is about to
 * @param {(seat: number) => unknown} call
 */
export function callButtons(session, seating, actor, call) {
  const able = seating.able(session);
  if (!able.some((seat) => session.mayAct.includes(seat))) return [];
  /** @param {number} seat */
  const label = (seat) => (session.mayAct.includes(seat) ? `${nameOf(session, seat)} acts out of turn` : `Back to ${nameOf(session, seat)}`);
  return able.filter((seat) => seat !== actor).map((seat) => button(label(seat), () => call(seat), { class: "button small", value: seat }));
}
