/** The client's estimate of the server's time, in ticks. Times are milliseconds, as `performance.now()` gives. */

/** How much of each new sample is believed. */
const SMOOTHING = 0.05;
/** A sample this far off means that the clock jumped or the tab slept, not that a packet was slow. */
const JUMP_MS = 500;
/** The most that jitter adds to the delay. Beyond it a picture that stutters is better than one so late. */
const MOST_ALLOWANCE_MS = 150;

export class Clock {
  paused = false;
  readonly #ticksPerMs: number;
  readonly #delay: number;
  /** The tick that was arriving at time zero, by the samples so far. */
  #offset = 0;
  #jitter = 0;
  #newest = 0;
  /** A time that has been shown already. A better estimate never runs the picture backwards. */
  #shown = 0;

  constructor(rate: number, delayMs: number) {
    this.#ticksPerMs = rate / 1000;
    this.#delay = delayMs * this.#ticksPerMs;
  }

  /** Starts over from `tick`, which may be in the past after a restore. */
  reset(tick: number, now: number): void {
    this.#offset = tick - now * this.#ticksPerMs;
    this.#newest = tick;
    this.#shown = 0;
  }

  /** Notes that news of `tick` arrived. Only the first news of a tick tells the time. */
  observe(tick: number, now: number): void {
    if (tick <= this.#newest) return;
    const error = tick - this.#arriving(now);
    if (this.paused || Math.abs(error) > JUMP_MS * this.#ticksPerMs) {
      this.reset(tick, now);
      return;
    }
    this.#newest = tick;
    this.#offset += error * SMOOTHING;
    this.#jitter += (Math.abs(error) - this.#jitter) * SMOOTHING;
  }

  /** The time at which to show bodies: late enough that the states on both sides of it have come. */
  viewTime(now: number): number {
    const allowance = Math.min(2 * this.#jitter, MOST_ALLOWANCE_MS * this.#ticksPerMs);
    const wanted = this.paused ? this.#newest : this.#arriving(now) - this.#delay - allowance;
    this.#shown = Math.min(Math.max(wanted, this.#shown), this.#newest);
    return this.#shown;
  }

  #arriving(now: number): number {
    return this.#offset + now * this.#ticksPerMs;
  }
}
