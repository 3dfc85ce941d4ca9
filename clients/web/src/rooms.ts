/** One process as the backend of many rooms. */

import { Client } from "./client.js";
import { type Options, sessionOf } from "./connect.js";
import { Dialler } from "./dial.js";
import { asCaromError, type CaromError } from "./error.js";
import type { ClientEvent } from "./events.js";
import type { Link } from "./link.js";
import { followLobby } from "./lobby.js";
import { Backoff, PASSING } from "./retry.js";
import type { Session } from "./session.js";

/** Which server's rooms to serve. The token must be a backend's for the room `*`. */
export interface RoomsOptions extends Omit<Options, "room" | "role" | "token" | "rejoin"> {
  /** The token, or what gives one for each connection, since a process may outlive any one token. */
  token?: string | (() => string | Promise<string>) | undefined;
  /** Says whether a room is this process's to serve. All are, by default. */
  accepts?: ((room: string) => boolean) | undefined;
  /** How long to stay in a room that has only backends, which keeps it open. 10 by default. */
  idleSeconds?: number | undefined;
  /** Hears that a room could not be joined, or that its handler threw. By default that is logged. */
  onError?: ((error: unknown, room: string) => void) | undefined;
}

/** Runs one room's rules. The room is left when it returns. */
export type RoomHandler = (client: Client, room: string) => Promise<void>;

/** A running backend of many rooms. */
export interface Rooms {
  /** Resolves once no more rooms will come: with the cause, such as a drain, or after `close` with nothing. */
  readonly ended: Promise<CaromError | undefined>;
  /** Leaves every room. */
  close(): void;
}

/** Joins each room that is open, and each that a player or spectator enters later, and calls `handler` for it. */
export function serveRooms(options: RoomsOptions, handler: RoomHandler): Promise<Rooms> {
  return new Promise((resolve, reject) => {
    const rooms: Rooms = new Host(options, handler, () => resolve(rooms));
    rooms.ended.then(reject);
  });
}

class Host implements Rooms {
  readonly ended: Promise<CaromError | undefined>;
  readonly #stays = new Map<string, Stay>();
  #link: Link | undefined;
  #isClosed = false;

  constructor(
    readonly options: RoomsOptions,
    readonly handler: RoomHandler,
    onReady: () => void,
  ) {
    this.ended = this.#follow(onReady);
  }

  close(): void {
    this.#isClosed = true;
    this.#link?.close();
    for (const stay of this.#stays.values()) stay.leave();
  }

  async #directions(): Promise<Options> {
    const { token } = this.options;
    return { ...this.options, token: typeof token === "function" ? await token() : token };
  }

  /** Once it has been in, it outlasts any outage, since nobody is there to start it again. */
  async #follow(onReady: () => void): Promise<CaromError | undefined> {
    let backoff: Backoff | undefined;
    const onRooms = (rooms: string[]): void => {
      backoff = new Backoff();
      onReady();
      for (const room of rooms) this.#want(room);
    };
    while (!this.#isClosed) {
      const error = await this.#converse(onRooms).catch((thrown) => asCaromError(thrown, "disconnected"));
      if (this.#isClosed) break;
      if (!backoff || (error && !PASSING.includes(error.code))) return error;
      await backoff.wait();
    }
    return undefined;
  }

  async #converse(onRooms: (rooms: string[]) => void): Promise<undefined> {
    const dialler = new Dialler(await this.#directions(), "websocket");
    this.#link = await dialler.openLobby();
    if (!this.#isClosed) return followLobby(this.#link, dialler, onRooms);
    this.#link.close();
    return undefined;
  }

  #want(room: string): void {
    if (this.#isClosed || this.options.accepts?.(room) === false) return;
    const stay = this.#stays.get(room);
    if (stay) stay.expectGuest();
    else this.#serve(room);
  }

  async #serve(room: string): Promise<void> {
    const { idleSeconds = 10, onError = (error) => console.error(`room ${room}:`, error) } = this.options;
    const stay = new Stay(1000 * idleSeconds);
    this.#stays.set(room, stay);
    try {
      const session = await sessionOf({ ...(await this.#directions()), room, role: "backend" });
      stay.begin(session);
      await session.start();
      await this.handler(new Client(session), room);
    } catch (error) {
      // Requests that were under way fail when the room is left, which is no fault.
      if (asCaromError(error, "bad_command").code !== "left") onError(error, room);
    }
    stay.leave();
    this.#stays.delete(room);
    // Somebody may have come while this stay was ending.
    if (stay.isWantedAgain) this.#want(room);
  }
}

/** The time that the backend spends in one room. */
class Stay {
  /** Whether the lobby has told of a guest since this stay last heard from the room. */
  isWantedAgain = false;
  readonly #guests = new Set<number>();
  #session: Session | undefined;
  #hasLeft = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(readonly idleMs: number) {}

  begin(session: Session): void {
    this.#session = session;
    session.listeners.add((event) => this.#note(event));
    if (this.#hasLeft) session.leave();
  }

  expectGuest(): void {
    this.isWantedAgain = true;
    // The room's own news of the guest may be behind the lobby's.
    this.#stopTimer();
  }

  leave(): void {
    this.#hasLeft = true;
    this.#stopTimer();
    this.#session?.leave();
  }

  #stopTimer(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #note(event: ClientEvent): void {
    // Each connection starts by listing the members.
    if (event.type === "reconnecting") this.#guests.clear();
    if (event.type === "member" && event.role !== "backend") {
      if (event.presence === "gone") this.#guests.delete(event.member);
      else this.#guests.add(event.member);
    }
    if (this.#guests.size > 0 || event.type === "reconnecting" || event.type === "closed") {
      this.#stopTimer();
    } else {
      this.#timer ??= setTimeout(() => this.leave(), this.idleMs);
    }
    if (event.type === "tick") this.isWantedAgain = false;
  }
}
