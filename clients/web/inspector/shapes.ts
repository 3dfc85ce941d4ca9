/** Shapes as outlines to draw and to click on. */

import type { Pose, Shape, Vec2 } from "../src/index.js";

const RADIANS = Math.PI / 180;

/** Adds a posed shape's outline to a path, in the world's coordinates. A point is a dot of radius `dot`. */
export function trace(path: CanvasPath, shape: Shape, { at, angle }: Pose, dot: number): void {
  const [cos, sin] = [Math.cos(angle * RADIANS), Math.sin(angle * RADIANS)];
  const place = ({ x, y }: Vec2): Vec2 => ({ x: at.x + x * cos - y * sin, y: at.y + x * sin + y * cos });
  if (shape === "point") capsule(path, at, at, dot);
  else if ("circle" in shape) capsule(path, at, at, shape.circle);
  else if ("capsule" in shape) capsule(path, place(shape.capsule.a), place(shape.capsule.b), shape.capsule.radius);
  else polyline(path, corners(shape).map(place), !isLine(shape));
}

export function isLine(shape: Shape): boolean {
  return typeof shape === "object" && "chain" in shape;
}

export function polyline(path: CanvasPath, points: Vec2[], closed: boolean): void {
  for (const [index, { x, y }] of points.entries()) path[index === 0 ? "moveTo" : "lineTo"](x, y);
  if (closed) path.closePath();
}

function capsule(path: CanvasPath, a: Vec2, b: Vec2, radius: number): void {
  const across = Math.atan2(b.y - a.y, b.x - a.x) + Math.PI / 2;
  path.moveTo(a.x + radius * Math.cos(across), a.y + radius * Math.sin(across));
  path.arc(a.x, a.y, radius, across, across + Math.PI);
  path.arc(b.x, b.y, radius, across + Math.PI, across + 2 * Math.PI);
  path.closePath();
}

function corners(shape: { box: Vec2 } | { polygon: Vec2[] } | { chain: Vec2[] }): Vec2[] {
  if (!("box" in shape)) return "polygon" in shape ? shape.polygon : shape.chain;
  const [x, y] = [shape.box.x / 2, shape.box.y / 2];
  return [
    { x: -x, y: -y },
    { x, y: -y },
    { x, y },
    { x: -x, y },
  ];
}

/** How far a shape extends from its position, at any angle. */
export function reach(shape: Shape): number {
  const length = ({ x, y }: Vec2): number => Math.sqrt(x * x + y * y);
  if (shape === "point") return 0;
  if ("box" in shape) return length(shape.box) / 2;
  if ("circle" in shape) return shape.circle;
  if ("capsule" in shape) return Math.max(length(shape.capsule.a), length(shape.capsule.b)) + shape.capsule.radius;
  return corners(shape).reduce((most, corner) => Math.max(most, length(corner)), 0);
}
