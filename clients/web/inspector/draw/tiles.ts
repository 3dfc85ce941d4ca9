/** The tiles in view. The work is bounded, whatever the size of the map. */

import type { Scene, TileKind, Tiles } from "../../src/index.js";
import { polyline } from "../shapes.js";
import { asPixel, faded, materialColour } from "./palette.js";
import { cellsBetween, fillMaterial, paint, type View } from "./view.js";

/** Cells of fewer pixels than this are drawn as a picture, without outlines. */
const LEAST_OUTLINED = 7;
/** A map within these has one picture, however the view moves. */
const [MOST_PICTURED_WHOLE, LONGEST_PICTURE] = [2 ** 20, 4096];

/** What is now in the cells of a grid. */
type Cells = Pick<Scene, "tileAt" | "levelVersion">;

export function drawTiles(view: View, scene: Cells, tiles: Tiles): void {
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

/** Each grid's last picture, which serves again for as long as the same cells are wanted. */
const pictures = new WeakMap<Uint8Array, { key: string; picture: OffscreenCanvas }>();

/** One pixel of a picture for each cell, or of a huge map for a sample of the cells in view. */
function drawPicture({ context, pixel }: View, scene: Cells, tiles: Tiles, columns: Range, rows: Range): void {
  const { origin, cellSize } = tiles;
  const sample = ([first, end]: Range, all: number, size: number): Sample => {
    if (tiles.columns * tiles.rows <= MOST_PICTURED_WHOLE && all <= LONGEST_PICTURE)
      return { first: 0, step: 1, count: all };
    const step = Math.ceil(pixel / size);
    return { first, step, count: Math.ceil((end - first) / step) };
  };
  const [x, y] = [sample(columns, tiles.columns, cellSize.x), sample(rows, tiles.rows, cellSize.y)];
  const key = JSON.stringify([scene.levelVersion, origin, x, y]);
  let kept = pictures.get(tiles.cells);
  if (kept?.key !== key) kept = { key, picture: makePicture(scene, tiles, x, y) };
  pictures.set(tiles.cells, kept);

  context.imageSmoothingEnabled = cellSize.x * x.step < pixel;
  const [left, top] = [origin.x + x.first * cellSize.x, origin.y + y.first * cellSize.y];
  context.drawImage(kept.picture, left, top, x.count * x.step * cellSize.x, y.count * y.step * cellSize.y);
}

/** Evenly spaced cells along one axis. */
interface Sample {
  first: number;
  step: number;
  count: number;
}

function makePicture(scene: Cells, tiles: Tiles, across: Sample, down: Sample): OffscreenCanvas {
  const image = new ImageData(across.count, down.count);
  // Cells this small have no room for hatching, so brightness tells a trigger from a wall.
  const opacity = ({ material }: TileKind): number => (material.blocking === "trigger" ? 0.8 : 0.4);
  const colours = [0, ...tiles.kinds.map((kind) => asPixel(faded(colourOf(kind), opacity(kind))))];
  const pixels = new Uint32Array(image.data.buffer);
  for (let y = 0; y < down.count; y++) {
    for (let x = 0; x < across.count; x++) {
      const kind = scene.tileAt(across.first + x * across.step, down.first + y * down.step);
      pixels[y * across.count + x] = colours[kind] ?? 0;
    }
  }
  const picture = new OffscreenCanvas(across.count, down.count);
  picture.getContext("2d")?.putImageData(image, 0, 0);
  return picture;
}

/** Seams between cells of one kind are not surfaces, so they are not drawn. */
function drawOutlines(view: View, scene: Cells, tiles: Tiles, columns: Range, rows: Range): void {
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
    fillMaterial(view, inside, colourOf(kind), kind.material.blocking);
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
