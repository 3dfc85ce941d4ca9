/** The bodies in view. */

import type { Body, Pose, Scene, Vec2 } from "../../src/index.js";
import { touches } from "../camera.js";
import { reach, trace } from "../shapes.js";
import { COLOURS } from "./palette.js";
import { paint, type View } from "./view.js";

/** A body that reaches fewer pixels than this is a plain square, which is far cheaper than an outline. */
const LEAST_OUTLINED = 3;
/** So are all but the large ones, once this many are in view. */
const [MOST_OUTLINED, LARGE] = [1500, 24];
const POINT_PIXELS = 2.5;
/** How many pixels a click may miss by. */
const CLICK_REACH = 8;

function colourOf({ def, owner }: Body): string {
  if (def.response === "solid") return COLOURS.solidBody;
  if (def.response === "ball") return COLOURS.ball;
  return owner === 0 ? COLOURS.unowned : COLOURS.player;
}

/** Draws the bodies as they were at `time`, and says how many were in view. */
export function drawBodies(view: View, scene: Scene, time: number): number {
  const { context, area, pixel } = view;
  const visible: { body: Body; pose: Pose; size: number }[] = [];
  for (const body of scene.bodies.values()) {
    const [pose, size] = [body.poseAt(time), reach(body.def.shape) || POINT_PIXELS * pixel];
    if (touches(area, pose.at, size)) visible.push({ body, pose, size });
  }
  const least = pixel * (visible.length > MOST_OUTLINED ? LARGE : LEAST_OUTLINED);
  let fill = "";
  for (const { body, pose, size } of visible) {
    const colour = colourOf(body);
    if (size >= least) {
      paint(view, outline(view, body, pose), colour, body.def.response === "ball" ? 0.9 : 0.45);
      fill = "";
      continue;
    }
    if (fill !== colour) context.fillStyle = fill = colour;
    const half = Math.max(0.7 * size, 0.75 * pixel);
    context.fillRect(pose.at.x - half, pose.at.y - half, 2 * half, 2 * half);
  }
  return visible.length;
}

/** Makes one body stand out, at any zoom. */
export function highlight(view: View, body: Body, time: number): void {
  const pose = body.poseAt(time);
  paint(view, outline(view, body, pose), COLOURS.selected, 0.9);
  const ring = new Path2D();
  trace(ring, { circle: reach(body.def.shape) + 6 * view.pixel }, pose, 0);
  paint(view, ring, COLOURS.selected, 0.08);
}

/** The smallest body under `at`, or else the nearest that is close to it. */
export function bodyAt(view: View, scene: Scene, time: number, at: Vec2): Body | undefined {
  const slack = CLICK_REACH * view.pixel;
  const onCanvas = view.context.getTransform().transformPoint(at);
  let best: { body: Body; rank: number } | undefined;
  for (const body of scene.bodies.values()) {
    const [pose, size] = [body.poseAt(time), reach(body.def.shape)];
    const distance = Math.hypot(pose.at.x - at.x, pose.at.y - at.y);
    if (distance > size + slack) continue;
    const isInside = view.context.isPointInPath(outline(view, body, pose), onCanvas.x, onCanvas.y);
    const rank = isInside ? -1 / size : distance;
    if ((isInside || distance < 2 * slack) && (!best || rank < best.rank)) best = { body, rank };
  }
  return best?.body;
}

function outline({ pixel }: View, body: Body, pose: Pose): Path2D {
  const path = new Path2D();
  trace(path, body.def.shape, pose, POINT_PIXELS * pixel);
  return path;
}
