/** What the server found: contacts, normals, paths and a ray. */

import type { CastHit, Contact, Footing, Handle, Hit, Scene, Vec2 } from "../../src/index.js";
import { touches } from "../camera.js";
import { polyline, reach, trace } from "../shapes.js";
import { COLOURS } from "./palette.js";
import { dash, paint, type View, write } from "./view.js";

const ARROW_PIXELS = 15;

/** A ray that was dragged out, with its answer once that has come. */
export interface Ray {
  from: Vec2;
  to: Vec2;
  hit: CastHit | null;
  label: string;
}

/** Rings each body that overlaps something, and points the way out. */
export function drawContacts(view: View, scene: Scene, time: number, contacts: Contact[], normals: boolean): void {
  const path = new Path2D();
  for (const { a, b, normal } of contacts) {
    const bodies = [a, ...("body" in b ? [b.body] : [])].flatMap((handle) => scene.bodies.get(handle) ?? []);
    for (const body of bodies) {
      const pose = body.poseAt(time);
      if (!touches(view.area, pose.at, reach(body.def.shape))) continue;
      trace(path, body.def.shape, pose, 3 * view.pixel);
      if (normals && body.handle === a) arrow(view, path, pose.at, normal);
    }
  }
  paint(view, path, COLOURS.contact, 0);
}

export function drawHits(view: View, hits: Iterable<Hit>): void {
  const path = new Path2D();
  for (const { point, normal } of hits) {
    if (touches(view.area, point, ARROW_PIXELS * view.pixel)) arrow(view, path, point, normal);
  }
  paint(view, path, COLOURS.hit, 0);
}

/** The normal of the ground that each body stands on, from the body's position. */
export function drawGround(view: View, scene: Scene, time: number, footing: Map<Handle, Footing>): void {
  const path = new Path2D();
  for (const [handle, { ground }] of footing) {
    const body = scene.bodies.get(handle);
    if (ground && body?.state.grounded) arrow(view, path, body.poseAt(time).at, ground.normal);
  }
  paint(view, path, COLOURS.ground, 0);
}

export function drawPaths(view: View, scene: Scene): void {
  const [lines, stops] = [new Path2D(), new Path2D()];
  for (const { path } of scene.bodies.values()) {
    if (!path) continue;
    const points = [path.start, ...path.points, ...path.points.slice(0, +path.repeats)].map(({ at }) => at);
    polyline(lines, points, false);
    for (const at of points) trace(stops, "point", { at, angle: 0 }, 2.5 * view.pixel);
  }
  dash(view, lines, COLOURS.solidBody);
  paint(view, stops, COLOURS.solidBody, 0.9);
}

export function drawRay(view: View, { from, to, hit, label }: Ray): void {
  const [clear, blocked] = [new Path2D(), new Path2D()];
  const end = hit?.point ?? to;
  polyline(clear, [from, end], false);
  for (const at of [from, end]) trace(clear, "point", { at, angle: 0 }, 3 * view.pixel);
  if (hit) arrow(view, clear, hit.point, hit.normal);
  paint(view, clear, COLOURS.ray, 0);

  polyline(blocked, [end, to], false);
  dash(view, blocked, COLOURS.quiet);
  write(view, label, end.x, end.y + (to.y >= from.y ? 16 : -16) * view.pixel, COLOURS.ray);
}

function arrow({ pixel }: View, path: Path2D, from: Vec2, { x, y }: Vec2): void {
  const along = (forward: number, aside: number): Vec2 => ({
    x: from.x + (x * forward - y * aside) * pixel,
    y: from.y + (y * forward + x * aside) * pixel,
  });
  polyline(path, [from, along(ARROW_PIXELS, 0)], false);
  polyline(path, [along(ARROW_PIXELS - 4, -3), along(ARROW_PIXELS, 0), along(ARROW_PIXELS - 4, 3)], false);
}
