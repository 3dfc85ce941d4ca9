/** What to call the things in a scene. */

import type { Description, Scene, Shape, Target } from "../src/index.js";
import { decimal } from "./format.js";

/** What the level's file says of a static. */
export function staticLabel(level: Description | undefined, id: number): { kind: string; class: string } | undefined {
  return level?.labels.labels[level.labels.ofStatic[id] ?? -1];
}

export function targetName(scene: Scene, target: Target): string {
  if ("body" in target) return `body ${target.body}`;
  if ("static" in target) {
    const chunk = [...scene.chunks.values()].find(
      ({ level, firstStatic }) => level.level.statics[target.static - firstStatic],
    );
    const label = staticLabel(chunk?.level ?? scene.level, target.static - (chunk?.firstStatic ?? 0));
    return `${label?.class || label?.kind || "static"} #${target.static}`;
  }
  const kind = scene.lattice?.kinds[target.tile - 1]?.name ?? "tile";
  return `${kind} (${target.cell.column}, ${target.cell.row})`;
}

export function shapeName(shape: Shape): string {
  if (shape === "point") return shape;
  if ("box" in shape) return `box ${decimal(shape.box.x)} × ${decimal(shape.box.y)}`;
  if ("circle" in shape) return `circle of radius ${decimal(shape.circle)}`;
  if ("capsule" in shape) return `capsule of radius ${decimal(shape.capsule.radius)}`;
  return "polygon" in shape ? `polygon of ${shape.polygon.length} points` : `chain of ${shape.chain.length} points`;
}
