/** What flows every tick: moves one way, results the other. */

import { bool, count, list, option, struct, u32, type Value, variants } from "../postcard.js";
import { type Area, area, attachment, bodyDef, bodyState, handle, move } from "./body.js";
import { staticSwitch, tileEdit } from "./command.js";
import { code } from "./fault.js";
import { contact, hit } from "./record.js";

/** What a client wants to be sent every tick. */
export interface Watch {
  /** The part of the world to see, or all. A player sees no further than its range in any case. */
  area: Area | null;
  /** Whether to be told of bodies other than its own. */
  bodies: boolean;
  /** Whose contacts to be told of: nobody's, its own bodies', or those of every body in sight. */
  events: "none" | "own" | "seen";
  /** Whether to be told of those bodies' hits too. */
  hits: boolean;
}
const events = variants({ none: null, own: null, seen: null });
export const watch = struct<Watch>({ area: option(area), bodies: bool, events, hits: bool });

export type PlayerMove = Value<typeof playerMove>;
export const playerMove = struct({ tick: count, after: count, body: handle, warps: u32, motion: move });
export const input = struct({ ack: count, first: count, moves: list(playerMove) });

export type State = Value<typeof state>;
const state = struct({ body: handle, warps: u32, now: bodyState });

export type BodyInfo = Value<typeof bodyInfo>;
export const bodyInfo = struct({ state, def: bodyDef, owner: u32, attached: option(attachment) });

/** A move that was dropped: its number, and why. */
export type Refusal = Value<typeof refusal>;
const refusal = struct({ number: count, code });

export type Batch = Value<typeof batch>;
export const batch = struct({
  number: count,
  tick: count,
  applied: count,
  resync: bool,
  paused: bool,
  refused: list(refusal),
  tiles: list(tileEdit),
  statics: list(staticSwitch),
  appeared: list(bodyInfo),
  settled: list(state),
  entered: list(contact),
  exited: list(contact),
  hits: list(hit),
  gone: list(handle),
});

export type Update = Value<typeof update>;
export const update = struct({ batch: count, tick: count, received: count, applied: count, states: list(state) });
