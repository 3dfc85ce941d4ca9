/** Dragging, clicking, scrolling and pinching on the stage. */

import type { Vec2 } from "../src/index.js";
import type { Camera } from "./camera.js";

/** A press that moves fewer pixels than this is a click. */
const CLICK_SLACK = 4;
const PIXELS_PER_LINE = 30;

export interface Gestures {
  /** Whether a plain drag draws a ray, as one with Shift always does. */
  wantsRay(): boolean;
  click(at: Vec2): void;
  /** The pointer is at this point of the screen, or has left. */
  hover(screen: Vec2 | undefined): void;
  ray(from: Vec2, to: Vec2): void;
  pan(): void;
  zoom(): void;
}

const position = (event: MouseEvent): Vec2 => ({ x: event.offsetX, y: event.offsetY });
const distance = (a: Vec2, b: Vec2): number => Math.hypot(a.x - b.x, a.y - b.y);

export function listenForGestures(canvas: HTMLCanvasElement, camera: Camera, on: Gestures): void {
  let press: { screen: Vec2; world: Vec2; ray: boolean; dragged: boolean } | undefined;

  canvas.addEventListener("pointerdown", (event) => {
    // A second finger makes a pinch of the press.
    if (!event.isPrimary) press = undefined;
    if (event.button !== 0 || !event.isPrimary) return;
    canvas.setPointerCapture(event.pointerId);
    const screen = position(event);
    press = { screen, world: camera.toWorld(screen), ray: event.shiftKey || on.wantsRay(), dragged: false };
  });
  canvas.addEventListener("pointermove", (event) => {
    const screen = position(event);
    on.hover(screen);
    if (!press || !event.isPrimary) return;
    press.dragged ||= distance(screen, press.screen) > CLICK_SLACK;
    if (press.dragged && press.ray) on.ray(press.world, camera.toWorld(screen));
    else if (press.dragged) {
      camera.hold(press.world, screen);
      on.pan();
    }
  });
  canvas.addEventListener("pointerleave", () => on.hover(undefined));
  canvas.addEventListener("lostpointercapture", () => {
    if (press && !press.dragged) on.click(press.world);
    press = undefined;
  });
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE);
    camera.zoomAt(position(event), Math.exp(-pixels / 500));
    on.zoom();
  });
  listenForPinches(canvas, camera, on);
}

function listenForPinches(canvas: HTMLCanvasElement, camera: Camera, on: Gestures): void {
  const fingers = new Map<number, Vec2>();
  canvas.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "touch") fingers.set(event.pointerId, position(event));
  });
  canvas.addEventListener("pointermove", (event) => {
    const [before, now] = [fingers.get(event.pointerId), position(event)];
    if (!before) return;
    fingers.set(event.pointerId, now);
    const other = [...fingers.values()].find((finger) => finger !== now);
    if (!other) return;
    camera.zoomAt(other, Math.max(distance(now, other), 1) / Math.max(distance(before, other), 1));
    on.zoom();
  });
  for (const type of ["pointerup", "pointercancel"] as const) {
    canvas.addEventListener(type, (event) => fingers.delete(event.pointerId));
  }
}
