/** Levels, and the settings of a world. */

import {
  bool,
  bytes,
  f32,
  list,
  option,
  struct,
  text,
  tuple,
  u8,
  u32,
  u64,
  type Value,
  variants,
} from "../postcard.js";
import { area, pose, shape, surface, vec2 } from "./body.js";

/** Whether something blocks from all sides, from its open side, or not at all. */
export type Blocking = Value<typeof blocking>;
const blocking = variants({ solid: null, one_way: null, trigger: null });
const material = struct({ blocking, layer: u32, openSide: option(vec2), surface });

/** What a cell can hold. Its outline, if it has one, is in a cell of side 1. */
export type TileKind = Value<typeof tileKind>;
const tileKind = struct({ name: text, outline: option(list(vec2)), material });

/** A tile grid. Its kinds are numbered from 1; `Scene.tileAt` reads its packed cells. */
export type Tiles = Value<typeof tiles>;
const tiles = struct({
  columns: u32,
  rows: u32,
  cellSize: vec2,
  origin: vec2,
  kinds: list(tileKind),
  bits: u8,
  cells: bytes,
});

/** A fixed shape. Its id is its place in the level's list. */
export type StaticDef = Value<typeof staticDef>;
const staticDef = struct({ shape, pose, material, user: u64 });

const plainLevel = struct({ tiles: option(tiles), statics: list(staticDef) });
const properties = list(tuple(text, text));
const labels = struct({
  markers: list(struct({ name: text, class: text, at: vec2, properties })),
  labels: list(struct({ kind: text, name: text, class: text, properties })),
  /** For each static from a level file, by id, its place in `labels`. */
  ofStatic: list(u32),
});
export const levelPackage = struct({ geometry: bytes, labels });
export const levelSource = variants({ package: levelPackage, plain: plainLevel, named: text });

/** A level: its tiles and statics, their names and bounds, and how many pieces each cell of the static grid lists. */
export type Description = Value<typeof description>;
export const description = struct({
  level: plainLevel,
  labels,
  bounds: option(area),
  staticGrid: struct({ origin: vec2, cellSize: f32, columns: u32, rows: u32, loads: list(u32) }),
});

/** The settings of a room's world. Its rate is in ticks a second, and its history in ticks. */
export type WorldSettings = Value<typeof worldSettings>;
export const worldSettings = struct({
  up: vec2,
  gravity: vec2,
  rate: f32,
  substeps: u32,
  history: u32,
  unit: f32,
  maxBodies: u32,
  maxContacts: u32,
  stays: bool,
  moved: bool,
  normals: bool,
  hits: bool,
});
