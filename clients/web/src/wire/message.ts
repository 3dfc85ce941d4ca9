/** The outermost messages, and the handshake. */

import { bool, byteArray, bytes, count, f32, option, struct, text, u32, type Value, variants } from "../postcard.js";
import { fault } from "./fault.js";
import { description, levelPackage, worldSettings } from "./level.js";
import { reply, request, role } from "./request.js";
import { batch, input, update } from "./stream.js";

/** The version of the protocol. */
export const VERSION = 1;

const resumeKey = byteArray(16);

export type Hello = Value<typeof hello>;
const hello = struct({
  version: u32,
  oldestVersion: u32,
  simulation: u32,
  room: option(text),
  role,
  name: text,
  token: option(text),
  resume: option(resumeKey),
});

/** The limits that a client must keep within. Its speed is in units a second. */
export type Allowance = Value<typeof allowance>;
const allowance = struct({ messageBytes: u32, speed: f32, longestMove: f32, longestTurn: f32, range: f32 });

export type Welcome = Value<typeof welcome>;
const welcome = struct({
  version: u32,
  simulation: u32,
  member: u32,
  resume: resumeKey,
  resumed: bool,
  applied: count,
  tick: count,
  paused: bool,
  level: byteArray(32),
  settings: worldSettings,
  allowance,
});

/** Bytes from another member, with the room's last tick when they reached it. */
export type GameMessage = Value<typeof gameMessage>;
const gameMessage = struct({ from: u32, tick: count, data: bytes });

/** For backends: a member came, lost its connection, or left for good. */
export type MemberNews = Value<typeof memberNews>;
const memberNews = struct({
  member: u32,
  name: text,
  role,
  presence: variants({ here: null, absent: null, gone: null }),
});

export type Outcome = Value<typeof outcome>;
export const outcome = variants({ ok: reply, err: fault });

export const clientMessage = variants({ hello, request: struct({ number: count, request }) });
export const serverMessage = variants({
  goodbye: fault,
  welcome,
  reply: struct({ number: count, result: outcome }),
  batch,
  level: levelPackage,
  description,
  message: gameMessage,
  member: memberNews,
  draining: struct({ withinMs: count }),
});
export const clientDatagram = variants({ input });
export const serverDatagram = variants({ update });
