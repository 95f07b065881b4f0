// The steps of a replay in words. Of a long session it holds only those around the present one.

import { button, fill, h, set } from "../dom.js";
import { scrollWithin } from "./scroll.js";
import { faults, isFault } from "./verdicts.js";

const mostRows = 200;

/**
 * @param {import("./past.js").Past} past
 * @param {(step: Parlor.Step) => string} describe
 * @param {(version: number) => void} seek
 */
export function stepList(past, describe, seek) {
  const element = h("ol", { class: "steps", "aria-label": "Steps", tabindex: 0 });
  /** How many steps come before the first row. */
  let skipped = 0;
  /** The step that was last scrolled to. New grades do not scroll back to it. */
  let scrolledTo = 0;

  /** @param {Parlor.Step} step */
  function row(step) {
    const grade = past.grades.get(step.version);
    const sign = isFault(grade) && h("strong", { title: grade.verdict.toLowerCase() }, faults[grade.verdict].sign);
    return h(
      "li",
      { "data-seat": step.seat || false, "data-verdict": grade?.verdict },
      button([h("small", {}, `${step.version}`), h("span", {}, describe(step)), sign], () => seek(step.version), {
        class: false,
        tabindex: -1,
      }),
    );
  }

  const refill = () => fill(element, ...past.steps.slice(skipped, Math.min(past.last, skipped + mostRows)).map(row));

  /** @param {number} version */
  function point(version) {
    if (version <= skipped || version > skipped + mostRows) {
      skipped = Math.max(0, Math.min(version - mostRows / 2, past.last - mostRows));
      refill();
    }
    element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = element.children[version - 1 - skipped];
    if (!(current instanceof HTMLElement)) return;
    set(current, { "aria-current": "step" });
    if (version !== scrolledTo) scrollWithin(element, current);
    scrolledTo = version;
  }

  return { element, refill, point };
}
