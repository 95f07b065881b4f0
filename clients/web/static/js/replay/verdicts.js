// Grades in words and signs, and each seat's summary.

import { button, fill, h, say, set } from "../dom.js";
import { expectSecondClick } from "../presses.js";
import { capitalized, count, percent, signed } from "../words.js";

/** The verdicts that find fault, mildest first, with the signs that chess gives them. */
export const faults = {
  INACCURACY: { sign: "?!", one: "an inaccuracy", plural: "inaccuracies" },
  MISTAKE: { sign: "?", one: "a mistake", plural: "mistakes" },
  BLUNDER: { sign: "??", one: "a blunder", plural: "blunders" },
};

/** @typedef {Parlor.Grade & {verdict: keyof faults}} Fault */

/**
 * @param {Parlor.Grade | undefined} grade
 * @returns {grade is Fault}
 */
export const isFault = (grade) => grade !== undefined && grade.verdict in faults;

/** @param {string} unit */
const isChance = (unit) => unit.startsWith("chance");

/**
 * @param {Parlor.Grade} grade
 * @param {string} unit
 * @param {string} mover a name, or "You"
 * @param {string} best the better move, in words
 */
export function judgement(grade, unit, mover, best) {
  if (!isFault(grade)) return `${mover} made a best move${grade.exact ? "" : ", by an estimate"}.`;
  const values = [grade.bestValue, grade.value];
  /** @param {number} digits */
  const written = (digits) =>
    values.map((value) => {
      if (!isChance(unit)) return signed(value, values.every(Number.isInteger) ? 0 : 2 + digits);
      return `${digits ? (100 * value).toFixed(digits) : percent(value)}%`;
    });
  const [better, played] = new Set(written(0)).size > 1 ? written(0) : written(1);
  const measure = isChance(unit) || ["score", "result"].includes(unit) ? capitalized(unit) : `Value in ${unit}`;
  const comparison = `${measure}: ${grade.exact ? "" : "about "}${better} against ${played}.`;
  return `${mover} made ${faults[grade.verdict].one}: ${best} was best. ${comparison}`;
}

/**
 * Counts a seat's faults. Each count is a button that goes to the next one of its kind.
 * @param {number} seat
 * @param {string} name
 * @param {(wanted: (fault: Fault) => boolean) => void} visit
 */
export function summary(seat, name, visit) {
  const kinds = Object.entries(faults).map(([verdict, { plural }]) => {
    const next = () => {
      expectSecondClick();
      visit((fault) => fault.seat === seat && fault.verdict === verdict);
    };
    return { verdict, plural, element: button("", next, { class: "count", "data-verdict": verdict }) };
  });
  const total = h("p", "muted");
  return {
    element: h(
      "section",
      { class: "summary", "data-seat": seat },
      h("h3", {}, h("bdi", {}, name)),
      h("div", "counts", ...kinds.map((kind) => kind.element)),
      total,
    ),
    /**
     * @param {Parlor.Grade[]} all every seat's
     * @param {string} unit
     */
    draw(all, unit) {
      const grades = all.filter((grade) => grade.seat === seat);
      for (const { verdict, plural, element } of kinds) {
        const n = grades.filter((grade) => grade.verdict === verdict).length;
        fill(element, h("strong", {}, n.toLocaleString("en")), " ", n === 1 ? verdict.toLowerCase() : plural);
        set(element, { disabled: n === 0 });
      }
      const mean = grades.reduce((sum, grade) => sum + grade.regret, 0) / grades.length;
      const regret = isChance(unit) ? `${(100 * mean).toFixed(1)}%` : mean.toFixed(2);
      say(total, `${count(grades.length, "move")}${grades.length ? `, mean regret ${regret}` : ""}`);
    },
  };
}
