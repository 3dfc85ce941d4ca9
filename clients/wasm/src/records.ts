/** A step's results: the core's own records, copied into typed arrays that are used again by the next step. */

import type { Handle, Target } from "../../web/src/wire.js";

/** What `kind` gives. */
export const TargetKind = { tile: 1, static: 2, body: 3 } as const;

/** The bits of `flags`. */
export const Flags = { grounded: 1, wall: 2, ceiling: 4, crushed: 8 } as const;

/** Records of one sort. Each reader takes an index below `length`, and those that give numbers allocate nothing. */
export class Records {
  /** How many there are. */
  length = 0;
  /** The records as 32-bit words, `stride` for each, in the layout of `carom.h`. It may be longer than they are. */
  words = new Uint32Array();
  /** The same memory, for the fields that are floats. */
  floats = new Float32Array();

  constructor(readonly stride: number) {}

  /** @internal */
  fill(memory: ArrayBuffer, [address, length]: [number, number]): void {
    const count = length * this.stride;
    if (count > this.words.length) {
      this.words = new Uint32Array(2 * count);
      this.floats = new Float32Array(this.words.buffer);
    }
    if (count > 0) this.words.set(new Uint32Array(memory, address, count));
    this.length = length;
  }

  /** The body's slot: a small number that no other living body has, and so an index for a game's own arrays. */
  slot(index: number): number {
    return this.word(index, 0);
  }

  /** The body's handle. */
  body(index: number): Handle {
    return this.handle(index, 0);
  }

  /** The low 32 bits of the body's user data. */
  tag(index: number): number {
    return this.word(index, 2);
  }

  /** The body's user data. */
  user(index: number): bigint {
    return this.wide(index, 2);
  }

  protected word(index: number, field: number): number {
    return this.words[this.#start(index) + field] as number;
  }

  protected float(index: number, field: number): number {
    return this.floats[this.#start(index) + field] as number;
  }

  protected handle(index: number, field: number): Handle {
    return `${this.word(index, field)}v${this.word(index, field + 1)}`;
  }

  protected wide(index: number, field: number): bigint {
    return BigInt(this.word(index, field)) | (BigInt(this.word(index, field + 1)) << 32n);
  }

  #start(index: number): number {
    if (index >>> 0 !== index || index >= this.length) throw new RangeError(`no record ${index} of ${this.length}`);
    return index * this.stride;
  }
}

/** Bodies that were asked to move or were moved, by slot. */
export class States extends Records {
  constructor() {
    super(12);
  }

  x(index: number): number {
    return this.float(index, 4);
  }

  y(index: number): number {
    return this.float(index, 5);
  }

  /** In degrees. */
  angle(index: number): number {
    return this.float(index, 6);
  }

  /** Any of {@link Flags}. */
  flags(index: number): number {
    return this.word(index, 7);
  }

  /** For a ball: units a second. */
  velocityX(index: number): number {
    return this.float(index, 8);
  }

  velocityY(index: number): number {
    return this.float(index, 9);
  }

  /** For a ball: degrees a second. */
  spin(index: number): number {
    return this.float(index, 10);
  }
}

/** Records of a body and something that it met. */
export class Meetings extends Records {
  /** Which {@link TargetKind} it met. */
  kind(index: number): number {
    return this.word(index, 4);
  }

  /** The tile's kind, the static's id, or the other body's slot. */
  other(index: number): number {
    return this.word(index, this.kind(index) === TargetKind.body ? 6 : 5);
  }

  /** The low 32 bits of the static's or the other body's user data. */
  otherTag(index: number): number {
    return this.word(index, 10);
  }

  /** All about what it met, as a new object. */
  target(index: number): Target {
    const [kind, other, user] = [this.kind(index), this.other(index), this.wide(index, 10)];
    if (kind === TargetKind.body) return { body: this.handle(index, 6), user };
    if (kind === TargetKind.static) return { static: other, user };
    return { tile: other, cell: { column: this.word(index, 8) | 0, row: this.word(index, 9) | 0 } };
  }
}

/** Overlaps. Of two bodies, `body` is the one with the lower slot. */
export class Contacts extends Meetings {
  constructor() {
    super(16);
  }

  /** Out of what it met. Zero in an exit. */
  normalX(index: number): number {
    return this.float(index, 12);
  }

  normalY(index: number): number {
    return this.float(index, 13);
  }

  /** How far the body would have to go along the normal to be out. */
  depth(index: number): number {
    return this.float(index, 14);
  }

  /** For an enter by moving, the fraction of the step at which it began. */
  t(index: number): number {
    return this.float(index, 15);
  }
}

/** Surfaces that blocked a move. */
export class Hits extends Meetings {
  constructor() {
    super(18);
  }

  /** Where they touched. */
  x(index: number): number {
    return this.float(index, 12);
  }

  y(index: number): number {
    return this.float(index, 13);
  }

  /** Out of the surface. */
  normalX(index: number): number {
    return this.float(index, 14);
  }

  normalY(index: number): number {
    return this.float(index, 15);
  }

  /** The fraction of the move that was done. */
  t(index: number): number {
    return this.float(index, 16);
  }

  /** For a ball, how fast it met the surface, in units a second. */
  speed(index: number): number {
    return this.float(index, 17);
  }
}

/** One step's results, which last until the world's next step. Read `entered` before `exited`. */
export class StepResults {
  /** The number of the step. The first is 1. */
  tick = 0;
  /** Whether the contact limit made new enters wait. */
  saturated = false;
  readonly entered = new Contacts();
  readonly stayed = new Contacts();
  readonly exited = new Contacts();
  readonly hits = new Hits();
  readonly moved = new States();
}
