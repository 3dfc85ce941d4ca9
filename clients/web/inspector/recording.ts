/** A recording, which `carom replay --view` reruns to whichever step the slider asks for. */

import type { Contact, Vec2 } from "../src/index.js";
import { completeDefinitions } from "../src/options.js";
import { bool, byteArray, type Codec, decode, list, option, struct, u32 } from "../src/postcard.js";
import { Mirror } from "../src/scene.js";
import { Batch, CastHit, ChunkNews, Description, Footing, Handle, Section, Stats, TickProfile } from "../src/wire.js";
import { byId, setText } from "./dom.js";
import { count, sentence } from "./format.js";
import { hideNotice, showNotice } from "./notice.js";
import { get } from "./server.js";
import { type News, noNews, type Source } from "./source.js";
import { KEPT_TICKS } from "./trace.js";

/** See `Frame` in `server/src/ops/viewer/player.rs`. */
const frame = struct({
  level: u32,
  state: Batch,
  sections: list(Section),
  footing: list(struct({ body: Handle, footing: Footing })),
  history: struct({ isWhole: bool, events: list(Batch), profiles: list(TickProfile) }),
  stats: Stats,
  chunks: ChunkNews,
});
const chunkLevels = list(struct({ hash: byteArray(32), level: Description }));

async function fetchAs<T>(codec: Codec<T>, ...path: (string | number)[]): Promise<T> {
  const response = await get(`/recording/${path.join("/")}`);
  return decode(codec, new Uint8Array(await response.arrayBuffer()));
}

interface Summary {
  room: string;
  steps: number;
  /** Why it was not read to its end. */
  problem: string | null;
  isCutShort: boolean;
  firstDifference: number | null;
}

/** How what is shown differs from what was played, or nothing. */
function flawOf({ steps, problem, isCutShort, firstDifference }: Summary): string {
  if (problem !== null) return `Only the first ${count(steps)} ticks are shown, since ${problem}.`;
  const flaws = [
    firstDifference !== null &&
      `Another simulation version made this recording, and from tick ${firstDifference} on the rerun differs from it.`,
    isCutShort && "The recording is cut short, and ends at its last whole tick.",
  ];
  return flaws.filter(Boolean).join(" ");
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
  #news = noNews();
  #footing = new Map<Handle, Footing>();
  #contacts: Contact[] = [];
  #stats: Stats | undefined;

  static async open(): Promise<Recording> {
    const summary: Summary = await (await get("/recording")).json();
    setText(byId("flaw", "p"), flawOf(summary));
    const recording = new Recording(summary.room, summary.steps);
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

  poll(): News {
    const now = performance.now();
    if (!this.paused) this.#advance((Math.min(now - this.#lastPoll, 250) / 1000) * (this.#stats?.rate ?? 0));
    this.#lastPoll = now;
    if (!this.#isLoading && Math.floor(this.#wanted) !== this.#shown) {
      this.#load(Math.floor(this.#wanted)).then(hideNotice, (error: unknown) => {
        [this.paused, this.#wanted] = [true, this.#shown];
        showNotice(sentence(error));
      });
    }
    const news = this.#news;
    this.#news = noNews();
    return news;
  }

  look(): void {}

  async stats(since: number): Promise<Stats> {
    if (!this.#stats) throw new Error("nothing is loaded yet");
    return { ...this.#stats, ticks: this.#stats.ticks.filter(({ tick }) => tick > since) };
  }

  async contacts(): Promise<Contact[]> {
    return this.#contacts;
  }

  async footing(bodies: Handle[]): Promise<Map<Handle, Footing>> {
    return new Map([...this.#footing].filter(([body]) => bodies.includes(body)));
  }

  ray(from: Vec2, to: Vec2, triggers: boolean): Promise<CastHit | null> {
    return fetchAs(option(CastHit), "ray", this.#shown, from.x, from.y, to.x, to.y, String(triggers));
  }

  async pause(paused: boolean): Promise<void> {
    if (!paused && this.#shown === this.steps) this.#wanted = Math.min(1, this.steps);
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
      completeDefinitions({ batch: loaded.state }, loaded.sections);
      this.scene.applyBatch(loaded.state, loaded.sections);
      const { isWhole, events, profiles } = loaded.history;
      if (isWhole) this.#news = { ...noNews(), startsOver: true };
      this.#news.happened.push(...events);
      this.#news.struck.push(loaded.state);
      const earlier = isWhole ? [] : (this.#stats?.ticks ?? []);
      this.#stats = { ...loaded.stats, ticks: [...earlier, ...profiles].slice(-KEPT_TICKS) };
      this.#footing = new Map(loaded.footing.map(({ body, footing }) => [body, footing]));
      [this.#shown, this.#level, this.#contacts] = [step, loaded.level, loaded.state.entered];
    } finally {
      this.#isLoading = false;
    }
  }
}
