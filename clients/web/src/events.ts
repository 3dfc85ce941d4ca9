/** What a game is told, and the queue in which that waits for it. */

import type { CaromError } from "./error.js";
import { pairOf } from "./forms.js";
import type { Contact, GameMessage, Handle, Hit, MemberNews, Refusal } from "./wire.js";

/** One tick's results. Read `entered` before `exited`: something crossed within the tick is in both. */
export interface Tick {
  type: "tick";
  /** The tick that ended. */
  tick: number;
  /** Whether it sums up ticks that were missed. Enters and exits still pair up, but hits and brief contacts are lost. */
  resync: boolean;
  /** The number of the client's last move that is done with. */
  applied: number;
  /** The client's moves that were dropped. */
  refused: Refusal[];
  /** Bodies that came into sight. */
  appeared: Handle[];
  /** Contacts that began, or came into sight. */
  entered: Contact[];
  /** Contacts that went on, each as it was when it began. */
  stayed: Contact[];
  /** Contacts that ended, or went out of sight. */
  exited: Contact[];
  /** Surfaces that blocked a move. */
  hits: Hit[];
  /** Bodies that were removed, or went out of sight. */
  gone: Handle[];
}

/** Something that happened. Later versions may add types. */
export type ClientEvent =
  | Tick
  | ({ type: "message" } & GameMessage)
  | ({ type: "member" } & MemberNews)
  | { type: "draining"; withinMs: number }
  | { type: "reconnecting"; error: CaromError }
  | { type: "reconnected"; resumed: boolean }
  | { type: "dropped"; count: number }
  | { type: "closed"; error: CaromError };

/** Two seconds at the default rate. */
export const MAX_QUEUED_TICKS = 120;
export const MAX_QUEUED_OTHERS = 4096;

/** Events that wait to be polled. It stays small however long a hidden tab leaves it alone. */
export class Backlog {
  #events: ClientEvent[] = [];
  #ticks = 0;
  #dropped = 0;

  push(event: ClientEvent): void {
    this.#events.push(event);
    if (event.type === "tick" && ++this.#ticks > MAX_QUEUED_TICKS) {
      const summary = sumUp(this.#events.filter(isTick), event);
      this.#events = [...this.#events.filter((queued) => !isTick(queued)), summary];
      this.#ticks = 1;
    } else if (this.#events.length - this.#ticks > MAX_QUEUED_OTHERS) {
      const oldest = this.#events.findIndex((queued) => !isTick(queued));
      this.#dropped += this.#events.splice(oldest, 1).length;
    }
  }

  take(): ClientEvent[] {
    const events = this.#events;
    if (this.#dropped > 0) events.unshift({ type: "dropped", count: this.#dropped });
    this.#events = [];
    this.#ticks = this.#dropped = 0;
    return events;
  }
}

function isTick(event: ClientEvent): event is Tick {
  return event.type === "tick";
}

/** One tick that leads from before `ticks` to after them. */
function sumUp(ticks: Tick[], last: Tick): Tick {
  const [contacts, bodies] = [new NetChange<Contact>(pairOf), new NetChange<Handle>(String)];
  for (const tick of ticks) {
    contacts.add(tick.entered, tick.exited);
    bodies.add(tick.appeared, tick.gone);
  }
  const ended = new Set(last.exited.map(pairOf));
  const open = [...last.stayed, ...last.entered.filter((contact) => !ended.has(pairOf(contact)))];
  return {
    ...last,
    resync: true,
    appeared: [...bodies.began.values()],
    entered: [...contacts.began.values()],
    stayed: open.filter((contact) => !contacts.began.has(pairOf(contact))),
    exited: [...contacts.ended.values()],
    gone: [...bodies.ended.values()],
  };
}

/** What began and ended over many ticks, where a beginning and an end of one thing cancel. */
class NetChange<T> {
  readonly began = new Map<string, T>();
  readonly ended = new Map<string, T>();

  constructor(readonly keyOf: (item: T) => string) {}

  add(began: T[], ended: T[]): void {
    for (const item of began) if (!this.ended.delete(this.keyOf(item))) this.began.set(this.keyOf(item), item);
    for (const item of ended) if (!this.began.delete(this.keyOf(item))) this.ended.set(this.keyOf(item), item);
  }
}
