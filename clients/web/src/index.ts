/** The client of Carom, a 2D collision authority for games, for browsers and Node. Start with {@link connect}. */

export type { Chunk } from "./chunks.js";
export type { Client } from "./client.js";
export { connect, type Options } from "./connect.js";
export type { NewBody } from "./defaults.js";
export type { Directions } from "./dial.js";
export { CaromError, type ErrorCode } from "./error.js";
export type { ClientEvent, Tick } from "./events.js";
export { type Cell, pairOf, type Vec2 } from "./forms.js";
export type { Transport } from "./link.js";
export type { BodyOptions } from "./options.js";
export type { Predicted, Predictor } from "./prediction.js";
export { type RoomHandler, type Rooms, type RoomsOptions, serveRooms } from "./rooms.js";
export type { Body, Scene } from "./scene.js";
export type {
  Allowance,
  Area,
  Attachment,
  Ball,
  Blocking,
  BodyDef,
  BodyState,
  CastHit,
  Command,
  Contact,
  Control,
  Corrections,
  Description,
  Filter,
  Footing,
  Found,
  GameMessage,
  Ground,
  Handle,
  Hit,
  LevelSource,
  MemberNews,
  MemberStats,
  Migration,
  Move,
  Moved,
  Overlap,
  Place,
  PlainLevel,
  Pose,
  Probe,
  Query,
  Recipient,
  Refusal,
  Reply,
  Report,
  Request,
  Response,
  Role,
  Shape,
  StaticDef,
  Stats,
  Surface,
  Target,
  TickProfile,
  TileKind,
  Tiles,
  Watch,
  WorldSettings,
} from "./wire.js";
