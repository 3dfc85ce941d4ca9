/** Carom's 2D collision core, for offline games. Start with {@link createWorld}. */

export type { NewBody } from "../../web/src/defaults.js";
export { CaromError, type ErrorCode } from "../../web/src/error.js";
export type { Cell, Vec2 } from "../../web/src/forms.js";
export type { BodyOptions } from "../../web/src/options.js";
export type {
  Area,
  BodyDef,
  BodyState,
  CastHit,
  Closest,
  Command,
  Description,
  Filter,
  Footing,
  Found,
  Handle,
  Hit,
  Marker,
  Move,
  Overlap,
  PlainLevel,
  Pose,
  Probe,
  Query,
  Reply,
  Shape,
  StaticDef,
  Target,
  WorldSettings,
} from "../../web/src/wire.js";
export type { WasmSource } from "./instance.js";
export type { Level, Rows } from "./level.js";
export { type Contacts, Flags, type Hits, type States, type StepResults, TargetKind } from "./records.js";
export { createWorld, packHandles, type World, type WorldOptions } from "./world.js";
