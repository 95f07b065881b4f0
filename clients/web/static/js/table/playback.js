// Plays frames at a pace that people can follow. They come from the stream and as answers to moves,
// so a step may come twice; it is played once. Only the stream brings its story.

import { sleep } from "../dom.js";

/** With more steps than this waiting, as after an outage, playback skips to the newest. */
const longestBacklog = 8;

export class Playback {
  #signal;
  #show;
  #queue = Promise.resolve();
  // Each of these is a version.
  #queued;
  #told;
  #received;
  #playing;
  /** Steps up to here are in the view that is drawn: they are recorded, but not animated. */
  #drawn;
  /** Steps up to here are not waited for. */
  #skipThrough;
  #hurry = new AbortController();

  /**
   * @param {number} after the version after which steps are recorded
   * @param {number} version the one that is drawn already
   * @param {AbortSignal} signal
   * @param {object} show
   * @param {(event: Parlor.Event) => Promise<void>} show.animate
   * @param {(step: Parlor.Step) => void} show.record
   * @param {(session: Parlor.Session) => Promise<void>} show.draw
   */
  constructor(after, version, signal, show) {
    this.#queued = this.#told = after;
    this.#received = this.#playing = this.#drawn = this.#skipThrough = version;
    this.#signal = signal;
    this.#show = show;
  }

  /** Whether no step waits behind the one that is showing. */
  get atLastStep() {
    return this.#playing === this.#received;
  }

  /** @param {Parlor.Frame} frame */
  add({ steps, session }) {
    // An answer can be ahead of the stream by more than its own steps. The stream then brings them all.
    const fresh = steps[0]?.version > this.#queued + 1 ? [] : steps.filter((step) => step.version > this.#queued);
    this.#queued += fresh.length;
    const untold = steps.filter((step) => step.story.length && step.version > this.#told);
    this.#told += untold.length;
    this.#received = Math.max(this.#received, this.#queued, session?.version ?? 0);
    if (this.#received - this.#playing > longestBacklog) this.skip();
    const play = async () => {
      for (const step of steps) {
        if (fresh.includes(step)) await this.#animate(step);
        if (untold.includes(step) && !this.#signal.aborted) this.#show.record(step);
      }
      // Drawing a session again could swallow a click.
      if (!session || session.version <= this.#drawn || this.#signal.aborted) return;
      this.#playing = this.#drawn = session.version;
      await this.#show.draw(session);
    };
    this.#queue = this.#queue.then(play).catch(reportError);
  }

  /** @param {Parlor.Step} step */
  async #animate({ version, events }) {
    this.#playing = Math.max(this.#playing, version);
    for (const event of events) {
      if (version > this.#drawn && !this.#signal.aborted) await this.#show.animate(event);
    }
  }

  /** Cuts short the waits of all steps received so far. */
  skip() {
    this.#skipThrough = this.#received;
    this.#hurry.abort();
    this.#hurry = new AbortController();
  }

  /** @param {number} ms */
  async hold(ms) {
    if (this.#playing > this.#skipThrough && !document.hidden) await sleep(ms, this.#hurry.signal);
  }

  /** @param {number} ms */
  async pause(ms) {
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) await this.hold(ms);
  }
}
