/** What lies under the pointer. */

import type { Body, Pose, Scene, Shape, Target, Vec2 } from "../src/index.js";
import { touches } from "./camera.js";
import type { View } from "./draw/view.js";
import { partsOf, placed } from "./parts.js";
import { isLine, reach, trace } from "./shapes.js";

/** How many pixels a click may miss by. */
const CLICK_REACH = 8;

/** A body comes before a static, and that before a tile. */
export function thingAt(view: View, scene: Scene, time: number, at: Vec2): Target | undefined {
  const body = bodyAt(view, scene, time, at);
  return body ? { body: body.handle, user: body.def.user } : (staticAt(view, scene, at) ?? tileAt(view, scene, at));
}

/** The smallest body under `at`, or else the nearest that is close to it. */
function bodyAt(view: View, scene: Scene, time: number, at: Vec2): Body | undefined {
  const slack = CLICK_REACH * view.pixel;
  let best: { body: Body; rank: number } | undefined;
  for (const body of scene.bodies.values()) {
    const [pose, size] = [body.poseAt(time), reach(body.def.shape)];
    const distance = Math.hypot(pose.at.x - at.x, pose.at.y - at.y);
    if (distance > size + slack) continue;
    const isInside = covers(view, body.def.shape, pose, at);
    const rank = isInside ? -1 / size : distance;
    if ((isInside || distance < 2 * slack) && (!best || rank < best.rank)) best = { body, rank };
  }
  return best?.body;
}

/** The smallest static under `at`. */
function staticAt(view: View, scene: Scene, at: Vec2): Target | undefined {
  let best: { target: Target; size: number } | undefined;
  for (const part of partsOf(scene)) {
    for (const [index, { shape, pose: own, user }] of part.level.level.statics.entries()) {
      const [pose, size] = [{ ...own, at: placed(part, own.at) }, reach(shape)];
      const isCandidate =
        (!best || size < best.size) && touches({ min: at, max: at }, pose.at, size + CLICK_REACH * view.pixel);
      if (isCandidate && covers(view, shape, pose, at))
        best = { target: { static: part.firstStatic + index, user }, size };
    }
  }
  return best?.target;
}

function tileAt(view: View, scene: Scene, at: Vec2): Target | undefined {
  if (!scene.lattice) return undefined;
  const { origin, cellSize, kinds } = scene.lattice;
  const [x, y] = [(at.x - origin.x) / cellSize.x, (at.y - origin.y) / cellSize.y];
  const cell = { column: Math.floor(x), row: Math.floor(y) };
  const tile = scene.tileAt(cell.column, cell.row);
  const polygon = kinds[tile - 1]?.outline?.map((corner) => ({ x: corner.x * cellSize.x, y: corner.y * cellSize.y }));
  const corner = { x: origin.x + cell.column * cellSize.x, y: origin.y + cell.row * cellSize.y };
  return tile !== 0 && (!polygon || covers(view, { polygon }, { at: corner, angle: 0 }, at))
    ? { tile, cell }
    : undefined;
}

/** A line has no inside, so being near it counts. */
function covers({ context, pixel }: View, shape: Shape, pose: Pose, at: Vec2): boolean {
  const path = new Path2D();
  trace(path, shape, pose, pixel);
  const { x, y } = context.getTransform().transformPoint(at);
  if (!isLine(shape)) return context.isPointInPath(path, x, y);
  context.save();
  context.lineWidth = CLICK_REACH * pixel;
  const isNear = context.isPointInStroke(path, x, y);
  context.restore();
  return isNear;
}
