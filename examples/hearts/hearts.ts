import { defineGame, type Area, type Move, type Piece, type Random } from "parlor/game";

/** A rank and a suit, such as "QS" or "10H". */
export type Card = string;
/** A card to play, or three to pass. */
export type Action = Card | Card[];

/** What an event carries beside its text. */
export type Data = { seat: number; card: Card } | { received: Card[] } | { winner: number; points: number } | { shooter: number } | { deal: number; taken: number[] };

/** What everyone sees. Lists by seat start with seat 1. */
interface Table {
  target: number;
  deal: number;
  toPass: number[]; // the seats that have yet to choose their three cards
  leader: number;
  trick: Card[];
  lastTrick: Card[];
  played: string; // the cards of this deal
  lacks: string[]; // by seat, the suits that it could not follow
  taken: number[]; // by seat, its points in this deal
  totals: number[]; // by seat, its points in earlier deals
}
export interface State { table: Table; hands: Card[][]; passes: Card[][] }
export interface View { table: Table; hand: Card[]; passed: Card[]; received: Card[] }

const SEATS = [1, 2, 3, 4];
const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];
const SUITS: Record<string, string> = { C: "♣", D: "♦", S: "♠", H: "♥" };

const deck = () => Object.keys(SUITS).flatMap((suit) => RANKS.map((rank) => rank + suit));
const suit = (card: Card) => card[card.length - 1];
const rank = (card: Card) => "234567891JQKA".indexOf(card[0]);
const label = (card: Card) => card.slice(0, -1) + SUITS[suit(card)];
const points = (card: Card): number => (card === "QS" ? 13 : suit(card) === "H" ? 1 : 0);
const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);
const sorted = (cards: Card[]) => deck().filter((card) => cards.includes(card));
const leftOf = (seat: number, steps: number) => ((seat - 1 + steps) % 4) + 1;
/** Cards go to the left, to the right, across, and in every fourth deal nowhere. */
const passSteps = (table: Table) => [1, 3, 2, 0][(table.deal - 1) % 4];
const isOver = (table: Table) => Math.max(...table.totals) >= table.target;
const scores = ({ table }: { table: Table }) => table.totals.map((total, i) => total + table.taken[i]);
/** The highest card of the suit that was led. */
const winning = (trick: Card[]) => trick.reduce((best, card) => (suit(card) === suit(best) && rank(card) > rank(best) ? card : best));

function deal(target: number, number: number, totals: number[], lastTrick: Card[], random: Random): State {
  const cards = random.shuffle(deck());
  const table: Table = { target, deal: number, toPass: [], leader: 0, trick: [], lastTrick, played: "", lacks: ["", "", "", ""], taken: [0, 0, 0, 0], totals };
  const state = { table, hands: SEATS.map(() => sorted(cards.splice(0, 13))), passes: [[], [], [], []] };
  if (passSteps(table) > 0) table.toPass = [...SEATS];
  else findLeader(state);
  return state;
}

function findLeader({ table, hands }: State) {
  table.leader = hands.findIndex((hand) => hand.includes("2C")) + 1;
}

function playable({ table, hand }: View): Card[] {
  const orAny = (cards: Card[]) => (cards.length > 0 ? cards : hand);
  if (table.played === "") return ["2C"];
  if (table.trick.length === 0) return table.played.includes("H") ? hand : orAny(hand.filter((card) => suit(card) !== "H"));
  const led = suit(table.trick[0]);
  const following = hand.filter((card) => suit(card) === led);
  if (following.length > 0) return following;
  return hand.length === 13 ? orAny(hand.filter((card) => points(card) === 0)) : hand;
}

function triples(hand: Card[]): Card[][] {
  const all: Card[][] = [];
  for (let i = 0; i < hand.length; i++)
    for (let j = i + 1; j < hand.length; j++) for (let k = j + 1; k < hand.length; k++) all.push([hand[i], hand[j], hand[k]]);
  return all;
}

function pass(state: State, seat: number, cards: Card[], { tell, whisper }: Move<Data>) {
  const { table, hands, passes } = state;
  passes[seat - 1] = cards;
  hands[seat - 1] = hands[seat - 1].filter((card) => !cards.includes(card));
  table.toPass = table.toPass.filter((other) => other !== seat);
  tell(`{seat:${seat}} passed three cards.`);
  if (table.toPass.length > 0) return;

  for (const giver of SEATS) {
    const taker = leftOf(giver, passSteps(table));
    hands[taker - 1] = sorted([...hands[taker - 1], ...passes[giver - 1]]);
    whisper(taker, `{seat:${taker}} received ${passes[giver - 1].map(label).join(" ")} from {seat:${giver}}.`, { received: passes[giver - 1] });
  }
  findLeader(state);
}

function play(state: State, seat: number, card: Card, move: Move<Data>) {
  const { table, hands } = state;
  hands[seat - 1].splice(hands[seat - 1].indexOf(card), 1);
  table.trick.push(card);
  table.played += card;
  const led = suit(table.trick[0]);
  if (suit(card) !== led && !table.lacks[seat - 1].includes(led)) table.lacks[seat - 1] += led;
  move.tell(`{seat:${seat}} played ${label(card)}.`, { seat, card });
  if (table.trick.length < 4) return;

  const winner = leftOf(table.leader, table.trick.indexOf(winning(table.trick)));
  const cost = sum(table.trick.map(points));
  table.taken[winner - 1] += cost;
  Object.assign(table, { leader: winner, lastTrick: table.trick, trick: [] });
  move.tell(`{seat:${winner}} took the trick${cost > 0 ? `, for ${cost} ${cost === 1 ? "point" : "points"}` : ""}.`, { winner, points: cost });
  if (hands[0].length === 0) endDeal(state, move);
}

function endDeal(state: State, { tell, random }: Move<Data>) {
  const { table } = state;
  const shooter = table.taken.indexOf(26) + 1;
  if (shooter > 0) {
    table.taken = SEATS.map((seat) => (seat === shooter ? 0 : 26));
    tell(`{seat:${shooter}} shot the moon.`, { shooter });
  }
  tell(`Deal ${table.deal} cost ${SEATS.map((seat) => `{seat:${seat}} ${table.taken[seat - 1]}`).join(", ")}.`, { deal: table.deal, taken: table.taken });
  Object.assign(table, { totals: scores(state), taken: [0, 0, 0, 0] });
  if (!isOver(table)) Object.assign(state, deal(table.target, table.deal + 1, table.totals, table.lastTrick, random));
}

/** How many cards a seat holds. */
function held(table: Table, seat: number): number {
  if (table.toPass.length > 0) return table.toPass.includes(seat) ? 13 : 10;
  const tricks = Math.floor(table.played.replace(/[^CDSH]/g, "").length / 4);
  return 13 - tricks - ((seat - table.leader + 4) % 4 < table.trick.length ? 1 : 0);
}

/** Deals the cards that a seat has not seen, in any way that fits what it knows. */
function guess({ table, hand, passed, received }: View, seat: number, random: Random): State {
  const passing = table.toPass.length > 0;
  const unseen = deck().filter((card) => !hand.includes(card) && !table.played.includes(card) && !(passing && passed.includes(card)));
  const holders = (card: Card) =>
    passed.includes(card) ? [leftOf(seat, passSteps(table))] : SEATS.filter((other) => other !== seat && !table.lacks[other - 1].includes(suit(card)));
  // The cards with the fewest holders go first, so a deal seldom has to start again.
  const cards = random.shuffle(unseen).map((card) => ({ card, seats: holders(card) })).sort((a, b) => a.seats.length - b.seats.length);
  const sizes = SEATS.map((other) => (passing ? 13 : held(table, other)));
  for (;;) {
    const hands = SEATS.map((other) => (other === seat ? hand : []));
    const room = (other: number) => sizes[other - 1] - hands[other - 1].length;
    const fits = cards.every(({ card, seats }) => {
      // Each free place in a hand is equally likely.
      let place = random.int(sum(seats.map(room)) || 1);
      const holder = seats.find((other) => (place -= room(other)) < 0);
      return holder !== undefined && hands[holder - 1].push(card) > 0;
    });
    if (!fits) continue;
    const passes = SEATS.map((other) => (other === seat ? passed : passing && !table.toPass.includes(other) ? hands[other - 1].splice(0, 3) : []));
    if (received.length > 0) passes[leftOf(seat, 4 - passSteps(table)) - 1] = received;
    return { table, hands, passes };
  }
}

const danger = (card: Card, { played }: Table) =>
  rank(card) + (card === "QS" ? 30 : (card === "KS" || card === "AS") && !played.includes("QS") ? 15 : suit(card) === "H" ? 3 : 0);

/** A careful player's habits: stay under the winning card, and shed dangerous cards when that is free. */
function rate({ table }: View, action: Action): number {
  if (typeof action !== "string") return danger(action[0], table) + danger(action[1], table) + danger(action[2], table);
  if (table.trick.length === 0) return -danger(action, table);
  const top = winning(table.trick);
  if (suit(action) !== suit(top) || rank(action) < rank(top)) return 20 + danger(action, table);
  return table.trick.length === 3 && action !== "QS" ? rank(action) : -danger(action, table);
}

function board({ table, hand, received }: View, seat: number): Area[] {
  const face = (card: Card): Piece => ({ id: card, shape: "CARD", label: label(card), color: "DH".includes(suit(card)) ? "red" : "black" });
  const totals = scores({ table });
  const seats = SEATS.map((owner): Area => ({
    id: `seat${owner}`, seat: owner, title: `${totals[owner - 1]} points, ${table.taken[owner - 1]} in this deal`,
    pieces: owner === seat
      ? hand.map((card) => ({ ...face(card), marked: hand.length === 13 && received.includes(card) }))
      : Array.from({ length: held(table, owner) }, (): Piece => ({ shape: "CARD", faceDown: true })),
  }));
  // Until a deal's first trick is taken, the last trick's cards are in play again, and ids must differ.
  const last = table.lastTrick.map((card) => ({ ...face(card), id: table.played === table.trick.join("") ? `last ${card}` : card }));
  return [
    ...seats.filter((area) => area.seat !== seat),
    { id: "trick", title: "Trick", pieces: table.trick.map((card) => ({ ...face(card), marked: card === winning(table.trick) })) },
    { id: "last", title: "Last trick", pieces: last },
    ...seats.filter((area) => area.seat === seat),
  ];
}

export default defineGame({
  id: "hearts",
  rules: `Four seats get 13 cards each, and pass three: to the left, then to the right, then across, and in every fourth deal not at all. \
The 2 of clubs leads. Follow suit if you can; the highest card of the suit that was led takes the trick and leads the next. \
Each heart costs 1 point, and the queen of spades 13. Unless you have nothing else, you may not play points on the first trick, \
or lead a heart before one has been played. Take all 26 points to shoot the moon: each other seat gets them instead. \
The game ends after the deal in which a seat reaches the target, 100 by default, and the lowest score wins.`,
  syntax: "a card such as QS or 10H; to pass, three cards such as 2C QS AH",
  minSeats: 4,
  maxSeats: 4,

  configure({ target = 100, ...others }: { target?: number }) {
    if (Object.keys(others).length > 0) throw new Error("the only setting of Hearts is target");
    if (!Number.isInteger(target) || target < 1 || target > 500) throw new Error("target must be a whole number from 1 to 500");
    return { target };
  },
  start: ({ config, random }): State => deal(config.target, 1, [0, 0, 0, 0], [], random),
  toAct: ({ table }: State) => (isOver(table) ? [] : table.toPass.length > 0 ? table.toPass : [leftOf(table.leader, table.trick.length)]),
  view({ table, hands, passes }: State, seat: number): View {
    if (seat === 0) return { table, hand: [], passed: [], received: [] };
    const received = table.toPass.length > 0 ? [] : passes[leftOf(seat, 4 - passSteps(table)) - 1];
    return { table, hand: hands[seat - 1], passed: passes[seat - 1], received };
  },
  actions: (view: View): Action[] => (view.table.toPass.length > 0 ? triples(view.hand) : playable(view)),
  apply(state: State, seat: number, action: Action, move: Move<Data>) {
    if (typeof action === "string") play(state, seat, action, move);
    else pass(state, seat, action, move);
  },
  scores,
  places: (state: State) => scores(state).map((score, _, all) => 1 + all.filter((other) => other < score).length),

  name: (action: Action) => (typeof action === "string" ? action : action.join(" ")),
  /** Reads three cards to pass in any order. */
  parse(view: View, text: string): Action {
    const cards = sorted(text.toUpperCase().split(/[\s,]+/)).filter((card) => view.hand.includes(card));
    if (view.table.toPass.length === 0) throw new Error(`play one of ${playable(view).join(", ")}`);
    if (cards.length !== 3 || text.trim().split(/[\s,]+/).length !== 3) throw new Error(`pass three of ${view.hand.join(", ")}`);
    return cards;
  },
  prompt: ({ table }: View) => (table.toPass.length > 0 ? `Pass three cards ${["to the left", "across", "to the right"][passSteps(table) - 1]}.` : "Play a card."),
  picks: (action: Action) => (typeof action === "string" ? [action] : { picks: action, anyOrder: true }),
  board,
  guess,
  rate,
});
