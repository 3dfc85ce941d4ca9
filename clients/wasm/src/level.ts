/** The forms in which a game gives a level. `modules/world/src/level.rs` is the other end. */

import { ZERO } from "../../web/src/defaults.js";
import { CaromError } from "../../web/src/error.js";
import { Vec2 } from "../../web/src/forms.js";
import { bytes, list, struct, text, type Value, variants } from "../../web/src/postcard.js";
import { LevelSource, type PlainLevel } from "../../web/src/wire.js";

/** Tiles as text: `.` is empty, `#` solid, `=` one-way, `^` a hazard, and `/` and `\` slopes. */
export interface Rows {
  rows: string[];
  /** The side of a cell, 16 by default. */
  cellSize?: number;
  origin?: Vec2;
}

/** The bytes of a baked level, rows of text, or tiles and statics in the protocol's plain types. */
export type Level = Uint8Array | Rows | Partial<PlainLevel>;

/** @internal */
export const GivenLevel = variants({
  source: LevelSource,
  baked: bytes,
  rows: struct({ rows: list(text), cellSize: Vec2, origin: Vec2 }),
});

/** @internal */
export function completeLevel(level: Level): Value<typeof GivenLevel> {
  if (level instanceof Uint8Array) return { baked: level };
  if (typeof level !== "object" || level === null) throw notALevel();
  if ("rows" in level) {
    const { rows, cellSize = 16, origin = ZERO } = level;
    return { rows: { rows, cellSize: { x: cellSize, y: cellSize }, origin } };
  }
  const stray = Object.keys(level).filter((name) => name !== "tiles" && name !== "statics");
  // An `ArrayBuffer` or a map's JSON would otherwise be taken for an empty level.
  if (Object.getPrototypeOf(level) !== Object.prototype || stray.length > 0) throw notALevel();
  return { source: { plain: { tiles: null, statics: [], ...level } } };
}

function notALevel(): CaromError {
  const forms = "a Uint8Array of a baked level, { rows }, or { tiles, statics }";
  return new CaromError("bad_data", `a level is ${forms}; readLevel in carom-core/levels bakes Tiled and LDtk maps`);
}
