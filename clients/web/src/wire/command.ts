/** Changes to a world. */

import { bool, bytes, list, struct, tuple, u8, u32, u64, type Value, variants } from "../postcard.js";
import { attachment, bodyDef, cell, flight, handle, move, pose, shape, vec2 } from "./body.js";

export const tileEdit = struct({ cell, kind: u8 });
export const staticSwitch = struct({ id: u32, on: bool });

/** A change to a world. One that fails for any of its items changes nothing. */
export type Command = Value<typeof command>;
export const command = variants({
  add: list(bodyDef),
  remove: list(handle),
  place: list(tuple(handle, vec2)),
  placePose: list(tuple(handle, pose)),
  move: list(tuple(handle, move)),
  /** Each body with its layers and its mask. */
  setFilter: list(tuple(handle, tuple(u32, u32))),
  setGroup: list(tuple(handle, u32)),
  setShape: list(tuple(handle, shape)),
  setUser: list(tuple(handle, u64)),
  attach: list(tuple(handle, attachment)),
  detach: list(handle),
  setVelocity: list(tuple(handle, flight)),
  impulse: list(tuple(handle, vec2)),
  setTile: list(tileEdit),
  switch: list(staticSwitch),
  save: null,
  restore: null,
  load: bytes,
});
