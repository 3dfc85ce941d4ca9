/** What the inspector looks at: a live room, or a recording. */

import type { Area, CastHit, Contact, Scene, Stats, Tick, Vec2 } from "../src/index.js";

export interface Source {
  readonly scene: Scene;
  readonly paused: boolean;
  /** Whether it may be paused and stepped. */
  readonly mayControl: boolean;
  /** Whether so many bodies are in view that their events are not being fetched. */
  readonly isCrowded: boolean;
  /** The time at which to draw bodies. */
  time(): number;
  /** The ticks since the last call. They may go back in time. */
  poll(): Tick[];
  /** Says which part of the world is wanted. */
  look(area: Area): void;
  stats(since: number): Promise<Stats>;
  contacts(area: Area): Promise<Contact[]>;
  ray(from: Vec2, to: Vec2): Promise<CastHit | null>;
  pause(paused: boolean): Promise<void>;
  step(): Promise<void>;
}
