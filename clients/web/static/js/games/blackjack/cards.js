// Playing cards, and a hand of them.

import { fill, h, set } from "../../dom.js";
import { emblem } from "../../icons.js";

/** @import { Card, Hand } from "../blackjack.js" */

/** One hand on the table. Cards that stay are not drawn anew, so only new ones slide in. */
export function handElement() {
  const cards = h("div", "cards");
  const label = h("div", "label");
  const element = h("div", { class: "hand", role: "group" }, cards, label);
  /**
   * @param {string} name
   * @param {Hand | undefined} hand
   * @param {boolean} holeCard
   */
  function draw(name, hand, holeCard) {
    const wanted = [...(hand?.cards ?? []), ...(holeCard ? [undefined] : [])];
    wanted.forEach((card, i) => {
      const old = cards.children[i];
      if (old?.getAttribute("aria-label") === cardName(card)) return;
      const fresh = cardElement(card);
      fresh.classList.add(old ? "turned" : "dealt");
      if (old) old.replaceWith(fresh);
      else cards.append(fresh);
    });
    [...cards.children].slice(wanted.length).forEach((card) => card.remove());
    const total = hand?.blackjack
      ? "Blackjack"
      : hand?.bust
        ? `${hand.total}, bust`
        : hand?.soft
          ? `Soft ${hand.total}`
          : `${hand?.total}`;
    set(element, { "aria-label": name });
    set(cards, { "--count": wanted.length });
    fill(
      label,
      h("bdi", {}, name),
      !!hand?.total && h("strong", hand.bust ? "total bust" : "total", total),
      !!hand?.bet && h("span", "chip", `Bet ${hand.bet}`),
    );
  }
  return { element, draw };
}

const ranks = ["ACE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "TEN"];

/** Where the pips of the ace to the ten lie: a column from 0 to 2, then a height from 0 to 12. */
const pipLayouts = [
  "1,6",
  "1,0 1,12",
  "1,0 1,6 1,12",
  "0,0 2,0 0,12 2,12",
  "0,0 2,0 1,6 0,12 2,12",
  "0,0 2,0 0,6 2,6 0,12 2,12",
  "0,0 2,0 1,3 0,6 2,6 0,12 2,12",
  "0,0 2,0 1,3 0,6 2,6 1,9 0,12 2,12",
  "0,0 2,0 0,4 2,4 1,6 0,8 2,8 0,12 2,12",
  "0,0 2,0 1,2 0,4 2,4 0,8 2,8 1,10 0,12 2,12",
];

/** @param {Card | undefined} card */
const cardName = (card) => (card ? `${card.rank} of ${card.suit}`.toLowerCase() : "face-down card");

/** @param {Card | undefined} card undefined for one that lies face down */
export function cardElement(card) {
  const element = h("div", {
    class: "card",
    role: "img",
    "aria-label": cardName(card),
    "data-suit": card?.suit,
    "data-rank": card?.rank,
  });
  if (!card) return element;
  const number = ranks.indexOf(card.rank);
  const corner = () => h("span", "corner", number > 0 ? `${number + 1}` : card.rank[0], emblem(card.suit));
  const pips = pipLayouts[number]?.split(" ").map((place) => {
    const [x, y] = place.split(",").map(Number);
    return h("span", { class: y > 6 ? "pip low" : "pip", "--x": x, "--y": y }, emblem(card.suit));
  });
  const court = () =>
    h("span", "court", emblem(/** @type {"JACK" | "QUEEN" | "KING"} */ (card.rank)), emblem(card.suit));
  element.append(corner(), ...(pips ?? [court()]), corner());
  return element;
}
