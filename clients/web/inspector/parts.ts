/** The parts that a scene's geometry comes in: its level, and the chunks over that. */

import { cellIndex, packedKind } from "../src/chunks.js";
import type { Area, Cell, Chunk, Scene, StaticDef, Vec2 } from "../src/index.js";
import type { Label } from "../src/wire.js";

/** The level, which has no `id`, or a chunk. */
export type Part = Pick<Chunk, "level" | "at" | "firstCell" | "firstStatic"> & Partial<Pick<Chunk, "id" | "isStatic">>;

/** Lowest first. */
export function partsOf({ level, chunks }: Scene): Part[] {
  const own = level ? [{ level, at: { x: 0, y: 0 }, firstCell: null, firstStatic: 0 }] : [];
  return [...own, ...[...chunks.values()].sort((a, b) => a.id - b.id)];
}

/** Where a part's own point is in the world. */
export function placed({ at }: Part, { x, y }: Vec2): Vec2 {
  return { x: at.x + x, y: at.y + y };
}

export function boundsOf(part: Part): Area | null {
  const { bounds } = part.level;
  return bounds && { min: placed(part, bounds.min), max: placed(part, bounds.max) };
}

/** The rectangle around all the parts, if they have anything in them. */
export function sceneBounds(scene: Scene): Area | undefined {
  let all: Area | undefined;
  for (const { min, max } of partsOf(scene).flatMap((part) => boundsOf(part) ?? [])) {
    all ??= { min, max };
    all.min = { x: Math.min(all.min.x, min.x), y: Math.min(all.min.y, min.y) };
    all.max = { x: Math.max(all.max.x, max.x), y: Math.max(all.max.y, max.y) };
  }
  return all;
}

/** What the level's file says of a part's static, by its place among that part's. */
export function staticLabel({ level: { labels } }: Part, index: number): Label | undefined {
  return labels.labels[labels.ofStatic[index] ?? -1];
}

export interface FoundStatic {
  part: Part;
  def: StaticDef;
  label: Label | undefined;
}

export function findStatic(scene: Scene, id: number): FoundStatic | undefined {
  for (const part of partsOf(scene)) {
    const def = part.level.level.statics[id - part.firstStatic];
    if (def) return { part, def, label: staticLabel(part, id - part.firstStatic) };
  }
  return undefined;
}

/** The highest part that came with a tile in this cell. */
export function partOfCell(scene: Scene, { column, row }: Cell): Part | undefined {
  const hasTile = ({ level, firstCell }: Part): boolean => {
    const { tiles } = level.level;
    const index = cellIndex(tiles, column - (firstCell?.column ?? 0), row - (firstCell?.row ?? 0));
    return tiles !== null && index !== undefined && packedKind(tiles, index) !== 0;
  };
  return partsOf(scene).reverse().find(hasTile);
}
