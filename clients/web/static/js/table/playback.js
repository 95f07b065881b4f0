// Plays frames at a pace that people can follow.

import { sleep } from "../dom.js";

/** With more steps than this waiting, as after an outage, playback skips to the newest. */
const longestBacklog = 8;

export class Playback {
  #signal;
  #show;
  #queue = Promise.resolve();
  // Each of these is a version.
  #received;
  #playing;
  /** Steps up to here are in the view that is drawn: they are recorded, but not animated. */
  #drawn;
  /** Steps up to here are not waited for. */
  #skipThrough;
  #hurry = new AbortController();

  /**
   * @param {number} version the one that is drawn already
   * @param {AbortSignal} signal
   * @param {object} show
   * @param {(event: Parlor.Event) => Promise<void>} show.animate
   * @param {(step: Parlor.Step) => void} show.record
   * @param {(session: Parlor.Session) => Promise<void>} show.draw
   */
  constructor(version, signal, show) {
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
    this.#received = Math.max(this.#received, steps.at(-1)?.version ?? 0, session?.version ?? 0);
    if (this.#received - this.#playing > longestBacklog) this.skip();
    const play = async () => {
      for (const step of steps) {
        await this.#animate(step);
        if (!this.#signal.aborted) this.#show.record(step);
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
