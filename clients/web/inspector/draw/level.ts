/** What does not move: tiles, statics, markers and the static grid. */

import type { Description, Scene, StaticDef } from "../../src/index.js";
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
  const { bounds, level, labels, staticGrid } = scene.level;
  if (bounds) {
    view.context.fillStyle = COLOURS.backdrop;
    view.context.fillRect(bounds.min.x, bounds.min.y, bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y);
  }
  if (level.tiles) drawTiles(view, scene, level.tiles);
  for (const [id, def] of level.statics.entries()) {
    if (touches(view.area, def.pose.at, reach(def.shape)))
      drawStatic(view, def, staticLabel(scene.level, id)?.kind, scene.isOn(id));
  }
  if (layers.grid) drawGrid(view, staticGrid);
  for (const { name, at } of layers.markers ? labels.markers : []) {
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
