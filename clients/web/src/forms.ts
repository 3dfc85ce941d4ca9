/** The few types that are handier in JavaScript than as the wire has them. The generated `wire.ts` uses these. */

import { type Codec, converted, f32, i32, struct } from "./postcard.js";
import type { Contact, Pose, RawBodyState, RawHandle, RawTarget } from "./wire.js";

/** A point or a displacement. Y points down. */
export interface Vec2 {
  x: number;
  y: number;
}
export const Vec2 = struct<Vec2>({ x: f32, y: f32 });

/** A cell of the tile grid. */
export interface Cell {
  column: number;
  row: number;
}
export const Cell = struct<Cell>({ column: i32, row: i32 });

/** Everything within `radius` of the segment from `a` to `b`. */
export interface Capsule {
  a: Vec2;
  b: Vec2;
  radius: number;
}
export const Capsule = struct<Capsule>({ a: Vec2, b: Vec2, radius: f32 });

/** Names a body, by slot and generation. It is a string so that it can be compared, and be the key of a map. */
export type Handle = `${number}v${number}`;
export function Handle(raw: Codec<RawHandle>): Codec<Handle> {
  return converted(
    raw,
    ({ slot, generation }): Handle => `${slot}v${generation}`,
    (text) => {
      const [slot, generation] = text.split("v").map(Number) as [number, number];
      return { slot, generation };
    },
  );
}

/** Something that a body met: a tile of some kind, the static with some id, or another body. */
export type Target = { tile: number; cell: Cell } | { static: number; user: bigint } | { body: Handle; user: bigint };
export function Target(raw: Codec<RawTarget>): Codec<Target> {
  return converted(
    raw,
    (wire): Target => {
      if ("tile" in wire) return { tile: wire.tile.kind, cell: wire.tile.cell };
      return "static" in wire ? { static: wire.static.id, user: wire.static.user } : wire.body;
    },
    (b): RawTarget => {
      if ("tile" in b) return { tile: { kind: b.tile, cell: b.cell } };
      return "static" in b ? { static: { id: b.static, user: b.user } } : { body: b };
    },
  );
}

/** What matches an exit to its enter. It leaves out the cell and the user data, which can change meanwhile. */
export function pairOf({ a, b }: Contact): string {
  if ("body" in b) return `${a} ${b.body}`;
  return "tile" in b ? `${a} tile ${b.tile}` : `${a} static ${b.static}`;
}

/** Where a body is, and what it is up against. */
export interface BodyState extends Pose {
  /** The next four as the bits 1, 2, 4 and 8, with any that a later server adds. */
  flags: number;
  grounded: boolean;
  wall: boolean;
  ceiling: boolean;
  /** Whether a solid body is pushing it against something blocking. */
  crushed: boolean;
  /** For a ball: units a second. */
  velocity: Vec2;
  /** For a ball: degrees a second. */
  spin: number;
}
export function BodyState(raw: Codec<RawBodyState>): Codec<BodyState> {
  return converted(
    raw,
    ({ pose, flags, flight }) => ({
      at: pose.at,
      angle: pose.angle,
      flags,
      grounded: (flags & 1) !== 0,
      wall: (flags & 2) !== 0,
      ceiling: (flags & 4) !== 0,
      crushed: (flags & 8) !== 0,
      velocity: flight?.velocity ?? { x: 0, y: 0 },
      spin: flight?.spin ?? 0,
    }),
    ({ at, angle, flags, velocity, spin }) => ({
      pose: { at, angle },
      flags,
      flight: velocity.x || velocity.y || spin ? { velocity, spin } : null,
    }),
  );
}
