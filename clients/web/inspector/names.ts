/** What to call the things in a scene. */

import type { Blocking, Handle, MemberStats, Scene, Shape, Target } from "../src/index.js";
import { decimal } from "./format.js";
import { findStatic } from "./parts.js";

/** A handle as `carom run` writes it. */
export function scriptName(handle: Handle): string {
  return `body:${handle.replace("v", ".")}`;
}

/** The handle that a word is, as either the page or a script writes it. */
export function parseHandle(word: string): Handle | undefined {
  const [, slot, generation] = word.match(/^(\d+)v(\d+)$/) ?? word.match(/^body:(\d+)\.(\d+)$/) ?? [];
  return slot === undefined ? undefined : `${Number(slot)}v${Number(generation)}`;
}

export function memberName({ name, role, member }: MemberStats): string {
  return name || `${role} ${member}`;
}

export function roleName(blocking: Blocking): string {
  return blocking.replace("_", "-");
}

export function targetName(scene: Scene, target: Target): string {
  if ("body" in target) return `body ${target.body}`;
  if ("static" in target) {
    const label = findStatic(scene, target.static)?.label;
    return `${label?.name || label?.class || label?.kind || "static"} #${target.static}`;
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
