// A session as one row of a list.

import { h } from "../dom.js";
import { art } from "../games/index.js";
import { urlOf } from "../paths.js";
import { heldSeats, isInvited } from "../seats.js";
import { isEmpty, nameOf } from "../table/wording.js";
import { ago } from "../words.js";

/**
 * @param {Parlor.Session} session
 * @param {Parlor.Game[]} catalog
 * @param {import("../dom.js").Child} [command] a button beside the link
 */
export function sessionRow(session, catalog, command) {
  const held = heldSeats(session);
  const open = session.seats.some((seat) => seat.open);
  const yourTurn = session.toAct.some((seat) => held.includes(seat) && !session.seats[seat - 1].resigned);
  const invited = isInvited(session);
  const joinable = open && !held.length && session.status === "WAITING";
  const over = session.outcome?.reason === "ABANDONED" ? "Called off" : "Over";
  const status = { WAITING: joinable ? "Seat open" : "Waiting", ACTIVE: "Playing", FINISHED: over }[session.status];
  const state = yourTurn ? "Your turn" : invited ? "Rematch" : status;
  const verb = session.outcome ? "Look" : joinable || invited ? "Join" : held.length ? "Resume" : "Watch";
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
      h("span", "when muted", ago(session.createTime)),
      h("span", yourTurn || invited || joinable ? "tag lit" : "tag", state),
      h("span", "button small", verb),
    ),
    command,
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
