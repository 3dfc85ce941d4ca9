/** A canvas set up for drawing in the world's coordinates. */

import type { Area, Blocking } from "../../src/index.js";
import type { Camera } from "../camera.js";
import { prepare } from "../dom.js";
import { faded } from "./palette.js";

export interface View {
  context: CanvasRenderingContext2D;
  /** The part of the world on the canvas. */
  area: Area;
  /** The length in the world of one CSS pixel. */
  pixel: number;
}

export function startDrawing(canvas: HTMLCanvasElement, camera: Camera): View {
  const context = prepare(canvas, camera.width, camera.height);
  const area = camera.view();
  context.scale(camera.zoom, camera.zoom);
  context.translate(-area.min.x, -area.min.y);
  context.lineJoin = "round";
  context.lineWidth = 1.25 / camera.zoom;
  return { context, area, pixel: 1 / camera.zoom };
}

/** Outlines a path in a colour, and tints its inside. */
export function paint({ context }: View, path: Path2D, colour: string, tint: number): void {
  context.fillStyle = faded(colour, tint);
  context.strokeStyle = colour;
  if (tint > 0) context.fill(path);
  context.stroke(path);
}

const HATCH_PIXELS = 6;
const hatchings = new Map<string, OffscreenCanvas>();

function hatching(colour: string): OffscreenCanvas {
  const known = hatchings.get(colour);
  if (known) return known;
  const tile = new OffscreenCanvas(HATCH_PIXELS, HATCH_PIXELS);
  const context = tile.getContext("2d");
  if (context) context.fillStyle = faded(colour, 0.6);
  for (let step = 0; step < HATCH_PIXELS; step++) context?.fillRect(step, HATCH_PIXELS - 1 - step, 1, 1);
  hatchings.set(colour, tile);
  return tile;
}

/** Fills a tile or a static. A trigger is hatched, so that it cannot be taken for a wall. */
export function fillMaterial({ context, pixel }: View, path: Path2D, colour: string, blocking: Blocking): void {
  const pattern = blocking === "trigger" ? context.createPattern(hatching(colour), "repeat") : null;
  pattern?.setTransform({ a: pixel, d: pixel });
  context.fillStyle = pattern ?? faded(colour, blocking === "one_way" ? 0.14 : 0.3);
  context.fill(path);
}

/** Outlines a path with dashes, which mark what is no surface. */
export function dash(view: View, path: Path2D, colour: string): void {
  view.context.setLineDash([3 * view.pixel, 4 * view.pixel]);
  paint(view, path, colour, 0);
  view.context.setLineDash([]);
}

/** Writes text of a fixed size on the screen, centred on a point of the world. */
export function write({ context, pixel }: View, text: string, x: number, y: number, colour: string): void {
  context.save();
  context.translate(x, y);
  context.scale(pixel, pixel);
  Object.assign(context, { font: "11px Inter, system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  Object.assign(context, { fillStyle: colour, strokeStyle: "#0d1119", lineWidth: 3 });
  context.strokeText(text, 0, 0);
  context.fillText(text, 0, 0);
  context.restore();
}

/** The cells of one axis of a grid that lie between two coordinates: the first, and the one after the last. */
export function cellsBetween(from: number, to: number, origin: number, size: number, count: number): [number, number] {
  return [Math.max(Math.floor((from - origin) / size), 0), Math.min(Math.ceil((to - origin) / size), count)];
}
