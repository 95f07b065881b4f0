// A session as one row of a list.

import { h } from "../dom.js";
import { art } from "../games/index.js";
import { urlOf } from "../paths.js";
import { allKept, keptFor } from "../storage.js";
import { nameOf } from "../table/wording.js";
import { ago } from "../words.js";

/**
 * @param {Parlor.Session} session
 * @param {Parlor.Game[]} catalog
 */
export function sessionRow(session, catalog) {
  const { tokens } = keptFor(session.id);
  const seated = Object.keys(tokens).length > 0;
  const open = session.seats.some((seat) => seat.open);
  const yourTurn = session.toAct.some((seat) => seat in tokens);
  const invited = !seated && !session.outcome && allKept().some((kept) => kept.next === session.id);
  const status = { WAITING: open ? "Seat open" : "Waiting", ACTIVE: "Playing", FINISHED: "Over" }[session.status];
  const state = yourTurn ? "Your turn" : invited ? "Rematch" : status;
  const verb = session.outcome ? "Look" : seated ? "Resume" : open || invited ? "Join" : "Watch";
  const names = session.seats.map((seat) =>
    seat.open ? "open seat" : nameOf(session, seat.number) + (seat.bot ? " (bot)" : ""),
  );
  return h(
    "li",
    {},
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
      h("span", yourTurn || invited || (open && session.status === "WAITING") ? "tag lit" : "tag", state),
      h("span", "button small", verb),
    ),
  );
}
