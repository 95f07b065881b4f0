// The parts of a table's page around the board.

import { copyButton, fill, h } from "../dom.js";
import { icon } from "../icons.js";
import { urlOf } from "../paths.js";
import { ordinal } from "../words.js";
import { departure, hasPlaces, isEmpty, nameOf, sharesName } from "./wording.js";

/**
 * @param {Parlor.Session} session
 * @param {number[]} held
 * @param {(seat: number) => string | undefined} score
 * @param {{clocks?: HTMLElement[], present?: number[]}} [live] what a replay has not
 */
export function seatItems(session, held, score, { clocks, present } = {}) {
  return session.seats.map((seat) => {
    const { number, name, bot, ready, resigned } = seat;
    const open = isEmpty(seat);
    const role = bot
      ? bot === name
        ? "bot"
        : `bot: ${bot}`
      : held.includes(number) && (held.length > 1 ? "here" : "you");
    const expected = session.presence && session.status === "ACTIVE" && !bot && !resigned && !held.includes(number);
    const away = expected && present?.includes(number) === false;
    const { place = 0, team = 0 } = (hasPlaces(session) && session.outcome?.results[number - 1]) || {};
    const notes = [
      place && ordinal(place),
      team && `team\u00a0${team}`,
      role,
      away && "away",
      resigned && departure(session),
      !ready && !open && !session.outcome && "not here yet",
    ].filter(Boolean);
    return h(
      "li",
      { "data-seat": number, class: open ? "open" : away && "away", "aria-current": session.toAct.includes(number) && "true" },
      h("span", "token", sharesName(session, number) ? `${number}` : icon(bot ? "bot" : open ? "plus" : "person")),
      h(
        "span",
        "who",
        h("bdi", {}, open ? "Open seat" : nameOf(session, number)),
        h("small", "muted", notes.join(", ")),
      ),
      h("span", "score", h("span", {}, score(number)), clocks?.[number - 1]),
    );
  });
}

/**
 * @param {Parlor.Game} game
 * @param {string} id the session's
 * @param {HTMLElement} moves
 * @param {HTMLElement} proof
 */
export function morePanel(game, id, moves, proof) {
  const link = h("code", "link", urlOf(`/sessions/${id}`));
  return h(
    "div",
    "more panel",
    h("h2", {}, "Moves"),
    moves,
    h("details", {}, h("summary", {}, "Rules"), h("p", "muted", game.rules)),
    h("details", {}, h("summary", {}, "Link for spectators"), h("div", "row", link, copyButton("Copy", link))),
    h("details", {}, h("summary", {}, "Fair play"), proof),
  );
}

export function moveList() {
  const list = h("ol");
  const element = h("div", { class: "moves", role: "log", "aria-label": "Moves", tabindex: 0 }, list);
  return {
    element,
    clear: () => fill(list),
    /** @param {string} text for screen readers, which only hear it once */
    speak(text) {
      const line = h("li", "unseen", text);
      list.append(line);
      setTimeout(() => line.remove(), 3000);
    },
    /**
     * @param {string} text
     * @param {number} seat
     */
    add(text, seat) {
      list.append(h("li", { "data-seat": seat }, text));
      if (list.children.length > 200) list.firstChild?.remove();
    },
  };
}

/** @param {Parlor.Session} session */
export function fairPlay({ id, seedCommitment, seedChosen, seed, seedSalt }) {
  /** @type {(term: string, value: string) => HTMLElement[]} */
  const entry = (term, value) => (value ? [h("dt", {}, term), h("dd", {}, h("code", {}, value))] : []);
  const explanation = seedChosen
    ? "The creator of this game chose its seed, and so could know every card and mine."
    : "All chance comes from one seed, fixed when the game was created and shown when it ends.";
  return [
    h("p", "muted", explanation),
    h(
      "dl",
      {},
      ...entry("Commitment", seedCommitment),
      ...entry("Salt", seedSalt),
      ...entry("Seed", seed),
      ...entry("To check it", seed && `parlor verify ${id}`),
    ),
  ];
}
