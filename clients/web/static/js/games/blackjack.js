// Blackjack: the dealer's hand above, the player's below, and a button for each legal move.
//
// Each move has a place of its own, which stays empty while the move is not legal. So one tap too many never
// lands on another move.

import { button, fill, h, say, set } from "../dom.js";
import { checkField, fields, numberField, readAll, segmentedField, selectField } from "../form.js";
import { capitalized, count, signed } from "../words.js";
import { adviceFor } from "./blackjack/advice.js";
import { cardElement, handElement } from "./blackjack/cards.js";
import { running } from "./swing.js";

/**
 * @typedef {object} Config
 * @property {string} rules
 * @property {number} points
 * @property {number} [maxRounds]
 * @property {boolean} [dealerPeeks]
 * @property {string} [blackjackPays]
 * @property {string} [doubleOn]
 * @property {number} [maxHands]
 * @property {boolean} [surrender]
 * @typedef {{rank: string, suit: "SPADES" | "HEARTS" | "DIAMONDS" | "CLUBS"}} Card
 * @typedef {{cards: Card[], total: number, soft: boolean, blackjack?: boolean, bust?: boolean, bet?: number}} Hand
 * @typedef {{result: "WIN" | "LOSS" | "DRAW", delta: number, handDeltas: number[], insuranceDelta: number}} RoundResult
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
 * @property {{points: number}} [roundEnded]
 * @property {{hand: number}} [handSplit]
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
  swing(moves, config) {
    /** @type {(won: number, event: Event) => number} */
    const afterEvent = (won, { roundEnded }) => (roundEnded ? roundEnded.points - config.points : won);
    const line = running(moves, 0, (won, { events }) => events.reduce(afterEvent, won));
    return { title: "Points won since the start", lines: [line], format: signed };
  },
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

/**
 * The moves of a hand that a table's rules allow.
 * @param {Config} config
 */
function handMoves({ rules, doubleOn, maxHands, surrender }) {
  const extras = [doubleOn !== "NEVER" && "DOUBLE", maxHands !== 1 && "SPLIT", !!surrender && "SURRENDER"];
  return ["HIT", "STAND", ...(rules === "CASINO" ? extras.filter((move) => move !== false) : [])];
}

/** @type {Game["board"]} */
function board(table, config) {
  const dealer = handElement();
  /** @type {ReturnType<typeof handElement>[]} */
  const hands = [];
  const player = h("div", "hands player");
  const tally = h("div", "tally");
  const verdict = h("p", "verdict");
  const bet = h("input", { type: "number", name: "bet", inputmode: "numeric", required: true });
  const betField = h("label", "bet", "Bet", bet);
  /** @type {Record<string, HTMLElement>} by move */
  const places = {};
  /** @param {string} move */
  const place = (move) => (places[move] = h("div", { class: "place", "data-name": capitalized(move) }));
  const buttons = () => [...element.querySelectorAll("button")];
  const element = h(
    "div",
    "blackjack",
    tally,
    h("div", "hands", dealer.element),
    h("div", "middle", verdict, h("div", "choices insurance", place("INSURE"), place("DECLINE"))),
    player,
    h(
      "div",
      "choices",
      h("div", "group", ...handMoves(config).map(place)),
      h("div", "group", config.rules === "CASINO" && betField, place("DEAL"), place("QUIT")),
    ),
  );
  /** @type {View} what lies on the table, which events change card by card */
  let view;
  let holeCard = false;

  /** @param {string} move one that has no button now is not played */
  function play(move) {
    const control = places[move].querySelector("button");
    if (!control) return;
    const bets = move === "DEAL" ? view.bets : undefined;
    if (bets && !bet.value) table.refuse(`Enter a bet from ${bets.min} to ${bets.max}.`);
    else table.act({ move, bet: bets && bet.valueAsNumber }, control);
  }
  bet.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    play("DEAL");
  });

  function layOut() {
    dealer.draw("Dealer", view.dealer, holeCard);
    const shown = Math.max(1, view.hands.length);
    while (hands.length < shown) player.append(hands[hands.push(handElement()) - 1].element);
    hands.splice(shown).forEach((hand) => hand.element.remove());
    set(player, { "--hands": shown });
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
    fill(verdict, last ? roundResult(last) : ruleSets[config.rules], h("small", {}, last && insuranceResult(last)));
    set(verdict, { "data-result": last?.result });
  }

  /** @param {string} move */
  const moveButton = (move) =>
    button([move === "INSURE" ? `Insure for ${insurancePrice(view)}` : capitalized(move), h("small")], () => play(move), {
      class: move === "DEAL" ? "button large gold" : "button large",
      "data-move": move,
    });

  return {
    element,
    draw(next) {
      view = structuredClone(next);
      holeCard = view.phase === "PLAYING" && view.dealer?.cards.length === 1;
      layOut();
      const facts = [
        view.round > 0 && `Round ${view.round}${config.maxRounds ? ` of ${config.maxRounds}` : ""}`,
        view.cardsLeft !== undefined && `${view.cardsLeft} cards in the shoe`,
        // A dealer who peeked and plays on has no blackjack.
        view.insurance > 0 &&
          !view.lastRound &&
          `${config.dealerPeeks ? "Insurance lost:" : "Insured for"} ${view.insurance}`,
      ];
      fill(tally, h("span", {}, facts.filter(Boolean).join(" · ")), h("strong", {}, count(view.points, "point")));

      const moves = table.actor() ? view.moves : [];
      for (const [move, spot] of Object.entries(places)) fill(spot, moves.includes(move) && moveButton(move));
      element.classList.remove("waiting");
      bet.disabled = !moves.includes("DEAL");
      if (view.bets) {
        set(bet, view.bets);
        bet.valueAsNumber = Math.min(view.bets.max, bet.valueAsNumber || Math.max(view.bets.min, 10));
      }
    },
    async animate({ roundStarted, playerDrew, dealerDrew, holeCardDealt, holeCardShown, handSplit }) {
      element.classList.add("waiting");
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
    hint(all) {
      const { options, words } = adviceFor(all, view?.bets && (bet.validity.valid ? bet.valueAsNumber : NaN));
      for (const choice of buttons()) {
        const option = options.find(({ action }) => action.move === choice.dataset.move);
        say(/** @type {Element} */ (choice.lastChild), option ? signed(option.value, 2) : "");
        choice.classList.toggle("best", option !== undefined && option === options[0]);
      }
      return words;
    },
    locate: ({ move }) => places[move]?.appendChild(h("span", "button large", capitalized(move))),
    score: ({ points }) => count(points, "point"),
    prompt(next) {
      if (next.moves.includes("DEAL")) return "Deal a round, or quit with your points.";
      if (!next.moves.includes("INSURE")) return "";
      const price = insurancePrice(next);
      return `Insurance costs ${price}, and wins ${2 * price} if the dealer has a blackjack.`;
    },
    ending({ points, round }) {
      const score = `${count(points, "point")}, from ${config.points.toLocaleString("en")} at the start.`;
      const smallestBet = config.rules !== "CASINO" ? 1 : config.blackjackPays === "SIX_TO_FIVE" ? 10 : 2;
      if (points < smallestBet) return points ? `Too few points for another round: ${score}` : "Ran out of points.";
      return round === config.maxRounds ? `That was the last round: ${score}` : `Quit with ${score}`;
    },
    key(key) {
      if (key in moveKeys) play(moveKeys[key]);
    },
  };
}

/** @param {RoundResult} outcome */
const roundResult = ({ result, delta }) =>
  result === "DRAW" ? "Round drawn" : `Round ${result === "WIN" ? "won" : "lost"}: ${signed(delta)}`;

/** @param {View} view */
const insurancePrice = ({ hands }) => (hands[0].bet ?? 0) / 2;

/** @param {RoundResult} outcome */
const insuranceResult = ({ insuranceDelta }) =>
  insuranceDelta ? `Insurance ${insuranceDelta > 0 ? "won" : "lost"}: ${signed(insuranceDelta)}` : "";
