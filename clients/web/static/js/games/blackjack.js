// Blackjack: the dealer's hand above, the player's below, and a button for each legal move.

import { button, fill, h, say, set } from "../dom.js";
import { checkField, fields, numberField, readAll, segmentedField, selectField } from "../form.js";
import { emblem } from "../icons.js";
import { capitalized, count, signed } from "../words.js";

/**
 * @typedef {{rules: string, maxRounds?: number}} Config
 * @typedef {{rank: string, suit: "SPADES" | "HEARTS" | "DIAMONDS" | "CLUBS"}} Card
 * @typedef {{cards: Card[], total: number, soft: boolean, blackjack?: boolean, bust?: boolean, bet?: number}} Hand
 * @typedef {{result: "WIN" | "LOSS" | "DRAW", delta: number, handDeltas: number[]}} RoundResult
 * @typedef {object} View
 * @property {"BETWEEN_ROUNDS" | "PLAYING"} phase
 * @property {number} round
 * @property {number} points
 * @property {Hand[]} hands
 * @property {Hand} [dealer]
 * @property {RoundResult} [lastRound]
 * @property {number} activeHand
 * @property {string[]} moves
 * @property {{min: number, max: number, step: number}} [bets]
 * @property {number} insurance
 * @property {number} [cardsLeft]
 * @typedef {{move: string, bet?: number}} Action
 * @typedef {{card: Card, total: number, soft: boolean}} Drew
 * @typedef {object} Event
 * @property {{round: number, bet: number}} [roundStarted]
 * @property {Drew & {hand: number}} [playerDrew]
 * @property {Drew} [dealerDrew]
 * @property {{}} [holeCardDealt]
 * @property {Drew} [holeCardShown]
 * @property {{total: number}} [stood]
 * @property {{total: number}} [busted]
 * @property {{outcome: RoundResult, points: number}} [roundEnded]
 * @property {{points: number}} [playerQuit]
 * @property {{cost: number}} [insuranceOffered]
 * @property {{stake: number}} [insuranceDecided]
 * @property {{blackjack: boolean}} [dealerPeeked]
 * @property {{bet: number}} [doubled]
 * @property {{hand: number}} [handSplit]
 * @property {{}} [surrendered]
 * @property {{}} [shuffled]
 * @typedef {Web.Game<Config, View, Action, Event>} Game
 */

/** @type {Game} */
export default {
  key: "blackjack",
  tagline: "Get nearer to 21 than the dealer, and not over.",
  art: () =>
    h("div", "fan", cardElement({ rank: "KING", suit: "HEARTS" }), cardElement({ rank: "ACE", suit: "SPADES" })),
  settings,
  board,
};

/** @type {Record<string, string>} */
const ruleSets = {
  SIMPLIFIED: "A blackjack wins 2 points, five cards beat any total, and equal hands draw.",
  HOUSE: "A round wins or loses 1 point, and the dealer wins every tie.",
  CASINO: "Bets, doubling, splitting and insurance.",
};

/** @type {Game["settings"]} */
function settings(defaults) {
  const rules = segmentedField(
    "rules",
    "Rules",
    Object.keys(ruleSets).map((name) => [name, capitalized(name)]),
    defaults.rules,
  );
  const common = {
    points: numberField("points", "Points to start", undefined),
    maxRounds: numberField("maxRounds", "Rounds", undefined, { placeholder: "No limit" }),
  };
  const casino = {
    decks: numberField("decks", "Decks", 6),
    penetration: numberField("penetration", "Cut card, % of shoe", undefined, { placeholder: "None" }),
    blackjackPays: selectField("blackjackPays", "Blackjack pays", [
      ["THREE_TO_TWO", "3 to 2"],
      ["SIX_TO_FIVE", "6 to 5"],
      ["ONE_TO_ONE", "1 to 1"],
      ["TWO_TO_ONE", "2 to 1"],
    ]),
    doubleOn: selectField("doubleOn", "Double on", [
      ["ANY_TWO", "Any two cards"],
      ["NINE_TO_ELEVEN", "9 to 11"],
      ["TEN_OR_ELEVEN", "10 or 11"],
      ["NEVER", "Nothing"],
    ]),
    maxHands: numberField("maxHands", "Split up to, hands", 4),
  };
  const options = {
    dealerHitsSoft17: checkField("dealerHitsSoft17", "Dealer hits soft 17", false),
    dealerPeeks: checkField("dealerPeeks", "Dealer peeks", true),
    doubleAfterSplit: checkField("doubleAfterSplit", "Double after a split", true),
    hitSplitAces: checkField("hitSplitAces", "Hit split aces", false),
    resplitAces: checkField("resplitAces", "Split aces again", false),
    surrender: checkField("surrender", "Surrender", false),
  };
  const summary = h("p", "muted");
  const extra = h("div", "stack", fields(...Object.values(casino)), fields(...Object.values(options)));
  const refresh = () => {
    extra.hidden = rules.read() !== "CASINO";
    say(summary, ruleSets[rules.read()]);
    common.points.element.querySelector("input")?.setAttribute("placeholder", extra.hidden ? "10" : "1000");
  };
  refresh();
  return {
    element: h(
      "div",
      { class: "stack", onchange: refresh },
      rules.element,
      summary,
      fields(...Object.values(common)),
      extra,
    ),
    read: () => readAll({ rules, ...common, ...(extra.hidden ? {} : { ...casino, ...options }) }),
  };
}

/** @type {Record<string, string>} */
const moveKeys = { d: "DEAL", h: "HIT", s: "STAND" };

/** @type {Game["board"]} */
function board(table, config) {
  const dealer = handElement();
  /** @type {ReturnType<typeof handElement>[]} */
  const hands = [];
  const player = h("div", "hands");
  const tally = h("div", "tally");
  const verdict = h("p", "verdict");
  const bet = h("input", { type: "number", name: "bet" });
  const betField = h("label", "bet", "Bet", bet);
  const buttons = h("div", "row");
  const element = h(
    "div",
    "blackjack",
    tally,
    h("div", "hands", dealer.element),
    verdict,
    player,
    h("div", "row choices", betField, buttons),
  );
  /** @type {View} what lies on the table, which events change card by card */
  let view;
  let holeCard = false;
  let busy = false;

  /** @param {string} move */
  async function play(move) {
    // A double click on "Hit" must not take a second card.
    if (busy || buttons.matches(".waiting")) return;
    busy = true;
    await table.act({ move, bet: move === "DEAL" && view.bets && bet.value ? bet.valueAsNumber : undefined });
    busy = false;
  }

  function layOut() {
    dealer.draw("Dealer", view.dealer, holeCard);
    const shown = Math.max(1, view.hands.length);
    while (hands.length < shown) player.append(hands[hands.push(handElement()) - 1].element);
    hands.splice(shown).forEach((hand) => hand.element.remove());
    hands.forEach((hand, i) => {
      const delta = view.lastRound?.handDeltas[i];
      hand.draw(
        shown > 1 ? `Hand ${i + 1}${delta === undefined ? "" : `: ${signed(delta)}`}` : table.name(1),
        view.hands[i],
        false,
      );
      hand.element.classList.toggle("active", shown > 1 && view.activeHand === i + 1);
    });
    const last = view.lastRound;
    say(verdict, last ? roundResult(last) : ruleSets[config.rules]);
    set(verdict, { "data-result": last?.result });
  }

  return {
    element,
    draw(next) {
      view = structuredClone(next);
      holeCard = view.phase === "PLAYING" && view.dealer?.cards.length === 1;
      layOut();
      const facts = [
        view.round > 0 && `Round ${view.round}${config.maxRounds ? ` of ${config.maxRounds}` : ""}`,
        view.cardsLeft !== undefined && `${view.cardsLeft} cards in the shoe`,
        view.insurance > 0 && `Insured for ${view.insurance}`,
      ];
      fill(tally, h("span", {}, facts.filter(Boolean).join(" · ")), h("strong", {}, count(view.points, "point")));

      const moves = table.actor() ? view.moves : [];

      fill(
        buttons,
        ...moves.map((move) =>
          button([capitalized(move), h("small")], () => play(move), {
            class: move === "DEAL" ? "button large gold" : "button large",
            "data-move": move,
          }),
        ),
      );

      buttons.classList.remove("waiting");
      busy = false; // The frame can overtake the answer to its action.
      betField.hidden = !view.bets || !moves.length;
      if (view.bets) {
        set(bet, view.bets);
        bet.valueAsNumber = Math.min(view.bets.max, bet.valueAsNumber || Math.max(view.bets.min, 10));
      }
    },
    async animate({ roundStarted, playerDrew, dealerDrew, holeCardDealt, holeCardShown, handSplit }) {
      buttons.classList.add("waiting");
      /** @type {(hand: Hand | undefined, drew: Drew) => Hand} */
      const add = (hand, { card, total, soft }) => ({ ...hand, cards: [...(hand?.cards ?? []), card], total, soft });
      if (roundStarted) {
        view = {
          ...view,
          hands: [{ cards: [], total: 0, soft: false, bet: roundStarted.bet }],
          dealer: undefined,
          lastRound: undefined,
        };
      } else if (playerDrew) {
        view.activeHand = playerDrew.hand;
        view.hands[playerDrew.hand - 1] = add(view.hands[playerDrew.hand - 1], playerDrew);
      } else if (dealerDrew || holeCardShown) {
        view.dealer = add(view.dealer, /** @type {Drew} */ (dealerDrew ?? holeCardShown));
        holeCard = false;
      } else if (holeCardDealt) {
        holeCard = true;
      } else if (handSplit) {
        const pair = view.hands[handSplit.hand - 1];
        view.hands.splice(handSplit.hand - 1, 1, ...pair.cards.map((card) => ({ ...pair, cards: [card], total: 0 })));
      } else {
        return;
      }
      layOut();
      await table.pause(roundStarted ? 80 : (view.dealer?.cards.length ?? 0) > 1 ? 480 : 240);
    },
    describe: (event) => describe(event, table.name(1)),
    hint(options) {
      for (const choice of buttons.querySelectorAll("button")) {
        const option = options.find(({ action }) => action.move === choice.dataset.move);
        say(/** @type {Element} */ (choice.lastChild), option ? signed(option.value, 2) : "");
        choice.classList.toggle("best", option !== undefined && option === options[0]);
      }
      return options.length
        ? `${capitalized(options[0].action.move)} is best. Each number is the points to expect.`
        : "";
    },
    score: ({ points }) => count(points, "point"),
    prompt: ({ moves }) =>
      moves.includes("DEAL") ? "Deal a round, or quit with your points." : moves.includes("INSURE") ? "Insurance?" : "",
    key(key) {
      if (key in moveKeys) play(moveKeys[key]);
    },
  };
}

/** One hand on the table. Cards that stay are not drawn anew, so only new ones slide in. */
function handElement() {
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
function cardElement(card) {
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

/** @param {RoundResult} outcome */
const roundResult = ({ result, delta }) =>
  result === "DRAW" ? "Round drawn" : `Round ${result === "WIN" ? "won" : "lost"}: ${signed(delta)}`;

/**
 * @param {Event} e
 * @param {string} name the player's
 */
function describe(e, name) {
  if (e.roundStarted) return `Round ${e.roundStarted.round}${e.roundStarted.bet ? `, for ${e.roundStarted.bet}` : ""}.`;
  if (e.playerDrew) return `${name} gets the ${cardName(e.playerDrew.card)}: ${e.playerDrew.total}.`;
  if (e.dealerDrew) return `Dealer gets the ${cardName(e.dealerDrew.card)}: ${e.dealerDrew.total}.`;
  if (e.holeCardShown) return `Dealer shows the ${cardName(e.holeCardShown.card)}: ${e.holeCardShown.total}.`;
  if (e.stood) return `${name} stands on ${e.stood.total}.`;
  if (e.busted) return `${name} is bust with ${e.busted.total}.`;
  if (e.roundEnded) return `${roundResult(e.roundEnded.outcome)}. That makes ${count(e.roundEnded.points, "point")}.`;
  if (e.playerQuit) return `${name} quits with ${count(e.playerQuit.points, "point")}.`;
  if (e.insuranceOffered) return `Insurance is offered for ${e.insuranceOffered.cost}.`;
  if (e.insuranceDecided) return `${name} ${e.insuranceDecided.stake ? "takes" : "declines"} insurance.`;
  if (e.dealerPeeked) return `Dealer peeks: ${e.dealerPeeked.blackjack ? "blackjack" : "no blackjack"}.`;
  if (e.doubled) return `${name} doubles to ${e.doubled.bet}.`;
  if (e.handSplit) return `${name} splits.`;
  if (e.surrendered) return `${name} surrenders.`;
  return e.shuffled ? "The shoe is shuffled." : "";
}
