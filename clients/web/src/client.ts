import { completeBody, completeFilter, type NewBody, ZERO } from "./defaults.js";
import { CaromError } from "./error.js";
import type { ClientEvent } from "./events.js";
import { expect } from "./expect.js";
import type { Vec2 } from "./forms.js";
import type { Transport } from "./link.js";
import { type BodyOptions, optionsBeyond } from "./options.js";
import type { Predicted } from "./prediction.js";
import type { Body, Scene } from "./scene.js";
import type { Session } from "./session.js";
import type {
  Allowance,
  Area,
  CastHit,
  Command,
  Contact,
  Control,
  Filter,
  Footing,
  Found,
  Handle,
  LevelSource,
  Migration,
  Move,
  Overlap,
  Place,
  Pose,
  Probe,
  Recipient,
  Reply,
  Report,
  Request,
  Role,
  Shape,
  StaticDef,
  Stats,
  Watch,
  WorldSettings,
} from "./wire.js";

/** A member of a room. Whatever fails does so with a `CaromError`. */
export class Client {
  readonly #session: Session;

  /** @internal */
  constructor(session: Session) {
    this.#session = session;
  }

  /** What the client can see. */
  get scene(): Scene {
    return this.#session.mirror;
  }

  /** Who it is in its room. This changes if it reconnects too late to resume. */
  get member(): number {
    return this.#session.place.welcome.member;
  }

  /** What it may do there. */
  get role(): Role {
    return this.#session.plan.identity.role;
  }

  /** What carries its connection, or carried the last one. */
  get transport(): Transport {
    return this.#session.place.transport;
  }

  /** The settings of the room's world. */
  get settings(): WorldSettings {
    return this.#session.place.welcome.settings;
  }

  /** The limits that it must keep within. */
  get allowance(): Allowance {
    return this.#session.place.welcome.allowance;
  }

  /** Whether the room ticks only when it is stepped. */
  get paused(): boolean {
    return this.#session.place.clock.paused;
  }

  /** More about its own bodies' prediction, if it was given a `predictor`. */
  get predicted(): Predicted | undefined {
    return this.#session.prediction;
  }

  /** Takes what has happened since the last call, oldest first. Call it once a frame. */
  poll(): ClientEvent[] {
    return this.#session.backlog.take();
  }

  /** Gives each event as it comes, up to `closed`. It is for programs with no frames, in place of `poll`. */
  async *events(): AsyncGenerator<ClientEvent, void> {
    const session = this.#session;
    let wake = (): void => {};
    const listener = (): void => wake();
    session.listeners.add(listener);
    try {
      for (;;) {
        const events = this.poll();
        if (events.length > 0) yield* events;
        else if (session.closed) return;
        else {
          await new Promise<void>((resolve) => {
            wake = resolve;
          });
        }
      }
    } finally {
      session.listeners.delete(listener);
    }
  }

  /** The time, in ticks, at which to draw bodies now. A lag-compensated query names it. */
  viewTime(): number {
    const { prediction, place } = this.#session;
    return prediction ? prediction.advance() : place.clock.viewTime(performance.now());
  }

  /** Changes what is sent every tick. */
  async watch(change: Partial<Watch>): Promise<void> {
    const { plan } = this.#session;
    const [before, watch] = [plan.watch, { ...plan.watch, ...change }];
    plan.watch = watch;
    await this.request({ watch }).catch((error: unknown) => {
      if (plan.watch === watch) plan.watch = before;
      throw error;
    });
  }

  /** Players: makes a body of their own, within the room's rules. It starts at its `at`, if it has one. */
  async spawn(body: NewBody, place: Place = body.at ? { at: body.at } : "any"): Promise<Body> {
    const [def, options] = completeBody(body);
    const spawn = { def, place };
    const info = expect(
      "spawned",
      await this.request(options.length > 0 ? { spawnWith: [spawn, options] } : { spawn }),
    );
    return this.#seen(info.state.body);
  }

  /** Asks for one of its own bodies to be moved in the next tick. Gives the move's number, as in `Tick.applied`. */
  move(body: Handle, { by = ZERO, turn = 0, drop = false }: Partial<Move>): number {
    const session = this.#session;
    if (session.closed) throw session.closed;
    const { warps, owner } = this.#seen(body);
    if (owner !== this.member) throw new CaromError("forbidden", `the body ${body} is not this client's`);
    const { longestMove, longestTurn } = this.allowance;
    if (
      ![by.x, by.y, turn].every(Number.isFinite) ||
      Math.hypot(by.x, by.y) > longestMove ||
      Math.abs(turn) > longestTurn
    ) {
      throw new CaromError("out_of_range", `a move is at most ${longestMove} units and ${longestTurn} degrees`);
    }
    // Waiting for the caller to finish puts all the moves of a frame in one datagram.
    queueMicrotask(() => session.flush());
    const motion = { by: { x: by.x, y: by.y }, turn, drop };
    if (session.prediction) return session.prediction.move(body, motion);
    return session.moves.push({ tick: 0, after: session.requests.lastChange, body, warps, motion });
  }

  /**
   * Players: fires a bullet from one of their bodies at the view time, so that it hits what they aimed at as drawn. The
   * server flies it at `velocity`, in units a second, until it hits. The player then removes it.
   */
  async fire(bullet: NewBody, from: Handle, velocity: Vec2): Promise<Body> {
    const [def, options] = completeBody({ response: "stop", ...bullet });
    if (options.length > 0) throw new CaromError("bad_command", "a fired bullet has only the fields of a `BodyDef`");
    const info = expect("spawned", await this.request({ fire: { def, from, velocity, time: this.viewTime() } }));
    return this.#seen(info.state.body);
  }

  /** Sends a game message of at most 1,024 bytes. */
  async send(data: Uint8Array, to: Recipient = "backends"): Promise<void> {
    await this.request({ send: { to, data } });
  }

  /** Sends a game message to the backends, and says whether there was one, or game logic, to hear it. */
  async tellBackends(data: Uint8Array): Promise<boolean> {
    const { closed, requests } = this.#session;
    if (closed) throw closed;
    let isHeard = true;
    await requests.ask({ send: { to: "backends", data } }, (sections) => {
      isHeard = !sections.includes("unheard");
    });
    return isHeard;
  }

  /** The first thing that a ray meets. */
  async ray(from: Vec2, to: Vec2, filter: Partial<Filter> = {}): Promise<CastHit | null> {
    const [found] = await this.probe([{ ray: { from, to, want: "first" } }], filter);
    return expect("hits", found)[0] ?? null;
  }

  /** What a shape overlaps. */
  async overlap(shape: Shape, pose: Pose, filter: Partial<Filter> = {}): Promise<Overlap[]> {
    const [found] = await this.probe([{ overlap: { shape, pose, want: "all" } }], filter);
    return expect("overlaps", found);
  }

  /** Runs searches of any sort together, and gives what each found. A player may search only within its range. */
  async probe(probes: Probe[], filter: Partial<Filter> = {}): Promise<Found[]> {
    return expect("found", await this.request({ query: { probe: [completeFilter(filter), probes] } }));
  }

  /** Backends: adds bodies. */
  async add(bodies: NewBody[]): Promise<Handle[]> {
    const addWith = bodies.map(completeBody);
    // Release 1's server has only the plain command.
    const isPlain = addWith.every(([, options]) => options.length === 0);
    const command = isPlain ? { add: addWith.map(([def]) => def) } : { addWith };
    return expect("added", await this.request({ command }));
  }

  /** Changes the world. A player may only remove, reshape or label the bodies that it spawned. */
  async command(command: Command): Promise<void> {
    await this.request({ command });
  }

  /** Sends commands in one write and one round trip. They run in order, and each succeeds or fails by itself. */
  batch(commands: Command[]): Promise<(Reply | CaromError)[]> {
    return Promise.all(commands.map((command) => this.request({ command }).catch((error: CaromError) => error)));
  }

  /** Backends: changes these options of a body, and leaves the rest. */
  async set(body: Handle, options: BodyOptions): Promise<void> {
    await this.command({ set: [body, optionsBeyond({}, options)] });
  }

  /** Backends: puts at most 256 bytes of the game's own on a body. Whoever sees the body has them as its `data`. */
  async setData(body: Handle, data: Uint8Array): Promise<void> {
    await this.command({ setData: [[body, data]] });
  }

  /** What these bodies stand on and the walls that they hit, as the server has them. */
  async footing(bodies: Handle[]): Promise<Footing[]> {
    return expect("footing", await this.request({ query: { footing: bodies } }));
  }

  /** Backends: adds statics, and gives their ids. */
  async addStatics(statics: StaticDef[]): Promise<number[]> {
    return expect("addedStatics", await this.request({ command: { addStatic: { plain: { tiles: null, statics } } } }));
  }

  /** Backends: removes statics, whether they were added or are of the level or of a chunk. */
  async removeStatics(ids: number[]): Promise<void> {
    await this.command({ removeStatic: ids });
  }

  /** Backends: adds a level as a chunk, such as `{ named: "cave" }` of the server's own. Gives the chunk's id. */
  async addChunk(level: LevelSource, at: Vec2 = ZERO): Promise<number> {
    return expect("addedChunk", await this.request({ command: { addChunk: { level, at } } })).id;
  }

  /** Backends: removes a chunk, with its edits. */
  async removeChunk(id: number): Promise<void> {
    await this.command({ removeChunk: id });
  }

  /** Backends: restores a snapshot that may be of another level or other settings, and gives what it dropped. */
  async migrate(snapshot: Uint8Array): Promise<Migration> {
    return expect("migrated", await this.request({ command: { migrate: snapshot } }));
  }

  /** Backends: hands a body to a member, or with zero to nobody. */
  async give(body: Handle, to: number): Promise<void> {
    await this.request({ give: { body, to } });
  }

  /** Backends: kicks, bans, or closes the room. */
  async control(control: Control): Promise<void> {
    await this.request({ control });
  }

  /** Backends: stops or restarts the room's clock. */
  async pause(paused: boolean): Promise<void> {
    await this.request({ pause: paused });
  }

  /** Backends: steps a paused room, or waits for a running room's next tick. The two large arrays are on request. */
  async step({ stayed = false, moved = false }: { stayed?: boolean; moved?: boolean } = {}): Promise<Report> {
    return expect("report", await this.request({ step: { stayed, moved } }));
  }

  /** Backends and spectators: how the room is running, with the profiles of its latest ticks after `since`. */
  async stats(since = 0): Promise<Stats> {
    return expect("stats", await this.request({ stats: { since } }));
  }

  /** Backends and spectators: the contacts of the bodies in an area, with their present normals and depths. */
  async contacts(area: Area): Promise<Contact[]> {
    return expect("contacts", await this.request({ contacts: area }));
  }

  /** Asks for anything that the protocol has. While the client is reconnecting, a request waits. */
  request(request: Request): Promise<Reply> {
    const { closed, requests } = this.#session;
    return closed ? Promise.reject(closed) : requests.ask(request);
  }

  /**
   * Players and spectators: leaves the room for another of the same server, on the same connection.
   * Its bodies are removed, and `reconnected` follows. If the other room refuses it, it stays where it is.
   */
  moveTo(room: string, token?: string): Promise<void> {
    return this.#session.moveTo(room, token);
  }

  /** Leaves the room for good, which removes the bodies that the client spawned. */
  close(): void {
    this.#session.leave();
  }

  #seen(handle: Handle): Body & { warps: number } {
    const body = this.#session.mirror.bodies.get(handle);
    if (!body) throw new CaromError("stale_handle", `the body ${handle} is gone, or not in sight`);
    return body;
  }
}
