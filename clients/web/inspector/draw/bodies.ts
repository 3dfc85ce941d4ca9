/** The bodies in view. */

import type { Body, Pose, Scene } from "../../src/index.js";
import { touches } from "../camera.js";
import { reach, trace } from "../shapes.js";
import { asPixel, COLOURS } from "./palette.js";
import { paint, type View } from "./view.js";

/** With more than this many in view, those that reach fewer pixels than `LARGE` are plain squares. */
const [MOST_OUTLINED, LARGE] = [600, 16];
const POINT_PIXELS = 2.5;

function colourOf({ def, owner }: Body): string {
  if (def.response === "solid") return COLOURS.solidBody;
  if (def.response === "ball") return COLOURS.ball;
  return owner === 0 ? COLOURS.unowned : COLOURS.player;
}

interface Sighting {
  body: Body;
  pose: Pose;
  size: number;
}

/** Draws the bodies as they were at `time`, and says how many were in view. */
export function drawBodies(view: View, scene: Scene, time: number): number {
  const visible: Sighting[] = [];
  for (const body of scene.bodies.values()) {
    const pose = body.poseAt(time);
    const size = reach(body.def.shape) || POINT_PIXELS * view.pixel;
    if (touches(view.area, pose.at, size)) visible.push({ body, pose, size });
  }
  const isCrowd = visible.length > MOST_OUTLINED;
  if (isCrowd)
    plot(
      view,
      visible.filter(({ size }) => size < LARGE * view.pixel),
    );
  for (const { body, pose, size } of visible) {
    if (isCrowd && size < LARGE * view.pixel) continue;
    paint(view, outline(view, body, pose), colourOf(body), body.def.response === "ball" ? 0.9 : 0.45);
  }
  return visible.length;
}

let image: ImageData | undefined;

/** Replaces the picture with a square for each body. Setting pixels is far cheaper than a call to the canvas for each. */
function plot({ context, area, pixel }: View, bodies: Sighting[]): void {
  const { width, height } = context.canvas;
  if (image?.width !== width || image.height !== height) image = new ImageData(width, height);
  const [pixels, scale] = [new Uint32Array(image.data.buffer).fill(0), devicePixelRatio / pixel];
  for (const { body, pose, size } of bodies) {
    const side = Math.max(Math.round(1.4 * size * scale), 1);
    const left = Math.round((pose.at.x - area.min.x) * scale - side / 2);
    const top = Math.round((pose.at.y - area.min.y) * scale - side / 2);
    const colour = asPixel(colourOf(body));
    for (let y = Math.max(top, 0); y < Math.min(top + side, height); y++) {
      for (let x = Math.max(left, 0); x < Math.min(left + side, width); x++) pixels[y * width + x] = colour;
    }
  }
  context.putImageData(image, 0, 0);
}

/** Makes one body stand out, at any zoom. */
export function highlight(view: View, body: Body, time: number): void {
  const pose = body.poseAt(time);
  paint(view, outline(view, body, pose), COLOURS.selected, 0.9);
  const ring = new Path2D();
  trace(ring, { circle: reach(body.def.shape) + 6 * view.pixel }, pose, 0);
  paint(view, ring, COLOURS.selected, 0.08);
}

function outline({ pixel }: View, body: Body, pose: Pose): Path2D {
  const path = new Path2D();
  trace(path, body.def.shape, pose, POINT_PIXELS * pixel);
  return path;
}
