/** What a client can ask for, and the answers. */

import { bool, bytes, count, f32, list, struct, text, u8, u32, u64, type Value, variants } from "../postcard.js";
import { area, attachment, bodyDef, bodyState, handle, vec2 } from "./body.js";
import { command } from "./command.js";
import { levelSource, worldSettings } from "./level.js";
import { drawing, found, query } from "./query.js";
import { contact, hit, moved } from "./record.js";
import { bodyInfo, watch } from "./stream.js";

/** A player moves its own bodies and sees what is near them, a backend may do anything, and a spectator only looks. */
export type Role = Value<typeof role>;
export const role = variants({ player: null, backend: null, spectator: null });

/** Where a spawned body starts. While a player has a body, only `from` and `attached` are allowed. */
export type Place = Value<typeof place>;
const place = variants({ any: null, random: null, marker: text, at: vec2, from: handle, attached: attachment });

/** Who a game message is for. Players can reach only backends. */
export type Recipient = Value<typeof recipient>;
const recipient = variants({ backends: null, member: u32, everyone: null });

/** Something asked of a room, as the protocol has it. */
export type Request = Value<typeof request>;
export const request = variants({
  command,
  query,
  step: struct({ stayed: bool, moved: bool }),
  watch,
  spawn: struct({ def: bodyDef, place }),
  give: struct({ body: handle, to: u32 }),
  send: struct({ to: recipient, data: bytes }),
  pause: bool,
  collect: null,
  setup: struct({ settings: worldSettings, level: levelSource }),
  level: null,
  describe: null,
  stats: struct({ since: count }),
  contacts: area,
  ping: null,
});

/** A step's result arrays, as the core gave them. */
export type Report = Value<typeof report>;
const report = struct({
  tick: count,
  entered: list(contact),
  stayed: list(contact),
  exited: list(contact),
  hits: list(hit),
  moved: list(moved),
  saturated: bool,
});

/** When a tick began, from the start of the room, and the time and work of each of `Stats.phases`. */
export type TickProfile = Value<typeof tickProfile>;
const tickProfile = struct({ tick: count, startUs: count, phases: list(struct({ nanos: u32, work: u32 })) });

/** One client's connection, as the server sees it. The counts are totals, at most a second old. */
export type MemberStats = Value<typeof memberStats>;
const link = struct({
  roundTripUs: u32,
  bytesReceived: count,
  bytesSent: count,
  packetsSent: count,
  packetsLost: count,
});
const memberStats = struct({ member: u32, name: text, role, link });

/** How a room is running. */
export type Stats = Value<typeof stats>;
export const stats = struct({
  rate: f32,
  paused: bool,
  bodies: u32,
  contacts: u32,
  memoryBytes: count,
  phases: list(text),
  ticks: list(tickProfile),
  members: list(memberStats),
});

/** What came of a request. */
export type Reply = Value<typeof reply>;
export const reply = variants({
  done: null,
  added: list(handle),
  spawned: bodyInfo,
  report,
  states: list(bodyState),
  definitions: list(bodyDef),
  bodies: list(handle),
  tiles: list(u8),
  found: list(found),
  tried: struct({ end: bodyState, hits: list(hit) }),
  hash: u64,
  snapshot: bytes,
  drawing,
  stats,
  contacts: list(contact),
});
