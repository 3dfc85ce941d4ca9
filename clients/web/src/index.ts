/** The browser client of Carom, a 2D collision authority for games. Start with {@link connect}. */

export type { Client } from "./client.js";
export { connect, type Options } from "./connect.js";
export type { NewBody } from "./defaults.js";
export { CaromError, type ErrorCode } from "./error.js";
export type { ClientEvent, Tick } from "./events.js";
export type { Body, Scene } from "./scene.js";
export type {
  Area,
  Attachment,
  Ball,
  BodyDef,
  BodyState,
  Cell,
  Handle,
  Move,
  Pose,
  Response,
  Shape,
  Surface,
  Vec2,
} from "./wire/body.js";
export type { Command } from "./wire/command.js";
export type { Blocking, Description, StaticDef, TileKind, Tiles, WorldSettings } from "./wire/level.js";
export type { Allowance, GameMessage, MemberNews } from "./wire/message.js";
export type { CastHit, Filter, Found, Overlap, Probe, Query } from "./wire/query.js";
export { type Contact, type Hit, type Moved, pairOf, type Target } from "./wire/record.js";
export type {
  MemberStats,
  Place,
  Recipient,
  Reply,
  Report,
  Request,
  Role,
  Stats,
  TickProfile,
} from "./wire/request.js";
export type { Refusal, Watch } from "./wire/stream.js";
