/** What does not move: tiles, statics, markers and the static grid. */

import type { Chunk, Description, Scene, StaticDef, Vec2 } from "../../src/index.js";
import { touches } from "../camera.js";
import { staticLabel } from "../names.js";
import { reach, trace } from "../shapes.js";
import { COLOURS, faded, materialColour, tintOf } from "./palette.js";
import { drawTiles } from "./tiles.js";
import { cellsBetween, paint, type View, write } from "./view.js";

/** The pixels that a cell of the static grid needs for its load to be written in it. */
const LEAST_NUMBERED = 26;

export interface LevelLayers {
  markers: boolean;
  grid: boolean;
}

export function drawLevel(view: View, scene: Scene, layers: LevelLayers): void {
  if (!scene.level) return;
  const parts: Part[] = [
    { level: scene.level, at: { x: 0, y: 0 }, firstCell: null, firstStatic: 0 },
    ...scene.chunks.values(),
  ];
  view.context.fillStyle = COLOURS.backdrop;
  for (const { level, at, isStatic } of parts) {
    const { min, max } = level.bounds ?? {};
    if (min && max && !isStatic) view.context.fillRect(min.x + at.x, min.y + at.y, max.x - min.x, max.y - min.y);
  }
  for (const part of parts) drawPart(view, scene, part);
  if (layers.grid) drawGrid(view, scene.level.staticGrid);
  for (const part of layers.markers ? parts : []) drawMarkers(view, part);
}

/** The level, or one of its chunks. */
type Part = Pick<Chunk, "level" | "at" | "firstCell" | "firstStatic"> & { isStatic?: boolean };

function placed({ at }: Part, { x, y }: Vec2): Vec2 {
  return { x: at.x + x, y: at.y + y };
}

function drawPart(view: View, scene: Scene, part: Part): void {
  const { tiles, statics } = part.level.level;
  if (tiles) {
    const { column, row } = part.firstCell ?? { column: 0, row: 0 };
    const cells = {
      levelVersion: scene.levelVersion,
      tileAt: (x: number, y: number) => scene.tileAt(column + x, row + y),
    };
    drawTiles(view, cells, { ...tiles, origin: placed(part, tiles.origin), kinds: scene.lattice?.kinds ?? [] });
  }
  for (const [id, def] of statics.entries()) {
    const pose = { ...def.pose, at: placed(part, def.pose.at) };
    if (touches(view.area, pose.at, reach(def.shape)))
      drawStatic(view, { ...def, pose }, staticLabel(part.level, id)?.kind, scene.isOn(part.firstStatic + id));
  }
}

function drawMarkers(view: View, part: Part): void {
  for (const { name, at: own } of part.level.labels.markers) {
    const at = placed(part, own);
    if (!touches(view.area, at, 100 * view.pixel)) continue;
    const dot = new Path2D();
    trace(dot, "point", { at, angle: 0 }, 3 * view.pixel);
    paint(view, dot, COLOURS.text, 0.5);
    write(view, name, at.x, at.y - 12 * view.pixel, COLOURS.text);
  }
}

export function staticColour({ material }: StaticDef, kind = ""): string {
  return material.surface.kick > 0 ? COLOURS.hit : materialColour(material.blocking, kind);
}

function drawStatic(view: View, def: StaticDef, kind: string | undefined, isOn: boolean): void {
  const path = new Path2D();
  trace(path, def.shape, def.pose, view.pixel);
  const isLine = typeof def.shape === "object" && "chain" in def.shape;
  view.context.setLineDash(isOn ? [] : [3 * view.pixel, 5 * view.pixel]);
  paint(view, path, staticColour(def, kind), isOn && !isLine ? tintOf(def.material.blocking) : 0);
  view.context.setLineDash([]);
}

function drawGrid(view: View, { origin, cellSize, columns, rows, loads }: Description["staticGrid"]): void {
  const { context, area, pixel } = view;
  const [left, right] = cellsBetween(area.min.x, area.max.x, origin.x, cellSize, columns);
  const [top, bottom] = cellsBetween(area.min.y, area.max.y, origin.y, cellSize, rows);
  const most = loads.reduce((a, b) => Math.max(a, b), 1);
  const gap = Math.min(pixel, cellSize / 8);
  for (let row = top; row < bottom; row++) {
    for (let column = left; column < right; column++) {
      const load = loads[row * columns + column] ?? 0;
      const [x, y] = [origin.x + column * cellSize, origin.y + row * cellSize];
      context.fillStyle = faded(COLOURS.hit, 0.04 + (0.45 * load) / most);
      context.fillRect(x, y, cellSize - gap, cellSize - gap);
      if (load > 0 && cellSize / pixel >= LEAST_NUMBERED) {
        write(view, String(load), x + cellSize / 2, y + cellSize / 2, COLOURS.text);
      }
    }
  }
}
