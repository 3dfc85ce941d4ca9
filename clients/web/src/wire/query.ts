/** Questions for a world, and what they find. */

import { bool, f32, f64, list, option, struct, tuple, u32, type Value, variants } from "../postcard.js";
import { area, cell, type Handle, handle, move, pose, shape, vec2 } from "./body.js";
import { target } from "./record.js";

/** What probes take notice of. */
export interface Filter {
  /** The layers to meet. */
  mask: number;
  /** A body to ignore. */
  ignore: Handle | null;
  /** A group to ignore, or zero. */
  ignoreGroup: number;
  /** Whether rays, casts and searches for the closest point stop at triggers too. */
  triggers: boolean;
  /** Whether to meet bodies, and not only the level. */
  bodies: boolean;
  /** The past time at which to see the bodies, such as `client.viewTime()`, or now. */
  time: number | null;
}
const filter = struct<Filter>({
  mask: u32,
  ignore: option(handle),
  ignoreGroup: u32,
  triggers: bool,
  bodies: bool,
  time: option(f64),
});

const want = variants({ first: null, any: null, all: null });

/** One search of the world. */
export type Probe = Value<typeof probe>;
const probe = variants({
  point: vec2,
  overlap: struct({ shape, pose, want }),
  ray: struct({ from: vec2, to: vec2, want }),
  cast: struct({ shape, pose, by: vec2, want }),
  closest: struct({ to: vec2, within: f32 }),
});

/** A question that changes nothing. */
export type Query = Value<typeof query>;
export const query = variants({
  states: list(handle),
  definitions: list(handle),
  bodies: option(area),
  tiles: list(cell),
  probe: tuple(filter, list(probe)),
  tryMove: tuple(handle, move),
  hash: null,
  snapshot: null,
  draw: area,
});

/** Where a ray or a cast met `b`, at the fraction `t` of its length, and whether it started inside. */
export type CastHit = Value<typeof castHit>;
export const castHit = struct({ b: target, point: vec2, normal: vec2, t: f32, inside: bool });

/** Something that a point or a shape overlaps, the way out of it, and whether it blocks from all sides. */
export type Overlap = Value<typeof overlap>;
const overlap = struct({ b: target, normal: vec2, depth: f32, solid: bool });

/** Outlines for debugging, each with its colour. */
export const drawing = struct({ lines: list(tuple(vec2, vec2, u32)), circles: list(tuple(vec2, f32, u32)) });

/** What a probe found. */
export type Found = Value<typeof found>;
export const found = variants({
  point: struct({ solid: bool, found: list(overlap) }),
  overlaps: list(overlap),
  hits: list(castHit),
  closest: option(struct({ b: target, point: vec2, normal: vec2, distance: f32, inside: bool })),
});
