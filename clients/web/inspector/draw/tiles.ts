/** The tiles in view. The work follows the size of the screen, never that of the map. */

import type { Scene, TileKind, Tiles } from "../../src/index.js";
import { polyline } from "../shapes.js";
import { faded, materialColour, tintOf } from "./palette.js";
import { cellsBetween, paint, type View } from "./view.js";

/** Cells of fewer pixels than this are drawn as a picture, without outlines. */
const LEAST_OUTLINED = 7;

export function drawTiles(view: View, scene: Scene, tiles: Tiles): void {
  const { area, pixel } = view;
  const { origin, cellSize } = tiles;
  const columns = cellsBetween(area.min.x, area.max.x, origin.x, cellSize.x, tiles.columns);
  const rows = cellsBetween(area.min.y, area.max.y, origin.y, cellSize.y, tiles.rows);
  if (columns[0] >= columns[1] || rows[0] >= rows[1]) return;
  const draw = Math.min(cellSize.x, cellSize.y) / pixel < LEAST_OUTLINED ? drawPicture : drawOutlines;
  draw(view, scene, tiles, columns, rows);
}

type Range = [number, number];

function colourOf(kind: TileKind): string {
  return materialColour(kind.material.blocking, kind.name);
}

/** One pixel of a picture for each cell, or for a sample of them where cells are smaller than the screen's pixels. */
function drawPicture({ context, pixel }: View, scene: Scene, tiles: Tiles, columns: Range, rows: Range): void {
  const { origin, cellSize } = tiles;
  const [across, down] = [Math.ceil(pixel / cellSize.x), Math.ceil(pixel / cellSize.y)];
  const picture = new ImageData(Math.ceil((columns[1] - columns[0]) / across), Math.ceil((rows[1] - rows[0]) / down));
  const colours = [0, ...tiles.kinds.map((kind) => Number.parseInt(faded(colourOf(kind), 0.5).slice(1), 16))];
  const pixels = new DataView(picture.data.buffer);
  for (let y = 0; y < picture.height; y++) {
    for (let x = 0; x < picture.width; x++) {
      const kind = scene.tileAt(columns[0] + x * across, rows[0] + y * down);
      pixels.setUint32(4 * (y * picture.width + x), colours[kind] ?? 0);
    }
  }
  const canvas = new OffscreenCanvas(picture.width, picture.height);
  canvas.getContext("2d")?.putImageData(picture, 0, 0);
  context.imageSmoothingEnabled = false;
  const [left, top] = [origin.x + columns[0] * cellSize.x, origin.y + rows[0] * cellSize.y];
  context.drawImage(canvas, left, top, picture.width * across * cellSize.x, picture.height * down * cellSize.y);
}

/** Seams between cells of one kind are not surfaces, so they are not drawn. */
function drawOutlines(view: View, scene: Scene, tiles: Tiles, columns: Range, rows: Range): void {
  const { origin, cellSize } = tiles;
  const layers = tiles.kinds.map((kind) => ({ kind, inside: new Path2D(), edges: new Path2D() }));
  for (let row = rows[0]; row < rows[1]; row++) {
    let runStart = columns[0];
    for (let column = columns[0]; column < columns[1]; column++) {
      const id = scene.tileAt(column, row);
      const layer = layers[id - 1];
      if (scene.tileAt(column - 1, row) !== id) runStart = column;
      if (!layer) continue;
      const corner = (x: number, y: number) => ({
        x: origin.x + (column + x) * cellSize.x,
        y: origin.y + (row + y) * cellSize.y,
      });
      if (layer.kind.outline) {
        const points = layer.kind.outline.map(({ x, y }) => corner(x, y));
        for (const path of [layer.inside, layer.edges]) polyline(path, points, true);
        continue;
      }
      if (column + 1 === columns[1] || scene.tileAt(column + 1, row) !== id) {
        const start = corner(runStart - column, 0);
        layer.inside.rect(start.x, start.y, (column + 1 - runStart) * cellSize.x, cellSize.y);
      }
      for (const [x, y] of SIDES) {
        if (!hasEdge(layer.kind, x, y, scene.tileAt(column + x, row + y) === id)) continue;
        polyline(layer.edges, [corner(+(x > 0), +(y > 0)), corner(+(x >= 0), +(y >= 0))], false);
      }
    }
  }
  for (const { kind, inside, edges } of layers) {
    view.context.fillStyle = faded(colourOf(kind), tintOf(kind.material.blocking));
    view.context.fill(inside);
    paint(view, edges, colourOf(kind), 0);
  }
}

const SIDES = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
] as const;

/** A one-way cell has only its open side, and has that even under another. */
function hasEdge({ material }: TileKind, x: number, y: number, isSeam: boolean): boolean {
  const open = material.openSide ?? { x: 0, y: -1 };
  return material.blocking === "one_way" ? open.x * x + open.y * y > 0 : !isSeam;
}
