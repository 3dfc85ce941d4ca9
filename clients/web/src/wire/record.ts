/** The records of a step's results. */

import { type Codec, converted, f32, struct, tuple, u8, u32, u64, variants } from "../postcard.js";
import { type BodyState, bodyState, type Cell, cell, type Handle, handle, type Vec2, vec2 } from "./body.js";

/** Something that a body met: a tile of some kind, the static with some id, or another body. */
export type Target = { tile: number; cell: Cell } | { static: number; user: bigint } | { body: Handle; user: bigint };
export const target: Codec<Target> = converted(
  variants({ tile: tuple(u8, cell), static: tuple(u32, u64), body: tuple(handle, u64) }),
  (wire): Target => {
    if ("tile" in wire) return { tile: wire.tile[0], cell: wire.tile[1] };
    return "static" in wire
      ? { static: wire.static[0], user: wire.static[1] }
      : { body: wire.body[0], user: wire.body[1] };
  },
  (b) => {
    if ("tile" in b) return { tile: [b.tile, b.cell] as [number, Cell] };
    return "static" in b
      ? { static: [b.static, b.user] as [number, bigint] }
      : { body: [b.body, b.user] as [Handle, bigint] };
  },
);

/** An overlap between the body `a` and `b`. */
export interface Contact {
  a: Handle;
  aUser: bigint;
  b: Target;
  /** Out of `b`. */
  normal: Vec2;
  /** How far `a` would have to go along the normal to be out. */
  depth: number;
  /** For an enter by moving, the fraction of the step at which the overlap began. */
  t: number;
}
export const contact = struct<Contact>({ a: handle, aUser: u64, b: target, normal: vec2, depth: f32, t: f32 });

/** What matches an exit to its enter. It leaves out the cell and the user data, which can change meanwhile. */
export function pairOf({ a, b }: Contact): string {
  if ("body" in b) return `${a} ${b.body}`;
  return "tile" in b ? `${a} tile ${b.tile}` : `${a} static ${b.static}`;
}

/** A surface of `b` that blocked a move of the body `a`. */
export interface Hit {
  a: Handle;
  aUser: bigint;
  b: Target;
  point: Vec2;
  /** Out of `b`. */
  normal: Vec2;
  /** The fraction of the move that was done. */
  t: number;
  /** For a ball, how fast it met the surface. */
  speed: number;
}
export const hit = struct<Hit>({ a: handle, aUser: u64, b: target, point: vec2, normal: vec2, t: f32, speed: f32 });

/** A body that was asked to move, or was moved. */
export interface Moved {
  body: Handle;
  user: bigint;
  state: BodyState;
}
export const moved = struct<Moved>({ body: handle, user: u64, state: bodyState });
