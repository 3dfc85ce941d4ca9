/** The chunks in a scene. */

import { expect, test } from "@playwright/test";
import { Mirror } from "../../src/scene.js";
import type { ChunkNews, Description } from "../../src/wire.js";

const ZERO = { x: 0, y: 0 };

/** A level of one row. */
function row(...kinds: number[]): Description {
  const grid = { cellSize: { x: 16, y: 16 }, origin: ZERO, kinds: [], bits: 8 };
  return {
    level: { tiles: { ...grid, columns: kinds.length, rows: 1, cells: Uint8Array.from(kinds) }, statics: [] },
    labels: { markers: [], labels: [], ofStatic: [] },
    bounds: null,
    staticGrid: { origin: ZERO, cellSize: 1, columns: 1, rows: 1, loads: [0] },
  };
}

function news(fields: Partial<ChunkNews>): ChunkNews {
  return { resync: false, lattice: null, gone: [], appeared: [], tiles: [], statics: [], forgotten: [], ...fields };
}

test("the higher chunk counts unless it is empty, and edits go with their chunk", () => {
  const [scene, hash] = [new Mirror(), new Uint8Array(32)];
  const cells = () => [-2, -1, 0, 1].map((column) => scene.tileAt(column, 0));
  const chunk = (id: number, column: number, kind: number): ChunkNews["appeared"][number] => [
    { id, at: ZERO, firstCell: { column, row: 0 }, firstStatic: 0, kinds: Uint8Array.of(0, kind), isStatic: false },
    hash,
  ];
  scene.setLevel(row(1, 1));
  scene.chunkStore.keep(hash, row(1, 0, 1));
  scene.applyChunks(news({ appeared: [chunk(2, -2, 5)] }));
  scene.applyChunks(news({ appeared: [chunk(1, -2, 4), chunk(3, -1, 6)] }));
  expect(cells()).toEqual([5, 6, 5, 6]);
  scene.applyChunks(news({ gone: [3], tiles: [[2, { cell: { column: 0, row: 0 }, kind: 0 }]] }));
  expect(cells()).toEqual([5, 0, 0, 1]);
  scene.applyChunks(news({ gone: [2] }));
  expect(cells()).toEqual([4, 0, 4, 1]);
  scene.applyChunks(news({ resync: true, forgotten: [hash] }));
  expect(cells()).toEqual([0, 0, 1, 1]);
  expect(() => scene.applyChunks(news({ appeared: [chunk(4, 0, 1)] }))).toThrow("never sent");
});
