// A session as one row of a list.

import { h } from "../dom.js";
import { art } from "../games/index.js";
import { urlOf } from "../paths.js";
import { heldSeats, isInvited } from "../seats.js";
import { hasPlaces, isEmpty, nameOf } from "../table/wording.js";
import { ago, ordinal } from "../words.js";

/** @param {Parlor.Session} session */
export const isYourTurn = (session) =>
  heldSeats(session).some((seat) => session.toAct.includes(seat) && !session.seats[seat - 1].resigned);

/**
 * When a session began, or when it ended if it is over.
 * @param {Parlor.Session} session
 */
export const dateOf = ({ outcome, updateTime, createTime }) => (outcome && updateTime) || createTime;

/**
 * How a game ended, in a few words.
 * @param {Parlor.Session} session
 * @param {Parlor.Outcome} outcome
 * @param {number[]} held
 */
function resultOf(session, { reason, results }, held) {
  if (reason === "ABANDONED") return "Called off";
  const how = reason === "TIMED_OUT" ? " on time" : "";
  const own = held.length === 1 ? results[held[0] - 1].result : "";
  const place = own === "LOSS" && hasPlaces(session) && results[held[0] - 1].place;
  if (place) return `You came ${ordinal(place)}`;
  if (own === "WIN" || own === "LOSS") return `You ${own === "WIN" ? "won" : "lost"}${how}`;
  const winners = results.filter(({ result }) => result === "WIN");
  if (winners.length === 1) return `${nameOf(session, winners[0].seat)} won${how}`;
  if (winners.length) return `Team ${winners[0].team} won${how}`;
  return results.some(({ result }) => result === "DRAW") ? "Draw" : "Over";
}

/**
 * @param {Parlor.Session} session
 * @param {Parlor.Game[]} catalog
 * @param {...import("../dom.js").Child} commands buttons beside the link
 */
export function sessionRow(session, catalog, ...commands) {
  const { outcome } = session;
  const held = heldSeats(session);
  const open = session.seats.some((seat) => seat.open);
  const yourTurn = isYourTurn(session);
  const invited = isInvited(session);
  const joinable = open && !held.length && session.status === "WAITING";
  const running = session.status === "ACTIVE" ? "Playing" : joinable ? "Seat open" : "Waiting";
  const state = outcome ? resultOf(session, outcome, held) : yourTurn ? "Your turn" : invited ? "Rematch" : running;
  const verb = joinable || invited ? "Join" : held.length ? "Resume" : "Watch";
  const replay = { class: "button small replay-link", href: urlOf(`/sessions/${session.id}/replay`) };
  const names = session.seats.map((seat) =>
    isEmpty(seat) ? "open seat" : nameOf(session, seat.number) + (seat.bot ? " (bot)" : ""),
  );
  return h(
    "li",
    { "data-id": session.id },
    h(
      "a",
      { href: urlOf(`/sessions/${session.id}`) },
      art(session.game),
      h(
        "span",
        "who",
        h("strong", {}, catalog.find((game) => game.id === session.game)?.title ?? session.game),
        h("span", "muted", ...names.flatMap((name, i) => [i > 0 && " · ", h("bdi", {}, name)])),
      ),
      h("span", "when muted", ago(dateOf(session))),
      h("span", yourTurn || invited || joinable ? "tag lit" : "tag", h("bdi", {}, state)),
      !outcome && h("span", "button small", verb),
    ),
    outcome && session.seats.every((seat) => seat.ready) && h("a", replay, "Replay"),
    ...commands,
  );
}

/**
 * Shows rows in a list. Those that say the same as before stay, so that a change elsewhere in the list
 * takes neither a click nor the keyboard's focus from them.
 * @param {HTMLElement} list
 * @param {HTMLElement[]} rows
 */
export function showRows(list, rows) {
  const old = [...list.querySelectorAll("li")];
  const focused = old.find((row) => row.contains(document.activeElement));
  const wanted = rows.map(
    (row) => old.find((same) => same.dataset.id === row.dataset.id && same.textContent === row.textContent) ?? row,
  );
  old.filter((row) => !wanted.includes(row)).forEach((row) => row.remove());
  wanted.forEach((row, i) => list.children[i] === row || list.insertBefore(row, list.children[i] ?? null));
  if (!focused || focused.isConnected) return;
  const successor = wanted.find((row) => row.dataset.id === focused.dataset.id);
  successor?.querySelector("a")?.focus({ preventScroll: true });
}
