// Plays a stream's frames at a pace that people can follow.

import { sleep } from "../dom.js";

/** With more steps than this waiting, as after an outage, playback skips to the newest. */
const longestBacklog = 8;

export class Playback {
  #signal;
  #show;
  #queue = Promise.resolve();
  /** Steps up to this version are history: they are recorded, but were never news. */
  #start;
  #received;
  #playing;
  #drawn;
  /** Steps up to this version are not waited for. */
  #skipThrough;
  #hurry = new AbortController();

  /**
   * @param {number} version the one that is drawn already
   * @param {AbortSignal} signal
   * @param {object} show
   * @param {(event: Parlor.Event) => Promise<void>} show.animate
   * @param {(event: Parlor.Event, step: Parlor.Step) => void} show.record
   * @param {(session: Parlor.Session) => void} show.draw
   */
  constructor(version, signal, show) {
    this.#start = this.#received = this.#playing = this.#drawn = this.#skipThrough = version;
    this.#signal = signal;
    this.#show = show;
  }

  /** @param {Parlor.Frame} frame */
  add({ steps, session }) {
    this.#received = Math.max(this.#received, steps.at(-1)?.version ?? 0);
    if (this.#received - this.#playing > longestBacklog) this.skip();
    const play = async () => {
      for (const step of steps) {
        this.#playing = step.version;
        for (const event of step.events) {
          if (step.version > this.#start && !this.#signal.aborted) await this.#show.animate(event);
          if (!this.#signal.aborted) this.#show.record(event, step);
        }
      }
      // A stream opens with a session that may be drawn already. Drawing it again could swallow a click.
      if (!session || session.version === this.#drawn || this.#signal.aborted) return;
      this.#drawn = session.version;
      this.#show.draw(session);
    };
    this.#queue = this.#queue.then(play).catch(reportError);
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
