/** A live room, seen through the browser client. */

import type { Area, CastHit, Client, ClientEvent, Contact, Scene, Stats, Tick, Vec2 } from "../src/index.js";
import type { Source } from "./source.js";

/** The events of more bodies than this are too many to read, and cost more than the bodies do. */
const CROWD = 2000;

export class Live implements Source {
  isCrowded = true;
  #watched = "";
  /** How many bodies the whole room has. Until that is known, it may be a crowd. */
  #total = Number.POSITIVE_INFINITY;

  constructor(
    readonly client: Client,
    readonly onNews: (event: Exclude<ClientEvent, Tick>) => void,
  ) {}

  get scene(): Scene {
    return this.client.scene;
  }

  get paused(): boolean {
    return this.client.paused;
  }

  get mayControl(): boolean {
    return this.client.role === "backend";
  }

  time(): number {
    return this.client.viewTime();
  }

  poll(): Tick[] {
    const events = this.client.poll();
    for (const event of events) if (event.type !== "tick") this.onNews(event);
    return events.filter((event) => event.type === "tick");
  }

  look(area: Area): void {
    // Two thresholds, so that a number of bodies near one does not switch events on and off.
    this.isCrowded = (this.scene.bodies.size || this.#total) > (this.isCrowded ? 0.9 * CROWD : CROWD);
    const watch = { area, bodies: true, events: this.isCrowded ? "none" : "seen", hits: !this.isCrowded } as const;
    if (JSON.stringify(watch) === this.#watched) return;
    this.#watched = JSON.stringify(watch);
    this.client.watch(watch).catch(() => {
      this.#watched = "";
    });
  }

  async stats(since: number): Promise<Stats> {
    const stats = await this.client.stats(since);
    this.#total = stats.bodies;
    return stats;
  }

  async contacts(area: Area): Promise<Contact[]> {
    return this.isCrowded ? [] : this.client.contacts(area);
  }

  ray(from: Vec2, to: Vec2): Promise<CastHit | null> {
    return this.client.ray(from, to);
  }

  pause(paused: boolean): Promise<void> {
    return this.client.pause(paused);
  }

  async step(): Promise<void> {
    await this.client.step();
  }
}
