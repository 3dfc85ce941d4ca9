/** A client's place in a room, which lasts across connections. */

import { Clock } from "./clock.js";
import { completeStats } from "./corrections.js";
import { Dialler, type Directions, within } from "./dial.js";
import { asCaromError, CaromError, type ErrorCode } from "./error.js";
import { Backlog, type ClientEvent } from "./events.js";
import type { Link, Transport } from "./link.js";
import { Moves } from "./moves.js";
import { completeDefinitions } from "./options.js";
import { encode } from "./postcard.js";
import type { Prediction } from "./prediction.js";
import { Requests } from "./requests.js";
import { Backoff, PASSING } from "./retry.js";
import { Mirror } from "./scene.js";
import { read } from "./version.js";
import {
  type Batch,
  ClientMessage,
  type Hello,
  OLDEST_VERSION,
  type Section,
  ServerDatagram,
  ServerMessage,
  VERSION,
  type Watch,
  type Welcome,
} from "./wire.js";

/** The ends after which another server or token may work. */
const CURABLE: ErrorCode[] = ["draining", "unauthorized"];
/** How often to look for something to repeat. A hidden tab's timers slow down, so whatever arrives prompts a look too. */
const TIMER_MS = 20;

/** What a session is started with. */
export interface Plan {
  dialler: Dialler;
  rejoin: ((error: CaromError) => Directions | Promise<Directions>) | undefined;
  identity: Pick<Hello, "room" | "role" | "name">;
  watch: Watch;
  wantsLevel: boolean;
  delayMs: number;
  reconnectMs: number;
}

/** What a welcome starts. */
interface Place {
  welcome: Welcome;
  clock: Clock;
  transport: Transport;
}

/** A move to another room, until the client is ready there or has been refused. */
interface Relocation {
  room: string;
  token: string | undefined;
  resolve(): void;
  reject(error: CaromError): void;
}

export function helloOf(identity: Plan["identity"], given: string | undefined, resume: Hello["resume"]): Uint8Array {
  const token = given ?? null;
  const hello = { version: VERSION, oldestVersion: OLDEST_VERSION, simulation: 0, ...identity, token, resume };
  return encode(ClientMessage, { hello });
}

export class Session {
  readonly mirror: Mirror;
  readonly backlog = new Backlog();
  readonly requests = new Requests();
  readonly moves = new Moves();
  /** Each hears of every event, once it is in the backlog. */
  readonly listeners = new Set<(event: ClientEvent) => void>();
  /** Why the session ended, if it has. */
  closed: CaromError | undefined;
  #place: Place | undefined;
  #link: Link | undefined;
  #phase: "greeting" | "loading" | "ready" = "greeting";
  #relocation: Relocation | undefined;
  #mayResume = false;
  /** The hash of the level in the mirror. */
  #levelHash = "";
  #onReady = (): void => {};

  constructor(
    readonly plan: Plan,
    readonly prediction?: Prediction,
  ) {
    this.mirror = new Mirror(prediction);
  }

  get place(): Place {
    if (!this.#place) throw new CaromError("malformed", "the server sent no welcome first");
    return this.#place;
  }

  /** Joins, and from then on reconnects until it is closed. It rejects if the first attempt fails. */
  start(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#onReady = resolve;
      this.#stayConnected().then((error) => {
        this.#close(error);
        reject(this.closed);
      }, reject);
    });
  }

  leave(): void {
    if (this.closed) return;
    this.flush();
    this.#link?.leave();
    this.#close(new CaromError("left", "the client left"));
  }

  /** Asks for another room of the same server. Nothing else is sent until the server has answered. */
  moveTo(room: string, token: string | undefined): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.closed) throw this.closed;
      if (this.#phase !== "ready" || this.#relocation || !this.#link) {
        throw new CaromError("busy", "only a client that is in a room can move to another");
      }
      if (this.place.welcome.version === 1) {
        throw new CaromError("version", "the server speaks protocol version 1, in which a client cannot move");
      }
      this.#link.sendMessage(helloOf({ ...this.plan.identity, room }, token, null));
      this.requests.hold();
      this.#relocation = { room, token, resolve, reject };
    });
  }

  /** Sends the moves and the acknowledgement that are due. */
  flush(): void {
    const link = this.#link;
    if (this.#phase !== "ready" || this.#relocation || this.closed || !link) return;
    if (this.prediction) {
      this.prediction.flush();
      return;
    }
    for (;;) {
      const datagram = this.moves.datagram(performance.now(), link.datagramSpace());
      if (!datagram) return;
      link.sendDatagram(datagram);
    }
  }

  #close(error: CaromError): void {
    if (this.closed) return;
    this.closed = error;
    this.#abandonMove(error);
    this.requests.close(error);
    this.#tell({ type: "closed", error });
  }

  /** Gives the error after which it stopped trying. */
  async #stayConnected(): Promise<CaromError> {
    let [giveUpAt, backoff] = [0, new Backoff()];
    for (;;) {
      const error = await this.#converse().catch((thrown) => asCaromError(thrown, "malformed"));
      const wasIn = this.#phase === "ready" || this.#relocation !== undefined;
      this.#abandonMove(error);
      this.#phase = "greeting";
      this.requests.disconnect(error);
      if (wasIn) [giveUpAt, backoff] = [performance.now() + this.plan.reconnectMs, new Backoff()];
      const isCurable = this.plan.rejoin !== undefined && CURABLE.includes(error.code);
      // A private room ends with its connection.
      const isHopeless = !(isCurable || PASSING.includes(error.code)) || this.plan.identity.room === null;
      if (this.closed || isHopeless || performance.now() >= giveUpAt) return error;

      if (wasIn) this.#tell({ type: "reconnecting", error });
      this.#onReady = () => this.#tell({ type: "reconnected", resumed: this.place.welcome.resumed });
      this.#mayResume &&= error.code !== "expired" && error.code !== "draining";
      await backoff.wait();
      if (this.closed) return error;
      // A connection that was merely lost is first tried again as it was.
      if (isCurable || !wasIn) await this.#askTheWay(error, giveUpAt);
    }
  }

  /** If the game cannot say now, the old directions stand, and it is asked again after they fail. */
  async #askTheWay(error: CaromError, giveUpAt: number): Promise<void> {
    const { rejoin, dialler } = this.plan;
    const asked = (async () => rejoin?.(error))();
    const directions = await within(giveUpAt - performance.now(), asked).catch(() => undefined);
    if (directions) this.plan.dialler = new Dialler(directions, dialler.only);
  }

  #tell(event: ClientEvent): void {
    this.backlog.push(event);
    for (const listener of this.listeners) listener(event);
  }

  /** Runs one connection, and rejects with the reason that it ended. */
  async #converse(): Promise<never> {
    const opened = await this.plan.dialler.open();
    const link = this.prediction?.carry(opened) ?? opened;
    const timer = setInterval(() => this.flush(), TIMER_MS);
    try {
      if (this.closed) throw this.closed;
      this.#link = link;
      const resume = this.#mayResume ? this.place.welcome.resume : null;
      link.sendMessage(helloOf(this.plan.identity, this.plan.dialler.directions.token, resume));
      const ifCurrent = (handle: (bytes: Uint8Array) => void) => (bytes: Uint8Array) => {
        if (this.#link === link && !this.closed) handle(bytes);
      };
      return await link.listen(
        ifCurrent((bytes) => this.#handleMessage(bytes, link)),
        ifCurrent((bytes) => this.#handleDatagram(bytes)),
      );
    } finally {
      clearInterval(timer);
      this.#link = undefined;
      link.close();
    }
  }

  #handleMessage(bytes: Uint8Array, link: Link): void {
    const received = read(ServerMessage, bytes);
    if (!received) return;
    const { message, sections } = received;
    completeDefinitions(message, sections);
    completeStats(message, sections);
    if ("goodbye" in message) this.#handleGoodbye(new CaromError(message.goodbye.code, message.goodbye.message));
    else if ("notMoved" in message) {
      this.#abandonMove(new CaromError(message.notMoved.code, message.notMoved.message));
      this.#sendRequests(link);
    } else if ("welcome" in message) this.#handleWelcome(message.welcome, link);
    else if ("batch" in message) this.#handleBatch(message.batch, sections);
    else if ("chunkDescription" in message) this.mirror.chunkStore.keep(...message.chunkDescription);
    else if ("chunks" in message) this.mirror.applyChunks(message.chunks);
    else if ("description" in message) {
      this.mirror.setLevel(message.description);
      this.#levelHash = this.place.welcome.level.join();
    } else if ("reply" in message) {
      const { number, result } = message.reply;
      // Here, and not where the answer is awaited, so that it keeps its place among the batches.
      if ("ok" in result && typeof result.ok === "object" && "spawned" in result.ok) {
        this.mirror.addSpawned(result.ok.spawned);
      }
      this.requests.answer(number, result, sections);
    } else if ("message" in message) this.#tell({ type: "message", ...message.message });
    else if ("member" in message) this.#tell({ type: "member", ...message.member });
    else if ("draining" in message) this.#tell({ type: "draining", ...message.draining });
  }

  /** A goodbye ends the connection, unless it is that of a room which the client asked to move from. */
  #handleGoodbye(goodbye: CaromError): void {
    const relocation = this.#relocation;
    if (!relocation || goodbye.code !== "left") throw goodbye;
    const { plan } = this;
    plan.identity = { ...plan.identity, room: relocation.room };
    plan.dialler.directions = { ...plan.dialler.directions, token: relocation.token };
    this.requests.disconnect(goodbye);
    this.#phase = "greeting";
    this.#mayResume = false;
    this.#onReady = () => {
      this.#relocation = undefined;
      this.#tell({ type: "reconnected", resumed: false });
      relocation.resolve();
    };
  }

  #abandonMove(error: CaromError): void {
    this.#relocation?.reject(error);
    this.#relocation = undefined;
  }

  #sendRequests(link: Link): void {
    const { version, allowance } = this.place.welcome;
    this.requests.connect({ send: link.sendMessage, version, messageBytes: allowance.messageBytes });
  }

  /** A welcome opens each connection, and comes again when the room's level is replaced. */
  #handleWelcome(welcome: Welcome, link: Link): void {
    if (welcome.version < OLDEST_VERSION || welcome.version > VERSION) {
      throw new CaromError("version", `the server chose protocol ${welcome.version}, and the client has ${VERSION}`);
    }
    this.#place = { welcome, clock: new Clock(welcome.settings.rate, this.plan.delayMs), transport: link.transport };
    this.#mayResume = true;
    if (this.#phase === "greeting") {
      this.#phase = "loading";
      this.moves.restart(welcome.applied, welcome.resumed);
      this.mirror.restart();
      this.#sendRequests(link);
    }
    // A prediction fetches the level and watches by itself.
    if (this.prediction) return;
    const refused = (error: CaromError): void => {
      // Leaving fails these requests too, and the link must then stay open for the goodbye.
      if (this.#link !== link || this.closed) return;
      this.#close(error);
      link.close();
    };
    if (this.plan.wantsLevel && this.#levelHash !== welcome.level.join()) this.requests.ask("describe").catch(refused);
    this.requests.ask({ watch: this.plan.watch }).catch(refused);
  }

  #handleBatch(batch: Batch, sections: Section[]): void {
    const { clock } = this.place;
    clock.paused = batch.paused;
    if (batch.resync) clock.reset(batch.tick, performance.now());
    else clock.observe(batch.tick, performance.now());
    const refused = this.moves.answer(batch);
    if (this.#phase === "loading" && batch.resync) {
      this.#phase = "ready";
      this.#onReady();
    }
    this.#tell(this.mirror.applyBatch({ ...batch, refused }, sections));
    this.moves.ack = batch.number;
    this.flush();
  }

  #handleDatagram(bytes: Uint8Array): void {
    if (this.#phase !== "ready") return;
    const received = read(ServerDatagram, bytes);
    if (!received) return;
    const { update } = received.message;
    this.place.clock.observe(update.tick, performance.now());
    this.moves.confirm(update.received, update.applied);
    this.mirror.applyUpdate(update, received.sections);
  }
}
