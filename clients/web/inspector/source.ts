/** What the inspector looks at: a live room, or a recording. */

import type { Area, CastHit, Contact, Footing, Handle, Hit, Scene, Stats, Tick, Vec2 } from "../src/index.js";

/** What happened in a tick, as the log lists it: without the hits that only repeat. */
export interface Happened extends Pick<Tick, "tick" | "entered" | "exited" | "hits"> {
  /** Says what the log cannot tell of. */
  note?: string;
}

/** What there is since the last look. */
export interface News {
  /** Whether the log so far no longer holds, as after a restore. */
  startsOver: boolean;
  happened: Happened[];
  /** Every hit, for drawing. */
  struck: { tick: number; hits: Hit[] }[];
}

export function noNews(): News {
  return { startsOver: false, happened: [], struck: [] };
}

export interface Source {
  readonly room: string;
  readonly scene: Scene;
  readonly paused: boolean;
  /** Whether it may be paused and stepped. */
  readonly mayControl: boolean;
  /** Whether so many bodies are in view that their events are not being fetched. */
  readonly isCrowded: boolean;
  /** The time at which to draw bodies. */
  time(): number;
  poll(): News;
  /** Says which part of the world is wanted. */
  look(area: Area): void;
  stats(since: number): Promise<Stats>;
  contacts(area: Area): Promise<Contact[]>;
  footing(bodies: Handle[]): Promise<Map<Handle, Footing>>;
  ray(from: Vec2, to: Vec2, triggers: boolean): Promise<CastHit | null>;
  pause(paused: boolean): Promise<void>;
  step(): Promise<void>;
}
