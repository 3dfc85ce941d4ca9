/** A live room, seen through the browser client. */

import type {
  Area,
  CastHit,
  Client,
  ClientEvent,
  Contact,
  Footing,
  Handle,
  Scene,
  Stats,
  Tick,
  Vec2,
  Watch,
} from "../src/index.js";
import { WORLD } from "./camera.js";
import { type News, noNews, type Source } from "./source.js";
import { Witness } from "./witness.js";

/** The events of more bodies than this are too many to read, and cost more than the bodies do. */
const CROWD = 2000;
/** Its events do not depend on the camera. It names an area because only such a watch is shown changes while paused. */
const WHOLE_ROOM: Watch = { area: WORLD, bodies: true, events: "seen", hits: true };
const NOTHING: Watch = { area: null, bodies: false, events: "none", hits: false };

/** What to watch on joining a room of so many bodies. Of a crowd, the level comes first and says where to look. */
export function firstWatch(bodies: number): Watch {
  return bodies > CROWD ? NOTHING : WHOLE_ROOM;
}

/** Two thresholds, so that a number of bodies near one does not switch events on and off. */
function isCrowd(bodies: number, wasCrowd: boolean): boolean {
  return bodies > (wasCrowd ? 0.9 * CROWD : CROWD);
}

export class Live implements Source {
  readonly #witness: Witness;
  #watch: Watch;
  #isChangingWatch = false;
  /** How many bodies the whole room has. */
  #total: number;
  /** What was last asked for, until the server has answered. */
  #pausing: { paused: boolean } | undefined;

  /** `client` joined with the `firstWatch` for `bodies`. */
  constructor(
    readonly room: string,
    readonly client: Client,
    bodies: number,
    readonly onNews: (event: Exclude<ClientEvent, Tick>) => void,
  ) {
    this.#witness = new Witness(client.scene);
    this.#total = bodies;
    this.#watch = firstWatch(bodies);
  }

  get scene(): Scene {
    return this.client.scene;
  }

  get paused(): boolean {
    return this.#pausing?.paused ?? this.client.paused;
  }

  get mayControl(): boolean {
    return this.client.role === "backend";
  }

  get isCrowded(): boolean {
    return this.#watch.events === "none";
  }

  time(): number {
    return this.client.viewTime();
  }

  poll(): News {
    const news = noNews();
    for (const event of this.client.poll()) {
      if (event.type === "tick") this.#witness.take(event, news);
      else this.onNews(event);
    }
    return news;
  }

  look(area: Area): void {
    const isCrowded = isCrowd(this.scene.bodies.size || this.#total, this.isCrowded);
    const inView: Watch = { area, bodies: true, events: isCrowded ? "none" : "seen", hits: !isCrowded };
    const watch = isCrowd(this.#total, this.#watch !== WHOLE_ROOM) ? inView : WHOLE_ROOM;
    if (this.#isChangingWatch || JSON.stringify(watch) === JSON.stringify(this.#watch)) return;
    this.#changeWatch(watch);
  }

  async #changeWatch(watch: Watch): Promise<void> {
    const isUnsettling = watch.events !== this.#watch.events || [watch, this.#watch].includes(WHOLE_ROOM);
    if (isUnsettling) this.#witness.unsettledUntil = Number.POSITIVE_INFINITY;
    this.#isChangingWatch = true;
    try {
      await this.client.watch(watch);
      this.#watch = watch;
      this.#witness.followsCamera = watch !== WHOLE_ROOM;
    } catch {
      // The next look asks again.
    }
    this.#isChangingWatch = false;
    // A running room shows the change in its next tick, and a paused one has done so in a resync.
    if (isUnsettling) this.#witness.unsettledUntil = this.scene.tick + (this.client.paused ? 0 : 1);
  }

  async stats(since: number): Promise<Stats> {
    const stats = await this.client.stats(since);
    this.#total = stats.bodies;
    return stats;
  }

  async contacts(area: Area): Promise<Contact[]> {
    return this.isCrowded ? [] : this.client.contacts(area);
  }

  async footing(bodies: Handle[]): Promise<Map<Handle, Footing>> {
    const found = await this.client.footing(bodies);
    return new Map(bodies.flatMap((body, at) => (found[at] ? [[body, found[at]]] : [])));
  }

  ray(from: Vec2, to: Vec2, triggers: boolean): Promise<CastHit | null> {
    return this.client.ray(from, to, { triggers });
  }

  async pause(paused: boolean): Promise<void> {
    const asked = { paused };
    this.#pausing = asked;
    await this.client.pause(paused).finally(() => {
      if (this.#pausing === asked) this.#pausing = undefined;
    });
  }

  async step(): Promise<void> {
    await this.client.step();
  }
}
