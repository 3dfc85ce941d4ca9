/** A recording, which `carom replay --view` reruns to whichever step the slider asks for. */

import type { Contact, Tick, Vec2 } from "../src/index.js";
import { byteArray, type Codec, decode, list, option, struct, u32 } from "../src/postcard.js";
import { Mirror } from "../src/scene.js";
import { Batch, CastHit, ChunkNews, Description, Stats } from "../src/wire.js";
import { byId } from "./dom.js";
import { sentence } from "./format.js";
import { hideNotice, showNotice } from "./notice.js";
import { get } from "./server.js";
import type { Source } from "./source.js";

/** See `Frame` in `server/src/ops/viewer/player.rs`. */
const frame = struct({ level: u32, state: Batch, events: list(Batch), stats: Stats, chunks: ChunkNews });
const chunkLevels = list(struct({ hash: byteArray(32), level: Description }));

async function fetchAs<T>(codec: Codec<T>, ...path: (string | number)[]): Promise<T> {
  const response = await get(`/recording/${path.join("/")}`);
  return decode(codec, new Uint8Array(await response.arrayBuffer()));
}

export class Recording implements Source {
  readonly scene = new Mirror();
  readonly mayControl = true;
  readonly isCrowded = false;
  paused = true;
  readonly #slider = byId("time", "input");
  /** The steps that are shown and that are wanted. Steps count up even where a restore makes ticks repeat. */
  #shown = 0;
  #wanted = 0;
  #isLoading = false;
  #lastPoll = 0;
  #level: number | undefined;
  #chunks = "";
  #ticks: Tick[] = [];
  #contacts: Contact[] = [];
  #stats: Stats | undefined;

  static async open(): Promise<Recording> {
    const { room, steps }: { room: string; steps: number } = await (await get("/recording")).json();
    const recording = new Recording(room, steps);
    await recording.#load(recording.#wanted);
    return recording;
  }

  private constructor(
    readonly room: string,
    readonly steps: number,
  ) {
    this.#wanted = Math.min(1, steps);
    Object.assign(this.#slider, { min: this.#wanted, max: steps, value: this.#wanted, hidden: false });
    this.#slider.addEventListener("input", () => {
      this.#wanted = this.#slider.valueAsNumber;
    });
  }

  time(): number {
    return this.scene.tick;
  }

  poll(): Tick[] {
    const now = performance.now();
    if (!this.paused) this.#advance((Math.min(now - this.#lastPoll, 250) / 1000) * (this.#stats?.rate ?? 0));
    this.#lastPoll = now;
    if (!this.#isLoading && Math.floor(this.#wanted) !== this.#shown) {
      this.#load(Math.floor(this.#wanted)).then(hideNotice, (error: unknown) => {
        [this.paused, this.#wanted] = [true, this.#shown];
        showNotice(sentence(error));
      });
    }
    return this.#ticks.splice(0);
  }

  look(): void {}

  async stats(): Promise<Stats> {
    if (!this.#stats) throw new Error("nothing is loaded yet");
    return { ...this.#stats, ticks: this.#stats.ticks.splice(0) };
  }

  async contacts(): Promise<Contact[]> {
    return this.#contacts;
  }

  ray(from: Vec2, to: Vec2): Promise<CastHit | null> {
    return fetchAs(option(CastHit), "ray", this.#shown, from.x, from.y, to.x, to.y);
  }

  async pause(paused: boolean): Promise<void> {
    if (this.#shown === this.steps) this.#wanted = Math.min(1, this.steps);
    this.paused = paused;
  }

  async step(): Promise<void> {
    this.#advance(1);
  }

  #advance(steps: number): void {
    this.#wanted = Math.min(this.#wanted + steps, this.steps);
    this.#slider.valueAsNumber = Math.floor(this.#wanted);
    this.paused ||= this.#wanted === this.steps;
  }

  async #showChunks(news: ChunkNews, step: number): Promise<void> {
    // Applying them has the level drawn again, which most steps do not need.
    const summary = JSON.stringify(news);
    if (summary === this.#chunks) return;
    const store = this.scene.chunkStore;
    if ([news.lattice, ...news.appeared.map(([, hash]) => hash)].some((hash) => hash && !store.has(hash))) {
      store.restart();
      for (const { hash, level } of await fetchAs(chunkLevels, "chunks", step)) store.keep(hash, level);
    }
    this.scene.applyChunks(news);
    this.#chunks = summary;
  }

  async #load(step: number): Promise<void> {
    this.#isLoading = true;
    try {
      const loaded = await fetchAs(frame, "frame", step, this.#shown);
      if (loaded.level !== this.#level) this.scene.setLevel(await fetchAs(Description, "level", step));
      await this.#showChunks(loaded.chunks, step);
      const state = this.scene.applyBatch(loaded.state);
      this.#ticks.push(
        ...loaded.events.map(({ tick, entered, exited, hits }) => ({ ...state, tick, entered, exited, hits })),
      );
      const unread = step > this.#shown ? (this.#stats?.ticks ?? []) : [];
      this.#stats = { ...loaded.stats, ticks: [...unread, ...loaded.stats.ticks] };
      [this.#shown, this.#level, this.#contacts] = [step, loaded.level, loaded.state.entered];
    } finally {
      this.#isLoading = false;
    }
  }
}
