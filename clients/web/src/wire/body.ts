/** Shapes and bodies. In this folder the order of fields and variants is the format: see `proto/src/wire`. */

import {
  bool,
  type Codec,
  converted,
  f32,
  i32,
  list,
  option,
  struct,
  tuple,
  u32,
  u64,
  type Value,
  variants,
} from "../postcard.js";

/** A point or a displacement. Y points down. */
export interface Vec2 {
  x: number;
  y: number;
}
export const vec2: Codec<Vec2> = struct({ x: f32, y: f32 });

/** A cell of the tile grid. */
export interface Cell {
  column: number;
  row: number;
}
export const cell: Codec<Cell> = struct({ column: i32, row: i32 });

/** Names a body, by slot and generation. It is a string so that it can be compared, and be the key of a map. */
export type Handle = `${number}v${number}`;
export const handle: Codec<Handle> = converted(
  tuple(u32, u32),
  ([slot, generation]): Handle => `${slot}v${generation}`,
  (text) => text.split("v").map(Number) as [number, number],
);

/** A position and an angle. */
export interface Pose {
  at: Vec2;
  /** Degrees. Positive turns +x toward +y. */
  angle: number;
}
export const pose: Codec<Pose> = struct({ at: vec2, angle: f32 });

/** An upright rectangle. */
export interface Area {
  min: Vec2;
  max: Vec2;
}
export const area: Codec<Area> = struct({ min: vec2, max: vec2 });

/** A shape in its own frame. A box is centred, and has its full size. A chain cannot be a body. */
export type Shape = Value<typeof shape>;
export const shape = variants({
  point: null,
  box: vec2,
  circle: f32,
  capsule: struct({ a: vec2, b: vec2, radius: f32 }),
  polygon: list(vec2),
  chain: list(vec2),
});

/** What a body does on meeting something blocking. */
export type Response = Value<typeof response>;
const response = variants({ pass: null, stop: null, slide: null, walk: null, ball: null, solid: null });

/** How a ball flies. */
export interface Ball {
  /** Units a second. */
  velocity: Vec2;
  /** Degrees a second. */
  spin: number;
  /** The share of its speed that it gets back from a surface. */
  bounce: number;
  friction: number;
  mass: number;
  /** The share of gravity that it feels. */
  gravityScale: number;
  /** Whether it bounces off other balls that have this set. */
  hitsBalls: boolean;
}
const ball = struct<Ball>({
  velocity: vec2,
  spin: f32,
  bounce: f32,
  friction: f32,
  mass: f32,
  gravityScale: f32,
  hitsBalls: bool,
});

/** How a surface treats balls. */
export interface Surface {
  /** Replaces the ball's own. */
  bounce: number | null;
  /** Replaces the ball's own. */
  friction: number | null;
  /** Speed added along the normal. */
  kick: number;
}
export const surface = struct<Surface>({ bounce: option(f32), friction: option(f32), kick: f32 });

/** What a body is. */
export interface BodyDef {
  shape: Shape;
  /** Where it starts. */
  pose: Pose;
  /** Given back with every result. */
  user: bigint;
  /** The layers that it is on. */
  layer: number;
  /** The layers that it meets. */
  mask: number;
  /** Bodies of one non-zero group ignore each other. */
  group: number;
  response: Response;
  /** The steepest ground, in degrees. */
  maxSlope: number;
  /** For a walker: how far down it looks for ground. */
  snap: number;
  /** For a walker: the highest step that it climbs. */
  stepUp: number;
  /** For a body that stops: the layers whose first body ends its move. */
  stopAt: number;
  /** For a solid body: whether it blocks from one side only. */
  oneWay: boolean;
  /** That side, if it is not the world's up. */
  openSide: Vec2 | null;
  /** For a solid body: how it treats balls. */
  surface: Surface;
  /** For a ball: how it flies. */
  ball: Ball | null;
}
export const bodyDef = struct<BodyDef>({
  shape,
  pose,
  user: u64,
  layer: u32,
  mask: u32,
  group: u32,
  response,
  maxSlope: f32,
  snap: f32,
  stepUp: f32,
  stopAt: u32,
  oneWay: bool,
  openSide: option(vec2),
  surface,
  ball: option(ball),
});

/** A displacement to ask for. */
export interface Move {
  by: Vec2;
  /** Degrees to turn on the way. */
  turn: number;
  /** Whether to ignore the one-way surfaces that the body stands on. */
  drop: boolean;
}
export const move = struct<Move>({ by: vec2, turn: f32, drop: bool });

/** Where a body sits on another, in that one's frame. */
export interface Attachment {
  parent: Handle;
  offset: Pose;
}
export const attachment = struct<Attachment>({ parent: handle, offset: pose });

export const flight = struct({ velocity: vec2, spin: f32 });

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
export const bodyState: Codec<BodyState> = converted(
  struct({ at: vec2, angle: f32, flags: u32, flight: option(flight) }),
  ({ at, angle, flags, flight }) => ({
    at,
    angle,
    flags,
    grounded: (flags & 1) !== 0,
    wall: (flags & 2) !== 0,
    ceiling: (flags & 4) !== 0,
    crushed: (flags & 8) !== 0,
    velocity: flight?.velocity ?? { x: 0, y: 0 },
    spin: flight?.spin ?? 0,
  }),
  ({ at, angle, flags, velocity, spin }) => ({
    at,
    angle,
    flags,
    flight: velocity.x || velocity.y || spin ? { velocity, spin } : null,
  }),
);
