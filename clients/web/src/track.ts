/** Where a body has been, for showing it between ticks. */

import type { Pose } from "./wire.js";

/** A third of a second at the default rate, which is more than any sensible delay. */
const KEPT_SAMPLES = 20;

/** In a crowd, a body's states come this many ticks apart at most, unless the crowd is very large. */
const SPARSE_TICKS = 15;

/** What is to come after a state: nothing until the body moves, the next tick's, or its next turn in a crowd. */
export type Sequel = "rest" | "nextTick" | "later";

interface Sample {
  tick: number;
  pose: Pose;
  /** Whether the body got here by a teleport, and so was never in between. */
  warped: boolean;
}

export class Track {
  /** By rising tick, and before `#last`. */
  readonly #earlier: Sample[] = [];
  #last: Sample;
  #sequel: Sequel = "rest";

  constructor(tick: number, pose: Pose) {
    this.#last = { tick, pose, warped: false };
  }

  push(tick: number, pose: Pose, warped: boolean, sequel: Sequel): void {
    const last = this.#last;
    if (tick < last.tick) this.#earlier.length = 0;
    if (tick > last.tick) this.#earlier.push(last);
    // A body in a crowd may have set out at any time since its last turn.
    const unheardTicks = sequel === "later" ? SPARSE_TICKS : 1;
    if (this.#sequel === "rest" && tick > last.tick + unheardTicks)
      this.#earlier.push({ tick: tick - 1, pose: last.pose, warped: false });
    while (this.#earlier.length > KEPT_SAMPLES) this.#earlier.shift();
    this.#last = { tick, pose, warped: warped || (tick === last.tick && last.warped) };
    this.#sequel = sequel;
  }

  /** The pose at `time`. Outside the samples it is the nearest one, unless the body is waiting for its turn. */
  poseAt(time: number): Pose {
    let to = this.#last;
    if (time >= to.tick) {
      const before = this.#earlier.at(-1);
      if (!before || this.#sequel !== "later" || to.warped) return to.pose;
      return between(before.pose, to.pose, 1 + Math.min(time - to.tick, SPARSE_TICKS) / (to.tick - before.tick));
    }
    for (let index = this.#earlier.length - 1; index >= 0; index--) {
      const from = this.#earlier[index] ?? to;
      if (from.tick <= time) {
        return to.warped ? from.pose : between(from.pose, to.pose, (time - from.tick) / (to.tick - from.tick));
      }
      to = from;
    }
    return to.pose;
  }
}

function between(from: Pose, to: Pose, part: number): Pose {
  const turn = to.angle - from.angle;
  return {
    at: { x: from.at.x + (to.at.x - from.at.x) * part, y: from.at.y + (to.at.y - from.at.y) * part },
    angle: from.angle + (turn - 360 * Math.round(turn / 360)) * part,
  };
}
