/** A world in this process, for offline games. */

import { completeBody, completeFilter, type NewBody, ZERO } from "../../web/src/defaults.js";
import { CaromError } from "../../web/src/error.js";
import { expect } from "../../web/src/expect.js";
import type { Cell, Vec2 } from "../../web/src/forms.js";
import { type BodyOptions, optionsBeyond } from "../../web/src/options.js";
import { bool, bytes, count, tuple, u32 } from "../../web/src/postcard.js";
import {
  type Area,
  type BodyState,
  type CastHit,
  type Closest,
  Command,
  Description,
  type Filter,
  type Footing,
  type Found,
  type Handle,
  type Hit,
  LevelPackage,
  type Move,
  type Overlap,
  type Pose,
  type Probe,
  Query,
  Reply,
  type Shape,
  WorldSettings,
} from "../../web/src/wire.js";
import { compile, Instance, nothing, type WasmSource } from "./instance.js";
import { completeLevel, GivenLevel, type Level } from "./level.js";
import { StepResults } from "./records.js";

/** What a world is made with. */
export interface WorldOptions {
  /** An empty one by default. */
  level?: Level;
  /** What differs from the defaults, which for a baked level suit its scale and its y axis. */
  settings?: Partial<WorldSettings>;
  /** `world.wasm`, if it is not beside this script. */
  wasm?: WasmSource;
}

/** Makes a world, with no bodies but its level's lifts. The collector frees it. */
export async function createWorld({ level = {}, settings, wasm }: WorldOptions = {}): Promise<World> {
  const instance = await Instance.of(await compile(wasm ?? new URL("./world.wasm", import.meta.url)));
  instance.bind("open", GivenLevel, nothing)(completeLevel(level));
  const complete = { ...instance.bind("settings", nothing, WorldSettings)([]), ...settings };
  instance.bind("start", WorldSettings, nothing)(complete);
  return new World(instance, complete);
}

/** Handles as `moveMany` and `placeMany` take them: a slot and a generation for each. */
export function packHandles(bodies: readonly Handle[]): Uint32Array {
  return Uint32Array.from(bodies.flatMap((body) => body.split("v").map(Number)));
}

function callsOf(instance: Instance) {
  const span = tuple(u32, u32);
  return {
    command: instance.bind("command", Command, Reply),
    query: instance.bind("query", Query, Reply),
    describe: instance.bind("describe", nothing, Description),
    package: instance.bind("package", GivenLevel, LevelPackage),
    moveMany: instance.bind("move_many", tuple(bytes, bytes), Reply),
    placeMany: instance.bind("place_many", tuple(bytes, bytes), Reply),
    step: instance.bind("step", nothing, tuple(count, bool, span, span, span, span, span)),
  };
}

function bytesOf(
  array: Uint32Array | Float32Array,
  sort: Uint32ArrayConstructor | Float32ArrayConstructor,
): Uint8Array {
  if (!(array instanceof sort)) throw new CaromError("bad_command", `a ${sort.name} is needed`);
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

/** Bodies on a level. A call that fails throws a `CaromError`, and changes nothing. */
export class World {
  /** The settings that it was made with. */
  readonly settings: Readonly<WorldSettings>;
  readonly #instance: Instance;
  readonly #calls: ReturnType<typeof callsOf>;
  readonly #results = new StepResults();
  #level: Description | undefined;

  /** @internal */
  constructor(instance: Instance, settings: WorldSettings) {
    this.settings = settings;
    this.#instance = instance;
    this.#calls = callsOf(instance);
  }

  /** The level without its edits, with its markers, labels and bounds. */
  get level(): Description {
    this.#level ??= this.#calls.describe([]);
    return this.#level;
  }

  /** Adds a body. */
  add(body: NewBody): Handle {
    return this.addMany([body])[0] as Handle;
  }

  /** Adds bodies. */
  addMany(bodies: readonly NewBody[]): Handle[] {
    return expect("added", this.command({ addWith: bodies.map(completeBody) }));
  }

  /** Removes a body. Its exits come with the next step. */
  remove(body: Handle): void {
    this.command({ remove: [body] });
  }

  /** Changes these options of a body, and leaves the rest. */
  set(body: Handle, options: BodyOptions): void {
    this.command({ set: [body, optionsBeyond({}, options)] });
  }

  /** Asks for a move, which the next step makes. */
  move(body: Handle, motion: Partial<Move>): void {
    this.command({ move: [[body, completeMove(motion)]] });
  }

  /** Asks for many moves: `bodies` from {@link packHandles}, and an x and a y for each. */
  moveMany(bodies: Uint32Array, by: Float32Array): void {
    this.#calls.moveMany([bytesOf(bodies, Uint32Array), bytesOf(by, Float32Array)]);
  }

  /** Teleports a body. */
  place(body: Handle, at: Vec2): void {
    this.command({ place: [[body, at]] });
  }

  /** Teleports many bodies, given as for {@link moveMany}. */
  placeMany(bodies: Uint32Array, at: Float32Array): void {
    this.#calls.placeMany([bytesOf(bodies, Uint32Array), bytesOf(at, Float32Array)]);
  }

  /** Adds a level as a chunk, and gives the chunk's id. */
  addChunk(chunk: Level, at: Vec2 = ZERO): number {
    const level = { package: this.#calls.package(completeLevel(chunk)) };
    return expect("addedChunk", this.command({ addChunk: { level, at } })).id;
  }

  /** Makes the moves, and finds the contacts. The results are written over by the next step. */
  step(): StepResults {
    const [tick, saturated, entered, stayed, exited, hits, moved] = this.#calls.step([]);
    const [results, { memory }] = [this.#results, this.#instance];
    results.tick = tick;
    results.saturated = saturated;
    results.entered.fill(memory, entered);
    results.stayed.fill(memory, stayed);
    results.exited.fill(memory, exited);
    results.hits.fill(memory, hits);
    results.moved.fill(memory, moved);
    return results;
  }

  /** Where a body is, and what it is up against. */
  state(body: Handle): BodyState {
    return expect("states", this.query({ states: [body] }))[0] as BodyState;
  }

  /** What a body stands on, and the wall that it hit. */
  footing(body: Handle): Footing {
    return expect("footing", this.query({ footing: [body] }))[0] as Footing;
  }

  /** The bodies in an area, or all of them. */
  bodies(area?: Area): Handle[] {
    return expect("bodies", this.query({ bodies: area ?? null }));
  }

  /** The kind now in a cell. Zero is empty. */
  tile(cell: Cell): number {
    return expect("tiles", this.query({ tiles: [cell] }))[0] as number;
  }

  /** What a move would do. */
  tryMove(body: Handle, motion: Partial<Move>): { end: BodyState; hits: Hit[] } {
    return expect("tried", this.query({ tryMove: [body, completeMove(motion)] }));
  }

  /** The first thing that a ray meets. */
  ray(from: Vec2, to: Vec2, filter?: Partial<Filter>): CastHit | null {
    return expect("hits", this.probe([{ ray: { from, to, want: "first" } }], filter)[0])[0] ?? null;
  }

  /** The first thing that a moving shape meets. */
  cast(shape: Shape, pose: Pose, by: Vec2, filter?: Partial<Filter>): CastHit | null {
    return expect("hits", this.probe([{ cast: { shape, pose, by, want: "first" } }], filter)[0])[0] ?? null;
  }

  /** What a shape overlaps. */
  overlap(shape: Shape, pose: Pose, filter?: Partial<Filter>): Overlap[] {
    return expect("overlaps", this.probe([{ overlap: { shape, pose, want: "all" } }], filter)[0]);
  }

  /** The nearest point of anything within reach. */
  closest(to: Vec2, within: number, filter?: Partial<Filter>): Closest | null {
    return expect("closest", this.probe([{ closest: { to, within } }], filter)[0]);
  }

  /** Runs searches of any sort together, and gives what each found. */
  probe(probes: Probe[], filter: Partial<Filter> = {}): Found[] {
    return expect("found", this.query({ probe: [completeFilter(filter), probes] }));
  }

  /** A snapshot, which any build of Carom restores on the same level and settings. */
  save(): Uint8Array {
    return expect("snapshot", this.query("snapshot"));
  }

  /** Goes back to a snapshot. */
  restore(snapshot: Uint8Array): void {
    this.command({ load: snapshot });
  }

  /** The hash of the world's state, which is the same on every platform. */
  hash(): bigint {
    return expect("hash", this.query("hash"));
  }

  /** Runs any command of the protocol. */
  command(command: Command): Reply {
    return this.#calls.command(command);
  }

  /** Answers any query of the protocol. */
  query(query: Query): Reply {
    return this.#calls.query(query);
  }
}

function completeMove({ by = ZERO, turn = 0, drop = false }: Partial<Move>): Move {
  return { by, turn, drop };
}
