// A Blackjack hint, for the bet that the player has entered.

import { capitalized, signed } from "../../words.js";

/** @typedef {Web.Option<import("../blackjack.js").Action>} Option */

/**
 * A hint values only a few bets. This keeps one option for each move, the best first.
 * @param {Option[]} options
 * @param {number | undefined} bet undefined at a table without bets, and NaN for one that is not allowed
 * @returns {{options: Option[], words: string}} with no option to deal if the bet's value is not known
 */
export function adviceFor(options, bet) {
  const deals = options.filter(({ action }) => action.bet !== undefined);
  if (bet === undefined || !deals.length) return advise(options);
  if (Number.isNaN(bet)) return { options: [], words: "Enter a bet that the table allows, to see what it is worth." };

  const rates = deals.map(({ action, value }) => ({ bet: action.bet ?? 1, rate: value / (action.bet ?? 1) }));
  rates.sort((a, b) => a.bet - b.bet);
  const below = rates.findLast((known) => known.bet <= bet) ?? rates[0];
  const above = rates.find((known) => known.bet >= bet);
  // Value grows in step with the bet, but only while the points left allow the same doubles and splits.
  if (!above || Math.abs(above.rate - below.rate) > 1e-9) {
    const nearest = `A bet of ${below.bet} is worth ${signed(below.bet * below.rate, 2)} points.`;
    return { options: [], words: `There is no value for a bet of ${bet}. ${nearest}` };
  }
  const deal = { action: { move: "DEAL", bet }, value: bet * below.rate };
  return advise([deal, ...options.filter((option) => !deals.includes(option))].sort((a, b) => b.value - a.value));
}

/** @param {Option[]} options */
function advise(options) {
  const words = options.length
    ? `${capitalized(options[0].action.move)} is best. Each number is the points to expect.`
    : "";
  return { options, words };
}
