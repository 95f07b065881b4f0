// What is known of a finished session. Steps and grades arrive page by page. Views are large, so
// they are fetched only around the step on the screen.

import { listSteps, review } from "../api.js";

/** How many steps' views are fetched together. */
const blockSize = 200;
const mostBlocks = 12;

export class Past {
  #access;
  #module;
  /** The seat whose steps were last asked for. */
  #seat = 0;
  /** @type {Map<string, unknown[]>} by seat and place, the least recently used first */
  #blocks = new Map();
  /** @type {Parlor.Step[]} those that have arrived, with stories but no views; version 1 is at 0 */
  steps = [];
  /** @type {Map<number, Parlor.Grade>} by version, oldest first */
  grades = new Map();
  /** What the grades' values count; empty if the game has none. */
  unit = "";
  /** The version up to which moves are graded. */
  graded = 0;
  /** The version that ended the game. A step that opens a rematch may follow it. */
  last;

  /**
   * @param {import("../api.js").Access} access
   * @param {Web.AnyGame} module
   * @param {Parlor.Session} session
   */
  constructor(access, module, session) {
    this.#module = module;
    this.#access = access;
    this.last = session.version;
  }

  /**
   * Loads the steps as a seat knew them then, in place of those of any other seat.
   * @param {number} seat 0 for a spectator
   * @param {() => void} arrived hears of each page
   */
  async loadSteps(seat, arrived) {
    this.#seat = seat;
    let pageToken = "";
    do {
      const page = await listSteps(this.#access, { pageSize: "1000", story: "true", seat: `${seat}`, pageToken });
      if (this.#seat !== seat) return;
      for (const step of page.steps) this.steps[step.version - 1] = step;
      this.last = page.steps.find((step) => step.events.some((event) => event.finished))?.version ?? this.last;
      pageToken = page.nextPageToken;
      arrived();
    } while (pageToken);
  }

  /** @param {() => void} arrived hears of each page */
  async loadGrades(arrived) {
    let pageToken = "";
    do {
      const page = await review(this.#access, pageToken);
      for (const grade of page.grades) this.grades.set(grade.version, grade);
      pageToken = page.nextPageToken;
      this.unit = page.unit;
      this.graded = pageToken ? (page.grades.at(-1)?.version ?? this.graded) : Infinity;
      arrived();
    } while (pageToken);
  }

  /**
   * The game as a seat knew it after a step.
   * @param {number} version
   * @param {number} seat 0 for a spectator
   */
  async view(version, seat) {
    const offset = (version - 1) % blockSize;
    const after = version - 1 - offset;
    const key = `${seat} ${after}`;
    const views = this.#blocks.get(key) ?? (await this.#fetchBlock(after, seat));
    this.#blocks.delete(key);
    this.#blocks.set(key, views);
    if (this.#blocks.size > mostBlocks) this.#blocks.delete([...this.#blocks.keys()][0]);
    return views[offset];
  }

  /**
   * @param {number} after
   * @param {number} seat
   */
  async #fetchBlock(after, seat) {
    const { described, key } = this.#module;
    const views = [];
    // Large views make a page shorter than was asked.
    for (let more = true; more && views.length < blockSize; ) {
      const page = await listSteps(this.#access, {
        after: `${after + views.length}`,
        pageSize: `${blockSize - views.length}`,
        [described ? "boards" : "views"]: "true",
        seat: `${seat}`,
      });
      views.push(...page.steps.map((step) => (described ? step.board : step.view?.[key])));
      more = page.nextPageToken !== "";
    }
    return views;
  }
}
