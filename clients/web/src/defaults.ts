/** What is assumed where a caller says nothing. */

import type { Vec2 } from "./forms.js";
import { type BodyOptions, optionsBeyond } from "./options.js";
import type { Ball, BodyDef, BodyOption, Filter, Role, Shape, Surface, Watch } from "./wire.js";

const ALL_LAYERS = 0xffff_ffff;
export const ZERO: Vec2 = { x: 0, y: 0 };

/** A body to make, where only the shape must be given. One with `ball` is a ball; a point passes; the rest slide. */
export interface NewBody
  extends Partial<Omit<BodyDef, "shape" | "pose" | "surface" | "ball">>,
    Omit<BodyOptions, keyof BodyDef> {
  shape: Shape;
  at?: Vec2;
  angle?: number;
  surface?: Partial<Surface>;
  ball?: Partial<Ball>;
}

/** A body as the wire has it: its definition, and the options that a definition has no field for. */
export function completeBody({ at = ZERO, angle = 0, surface, ball, ...given }: NewBody): [BodyDef, BodyOption[]] {
  const plainBall = { velocity: ZERO, spin: 0, bounce: 0, friction: 0, mass: 1, gravityScale: 1, hitsBalls: false };
  const plainResponse = given.shape === "point" ? "pass" : "slide";
  const plain: Omit<BodyDef, "shape"> = {
    pose: { at, angle },
    user: 0n,
    layer: 1,
    mask: ALL_LAYERS,
    group: 0,
    response: ball ? "ball" : plainResponse,
    maxSlope: 45,
    snap: 0,
    stepUp: 0,
    stopAt: 0,
    oneWay: false,
    openSide: null,
    surface: { bounce: null, friction: null, kick: 0, ...surface },
    ball: ball ? { ...plainBall, ...ball } : null,
  };
  return [{ ...plain, ...given }, optionsBeyond(plain, given)];
}

export function completeFilter(given: Partial<Filter>): Filter {
  return { mask: ALL_LAYERS, ignore: null, ignoreGroup: 0, triggers: false, bodies: true, time: null, ...given };
}

export function completeWatch(role: Role, given: Partial<Watch> = {}): Watch {
  return { area: null, bodies: true, events: role === "player" ? "own" : "seen", hits: true, ...given };
}
