/** The client's picture of what it can see. */

import { type Chunk, Chunks, cellIndex, packedKind } from "./chunks.js";
import type { Tick } from "./events.js";
import { pairOf } from "./forms.js";
import type { BodyOptions } from "./options.js";
import type { Prediction } from "./prediction.js";
import { unpack } from "./rounded.js";
import { contentsOf } from "./sections.js";
import { type Sequel, Track } from "./track.js";
import type {
  Attachment,
  Batch,
  BodyDef,
  BodyInfo,
  BodyState,
  ChunkNews,
  Contact,
  Description,
  Handle,
  Path,
  Pose,
  Section,
  State,
  Tiles,
  Update,
} from "./wire.js";

/** A body in sight. */
export interface Body {
  readonly handle: Handle;
  /** What it is. */
  readonly def: BodyDef & BodyOptions;
  /** The game's own data on it, which a backend sets. */
  readonly data: Uint8Array;
  /** The member that may move it, or zero. */
  readonly owner: number;
  /** What it follows. */
  readonly attached: Attachment | null;
  /** The path that it is on, and where it set out from. */
  readonly path: (Path & { start: Pose }) | null;
  /** The newest state that the server has sent. */
  readonly state: BodyState;
  /** Its state after the client's moves that the server has yet to answer for. With no predictor, it is `state`. */
  readonly predicted: BodyState;
  /**
   * Where to draw it, given `client.viewTime()`: where it was then, interpolated between ticks. With a predictor, the
   * client's own bodies and the solids near them are in the present, as of that call.
   */
  poseAt(time: number): Pose;
}

/** What a client can see, as the server last told it. It runs ahead of events that have yet to be polled. */
export interface Scene {
  /** The last tick. */
  readonly tick: number;
  /** The level without its edits, unless the client chose not to download it. */
  readonly level: Description | undefined;
  /** Rises whenever the level, a chunk, a tile or a switch changes, and so says when to redraw those. */
  readonly levelVersion: number;
  /** The chunks and added statics that are near, by id. */
  readonly chunks: ReadonlyMap<number, Chunk>;
  /** The origin, cell size and kinds of the world's tiles: the level's, with the kinds that chunks have brought. */
  readonly lattice: Pick<Tiles, "origin" | "cellSize" | "kinds"> | null;
  /** The bodies in sight. */
  readonly bodies: ReadonlyMap<Handle, Body>;
  /** The kind now in a cell of the level or of a chunk. Zero is empty, and kind `n` is `lattice.kinds[n - 1]`. */
  tileAt(column: number, row: number): number;
  /** Whether the static with this id is switched on. */
  isOn(id: number): boolean;
}

const NO_DATA = new Uint8Array();

class SeenBody implements Body {
  readonly handle: Handle;
  def: BodyDef;
  data: Uint8Array = NO_DATA;
  owner: number;
  attached: Attachment | null;
  path: Body["path"] = null;
  state: BodyState;
  warps: number;
  /** The batch that `state` belongs to, since datagrams and the stream overtake each other. */
  batch = 0;
  readonly #track: Track;
  readonly #prediction: Prediction | undefined;

  constructor({ state, def, owner, attached }: BodyInfo, tick: number, prediction: Prediction | undefined) {
    [this.handle, this.state, this.warps] = [state.body, state.now, state.warps];
    [this.def, this.owner, this.attached] = [def, owner, attached];
    this.#track = new Track(tick, state.now);
    this.#prediction = prediction;
  }

  get predicted(): BodyState {
    return this.#prediction?.state(this.handle) ?? this.state;
  }

  poseAt(time: number): Pose {
    return this.#prediction?.pose(this.handle, time) ?? this.#track.poseAt(time);
  }

  update({ now, warps }: Omit<State, "body">, batch: number, tick: number, sequel: Sequel): void {
    if (batch < this.batch) return;
    this.#track.push(tick, now, warps !== this.warps, sequel);
    [this.state, this.warps, this.batch] = [now, warps, batch];
  }
}

/** A scene, and what keeps it up to date. */
export class Mirror implements Scene {
  tick = 0;
  level: Description | undefined;
  levelVersion = 0;
  readonly bodies = new Map<Handle, SeenBody>();
  /** The last body to appear in each slot. It may have gone since. */
  readonly #bySlot = new Map<number, Handle>();
  readonly chunkStore = new Chunks();
  readonly chunks = this.chunkStore.all;
  readonly #contacts = new Map<string, Contact>();
  /** Kinds by the cell's index. */
  readonly #edits = new Map<number, number>();
  readonly #switchedOff = new Set<number>();
  /** Bodies known only from the answer to a spawn, which no tick has told of yet. */
  readonly #unannounced = new Set<Handle>();
  readonly #prediction: Prediction | undefined;

  constructor(prediction?: Prediction) {
    this.#prediction = prediction;
  }

  setLevel(level: Description): void {
    this.level = level;
    this.levelVersion++;
  }

  get lattice(): Tiles | null {
    return this.chunkStore.lattice ?? this.level?.level.tiles ?? null;
  }

  applyChunks(news: ChunkNews): void {
    this.chunkStore.apply(news);
    this.levelVersion++;
  }

  tileAt(column: number, row: number): number {
    const tiles = this.level?.level.tiles;
    const [above, index] = [this.chunkStore.tileAt(column, row), cellIndex(tiles, column, row)];
    return above ?? (tiles && index !== undefined ? (this.#edits.get(index) ?? packedKind(tiles, index)) : 0);
  }

  isOn(id: number): boolean {
    return !this.#switchedOff.has(id) && !this.chunkStore.switchedOff.has(id);
  }

  /** Takes up a new connection, whose batches are numbered afresh. */
  restart(): void {
    this.chunkStore.restart();
    for (const body of this.bodies.values()) body.batch = 0;
  }

  /** A spawned body can be moved at once, even in a room that is not ticking. */
  addSpawned(info: BodyInfo): void {
    if (this.bodies.has(info.state.body)) return;
    this.bodies.set(info.state.body, new SeenBody(info, this.tick, this.#prediction));
    this.#unannounced.add(info.state.body);
  }

  applyUpdate({ states, batch, tick }: Update, sections: Section[] = []): void {
    for (const state of states) this.bodies.get(state.body)?.update(state, batch, tick, "nextTick");
    const inSlot = (slot: number) => this.bodies.get(this.#bySlot.get(slot) ?? "0v0");
    for (const rounded of contentsOf(sections, "rounded")) {
      for (const state of unpack(rounded, inSlot)) state.body.update(state, batch, tick, state.sequel);
    }
  }

  applyBatch(batch: Batch, sections: Section[] = []): Tick {
    const { tick, resync, applied, refused, hits } = batch;
    this.tick = tick;
    this.#applyLevelChanges(batch);
    return {
      type: "tick",
      tick,
      resync,
      applied,
      refused,
      hits,
      ...this.#applyBodies(batch, sections),
      ...this.#applyContacts(batch),
    };
  }

  #applyLevelChanges({ resync, tiles, statics }: Batch): void {
    const undoesSome = resync && this.#edits.size + this.#switchedOff.size > 0;
    if (undoesSome || tiles.length + statics.length > 0) this.levelVersion++;
    if (resync) {
      this.#edits.clear();
      this.#switchedOff.clear();
    }
    const columns = this.level?.level.tiles?.columns ?? 0;
    for (const { cell, kind } of tiles) this.#edits.set(cell.row * columns + cell.column, kind);
    for (const { id, on } of statics) {
      if (on) this.#switchedOff.delete(id);
      else this.#switchedOff.add(id);
    }
  }

  #applyBodies(batch: Batch, sections: Section[]): Pick<Tick, "appeared" | "gone"> {
    const appeared: Handle[] = [];
    const data = new Map(contentsOf(sections, "data").map(({ index, data }) => [index, data]));
    const paths = new Map(contentsOf(sections, "path").map(({ index, path, start }) => [index, { ...path, start }]));
    for (const [index, info] of batch.appeared.entries()) {
      const { state, def, owner, attached } = info;
      const known = this.bodies.get(state.body);
      if (!known || this.#unannounced.delete(state.body)) appeared.push(state.body);
      const body = known
        ? Object.assign(known, { def, owner, attached })
        : new SeenBody(info, batch.tick, this.#prediction);
      body.path = paths.get(index) ?? null;
      body.data = data.get(index) ?? NO_DATA;
      body.update(state, batch.number, batch.tick, "rest");
      this.bodies.set(state.body, body);
      this.#bySlot.set(Number.parseInt(state.body, 10), state.body);
    }
    for (const state of batch.settled) this.bodies.get(state.body)?.update(state, batch.number, batch.tick, "rest");

    const listed = new Set(batch.resync ? batch.appeared.map((info) => info.state.body) : []);
    const ended = batch.resync ? [...this.bodies.keys()].filter((handle) => !listed.has(handle)) : batch.gone;
    return {
      appeared,
      gone: ended.filter((handle) => this.bodies.delete(handle) && !this.#unannounced.delete(handle)),
    };
  }

  #applyContacts(batch: Batch): Pick<Tick, "entered" | "stayed" | "exited"> {
    const open = this.#contacts;
    const [listed, exits] = [new Set(batch.resync ? batch.entered.map(pairOf) : []), new Set(batch.exited.map(pairOf))];
    const [stayed, missed]: [Contact[], Contact[]] = [[], []];
    for (const [pair, contact] of open) {
      if (batch.resync && !listed.has(pair)) missed.push(contact);
      else if (!exits.has(pair)) stayed.push(contact);
    }
    // Only a resync repeats an enter.
    const entered = batch.resync ? batch.entered.filter((contact) => !open.has(pairOf(contact))) : batch.entered;
    const exited = missed.concat(batch.exited);
    for (const contact of entered) open.set(pairOf(contact), contact);
    for (const contact of exited) open.delete(pairOf(contact));
    return { entered, stayed, exited };
  }
}
