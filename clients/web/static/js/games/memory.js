// Memory: cards that flip, and at the end each player's cards, row by row.

import { button, fill, h, set, times } from "../dom.js";
import { durationField, fields, numberField, readAll, textField } from "../form.js";
import { buttonGrid } from "../grid.js";
import { icon } from "../icons.js";
import { mindEditor } from "../mind.js";
import { urlOf } from "../paths.js";
import { count, seconds, signed } from "../words.js";
import { lead, running } from "./swing.js";

/**
 * @typedef {{pairs: number, delays: {secondCard: string, reveal: string, resultRow: string}}} Config
 * @typedef {{cards: {face: number, takenBy: number}[], columns: number, pairs: number[], turns: number}} View
 * @typedef {{card: number}} Action
 * @typedef {{card: number, face: number}} OpenCard
 * @typedef {{seat: number, cards: OpenCard[]}} Turn
 * @typedef {{turned?: OpenCard & {seat: number}, matched?: Turn, missed?: Turn}} Event
 * @typedef {Web.Game<Config, View, Action, Event>} Game
 */

/** A picture and its name for each of the most pairs that a game can have. */
const faces =
  `🍒cherries 🐙octopus 🚀rocket 🌵cactus 🐝bee 🎸guitar 🐳whale 🍄mushroom 🔑key 🐢turtle 🎈balloon 🐧penguin
  🍋lemon 🌈rainbow 🎲die 🍇grapes 👑crown 🍩doughnut 🐼panda 🌻sunflower 🚲bicycle 🍕pizza 💎gem 🐞ladybird 🎩hat 🍉melon
  🐘elephant 🔥fire 🎁gift 🐌snail 🌙moon 🍀clover 🚂train 🐸frog 🍦ice-cream 🔔bell 🐠fish 🏰castle 🍍pineapple 👻ghost
  🎺trumpet 🐫camel 🌋volcano 🎃pumpkin 📷camera 🐓rooster 🌽corn 🚁helicopter 🎨palette 🐍snake 🍰cake 💡bulb 🐷pig 🌴palm
  🏀basketball 🍔burger 🐨koala 🌍globe 🎹piano 🐯tiger 🌷tulip 🚜tractor 👓glasses 🍐pear`
    .split(/\s+/)
    .map(([picture, ...name]) => ({ picture, name: name.join("") }));

/** @type {Game} */
export default {
  key: "memory",
  tagline: "Find the pairs, against bots that forget as you do.",
  art() {
    const cards = [0, 1, 0, 0, 0, 1].map((face) => {
      const card = h("span", "cell", ...sides());
      show(card, face);
      return card;
    });
    return h("div", "memory", h("div", { class: "grid", "--columns": 3 }, ...cards));
  },
  settings,
  board,
  swing(moves, _, seats) {
    if (seats === 2) return { title: "The lead in pairs to expect at the end", lines: [lead(moves)], duel: true };
    /** @param {number} seat */
    const taken = (seat) => running(moves, 0, (n, { events }) => n + events.filter((e) => e.matched?.seat === seat).length);
    return { title: "Pairs taken", lines: times(seats, (i) => taken(i + 1)) };
  },
  spell: (text) => `card ${text}`,
};

/** @type {Game["settings"]} */
function settings(defaults, signal) {
  const pairs = numberField("pairs", "Pairs", defaults.pairs);
  const delays = {
    reveal: durationField("reveal", "Cards stay open, s", seconds(defaults.delays.reveal)),
    secondCard: durationField("secondCard", "Bot’s second card, s", seconds(defaults.delays.secondCard)),
    resultRow: durationField("resultRow", "Each result row, s", seconds(defaults.delays.resultRow)),
  };
  /** @type {Set<Parlor.Bot & {mind: () => object}>} */
  const minds = new Set();
  const list = h("div", "stack");
  const changed = () => list.dispatchEvent(new CustomEvent("change", { bubbles: true }));
  let made = 0;

  /** @param {string | URLSearchParams} start */
  function addMind(start) {
    const name = textField("mind", "Name, to pick for a seat", `custom ${++made}`, { required: true });
    const editor = mindEditor(start, signal);
    const entry = {
      get name() {
        return name.read();
      },
      description: "A mind of your own design.",
      mind: editor.read,
    };
    const remove = () => {
      minds.delete(entry);
      box.remove();
      changed();
    };
    const box = h("div", "inset stack", h("div", "row", name.element, button("Remove", remove)), editor.element);
    minds.add(entry);
    list.append(box);
    changed();
    return entry;
  }

  // A map holds a name once, so the server could not tell of a second mind with it.
  list.addEventListener("change", () => {
    const names = [...list.querySelectorAll("input")].filter((input) => input.name === "mind");
    for (const input of names) {
      const twin = names.some((other) => other !== input && other.value.trim() === input.value.trim());
      input.setCustomValidity(twin ? "Give each mind a name of its own." : "");
    }
  });

  const add = button([icon("plus"), "Design a bot’s mind"], () => addMind("average"), {
    class: "button small add-mind",
  });
  const compare = h("a", { href: urlOf("/diagram"), target: "_blank" }, "See how the built-in bots forget");
  const fromDiagram = new URLSearchParams(location.search);
  return {
    element: h("div", "stack", fields(pairs, ...Object.values(delays)), list, h("div", "row", add, compare)),
    read: () => ({
      pairs: pairs.read(),
      delays: readAll(delays),
      minds: Object.fromEntries([...minds].map(({ name, mind }) => [name, mind()])),
    }),
    bots: () => [...minds],
    opponent: fromDiagram.has("add.min") ? addMind(fromDiagram).name : undefined,
  };
}

const sides = () => [h("span", "back"), h("span", "front")];

/**
 * @param {HTMLElement} card
 * @param {number} face 0 to close it
 */
function show(card, face) {
  card.classList.toggle("up", face > 0);
  // A closing card keeps its picture until it has turned.
  if (face) card.children[1].textContent = faces[face - 1].picture;
}

/** @type {Game["board"]} */
function board(table, config) {
  const counter = h("p", "counter");
  const results = h("div", "piles");
  const element = h("div", "memory");
  /** @type {HTMLElement[]} */
  let cards = [];
  let alone = false;

  /** @param {View} view */
  function deal({ columns, cards: { length } }) {
    /** @param {number} i */
    const press = (i) => table.act({ card: i + 1 }, cards[i]);
    const grid = buttonGrid({ label: "Cards", columns, count: length, press });
    cards = grid.cells;
    for (const card of cards) card.append(...sides());

    set(element, { "--across": columns, "--down": Math.ceil(length / columns) });
    fill(element, counter, grid.element, results);
  }

  /** @param {View} view */
  function showPiles(view) {
    let row = 0;
    const piles = view.pairs.map((pairs, i) => {
      const won = [...new Set(view.cards.filter(({ takenBy }) => takenBy === i + 1).map(({ face }) => face))];
      const rows = times(Math.ceil(won.length / 6), (r) =>
        h(
          "p",
          { "--delay": `${row++ * seconds(config.delays.resultRow)}s` },
          ...won
            .slice(r * 6, r * 6 + 6)
            .map((face) => h("span", { role: "img", "aria-label": faces[face - 1].name }, faces[face - 1].picture)),
        ),
      );
      return h(
        "section",
        { "data-seat": i + 1 },
        h("h2", {}, h("bdi", {}, table.name(i + 1)), `: ${count(pairs, "pair")}`),
        ...rows,
      );
    });
    fill(results, ...piles);
  }

  return {
    element,
    interruptible: true,
    draw(view, session) {
      if (!cards.length) deal(view);
      alone = view.pairs.length === 1;
      view.cards.forEach(({ face, takenBy }, i) => {
        show(cards[i], face);
        const state = `${face ? faces[face - 1].name : "closed"}${takenBy ? `, taken by ${table.name(takenBy)}` : ""}`;
        set(cards[i], { "data-seat": takenBy || false, "aria-label": `Card ${i + 1}: ${state}` });
      });
      const left = view.cards.filter(({ takenBy }) => !takenBy).length / 2;
      counter.textContent = `${count(view.turns, "turn")} · ${count(left, "pair")} left`;
      if (!session.outcome) fill(results);
      else if (!results.firstChild) showPiles(view);
      element.classList.toggle("cleared", left === 0);
    },
    async animate({ turned, matched, missed }) {
      if (turned) {
        show(cards[turned.card - 1], turned.face);
        set(cards[turned.card - 1], { "aria-label": `Card ${turned.card}: ${faces[turned.face - 1].name}` });
        return;
      }
      await table.hold(1000 * seconds(config.delays.reveal));
      for (const { card } of missed?.cards ?? []) show(cards[card - 1], 0);
      for (const { card } of matched?.cards ?? []) set(cards[card - 1], { "data-seat": matched?.seat });
    },
    // A list of every face turned would do the remembering for the player.
    fleeting: ({ turned, missed }) => Boolean(turned ?? missed),
    hint(options) {
      const best = options.filter(({ value }) => value > options[0].value - 1e-9).map(({ action }) => action.card);
      cards.forEach((card, i) => card.classList.toggle("best", best.includes(i + 1)));
      if (!options.length) return "";
      const { action, value } = options[0];
      const outlook = alone
        ? `Expect ${(-value).toFixed(1)} more turns.`
        : `Expect a lead of ${signed(value, 1)} pairs.`;
      return `${best.length > 1 ? `Turn any marked card, such as card ${action.card}` : `Turn card ${action.card}`}. ${outlook}`;
    },
    recall(events) {
      const seen = new Map(events.flatMap(({ turned }) => (turned ? [[turned.card, turned.face]] : [])));
      cards.forEach((card, i) => {
        const face = seen.get(i + 1);
        set(/** @type {HTMLElement} */ (card.firstChild), { "data-seen": face && faces[face - 1].picture });
        set(card, { "aria-description": face && `Seen before: ${faces[face - 1].name}` });
      });
      // The view after a miss has both cards closed again.
      for (const { card, face } of events.at(-1)?.missed?.cards ?? []) show(cards[card - 1], face);
    },
    locate: ({ card }) => cards[card - 1],
    score: (view, seat) => count(view.pairs[seat - 1], "pair"),
  };
}
