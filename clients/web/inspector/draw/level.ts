/** What does not move: tiles, statics, markers and the static grid. */

import type { Area, Description, Scene, StaticDef, Target, Vec2 } from "../../src/index.js";
import { touches } from "../camera.js";
import { boundsOf, findStatic, type Part, partsOf, placed, staticLabel } from "../parts.js";
import { isLine, reach, trace } from "../shapes.js";
import { COLOURS, faded, materialColour } from "./palette.js";
import { drawTiles } from "./tiles.js";
import { cellsBetween, dash, fillMaterial, paint, type View, write } from "./view.js";

/** The pixels that a label takes: for each letter, and in height. Labels beyond so many would only be clutter. */
const [LETTER_WIDTH, LABEL_HEIGHT, MOST_LABELS] = [6.5, 13, 300];
/** The pixels that a cell of the static grid needs for its load to be written in it. */
const LEAST_NUMBERED = 26;

export interface LevelLayers {
  markers: boolean;
  grid: boolean;
  chunks: boolean;
}

export function drawLevel(view: View, scene: Scene, layers: LevelLayers): void {
  if (!scene.level) return;
  const parts = partsOf(scene);
  const backed = parts.flatMap((part) => {
    const bounds = !part.isStatic && boundsOf(part);
    return bounds ? [{ id: part.id, bounds }] : [];
  });
  view.context.fillStyle = COLOURS.backdrop;
  for (const { bounds } of backed) view.context.fill(rectangle(bounds));
  for (const part of parts) drawPart(view, scene, part);
  if (layers.grid) drawGrid(view, scene.level.staticGrid);
  const label = labeller(view);
  for (const { id, bounds } of layers.chunks ? backed : []) {
    if (id === undefined) continue;
    dash(view, rectangle(bounds), COLOURS.quiet);
    label(`chunk ${id}`, { x: (bounds.min.x + bounds.max.x) / 2, y: bounds.min.y });
  }
  for (const part of layers.markers ? parts : []) drawMarkers(view, part, label);
}

/** Makes a tile or a static stand out. */
export function highlightInLevel(view: View, scene: Scene, target: Target): void {
  const found = "static" in target && findStatic(scene, target.static);
  if (found) {
    const { part, def } = found;
    const path = new Path2D();
    trace(path, def.shape, { ...def.pose, at: placed(part, def.pose.at) }, view.pixel);
    paint(view, path, COLOURS.selected, isLine(def.shape) ? 0 : 0.25);
  } else if ("tile" in target && scene.lattice) {
    const { origin, cellSize } = scene.lattice;
    const min = { x: origin.x + target.cell.column * cellSize.x, y: origin.y + target.cell.row * cellSize.y };
    paint(view, rectangle({ min, max: { x: min.x + cellSize.x, y: min.y + cellSize.y } }), COLOURS.selected, 0.25);
  }
}

function rectangle({ min, max }: Area): Path2D {
  const path = new Path2D();
  path.rect(min.x, min.y, max.x - min.x, max.y - min.y);
  return path;
}

type Labeller = (text: string, over: Vec2) => void;

/** Writes labels above points, but none that would cover an earlier one. Zooming in makes room for those. */
function labeller(view: View): Labeller {
  const written: (Vec2 & { half: number })[] = [];
  return (text, { x, y }) => {
    if (written.length === MOST_LABELS || !touches(view.area, { x, y }, 100 * view.pixel)) return;
    const half = ((text.length + 1) * LETTER_WIDTH * view.pixel) / 2;
    const isCovered = written.some(
      (old) => Math.abs(old.x - x) < old.half + half && Math.abs(old.y - y) < LABEL_HEIGHT * view.pixel,
    );
    if (isCovered || text === "") return;
    written.push({ x, y, half });
    write(view, text, x, y - 12 * view.pixel, COLOURS.text);
  };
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
      drawStatic(view, { ...def, pose }, staticLabel(part, id)?.kind, scene.isOn(part.firstStatic + id));
  }
}

function drawMarkers(view: View, part: Part, label: Labeller): void {
  for (const marker of part.level.labels.markers) {
    const at = placed(part, marker.at);
    if (!touches(view.area, at, 100 * view.pixel)) continue;
    const dot = new Path2D();
    trace(dot, "point", { at, angle: 0 }, 3 * view.pixel);
    paint(view, dot, COLOURS.text, 0.5);
    label(marker.name || marker.class, at);
  }
}

export function staticColour({ material }: StaticDef, kind = ""): string {
  return material.surface.kick > 0 ? COLOURS.hit : materialColour(material.blocking, kind);
}

function drawStatic(view: View, def: StaticDef, kind: string | undefined, isOn: boolean): void {
  const path = new Path2D();
  trace(path, def.shape, def.pose, view.pixel);
  const colour = staticColour(def, kind);
  if (isOn && !isLine(def.shape)) fillMaterial(view, path, colour, def.material.blocking);
  if (isOn) paint(view, path, colour, 0);
  else dash(view, path, colour);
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
