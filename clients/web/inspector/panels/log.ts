/** The latest events: all of them through a filter, and those of the selected body. */

import type { Contact, Handle, Hit, Scene, Tick } from "../../src/index.js";
import { byId, element } from "../dom.js";
import { COLOURS } from "../draw/palette.js";
import { targetName } from "../names.js";

const KINDS = ["enter", "exit", "hit"] as const;
/** Each kind is kept apart, so that a flood of hits does not wash the others away. */
const KEPT_OF_A_KIND = 4000;
const [LISTED, LISTED_FOR_A_BODY] = [60, 5];
/** A hit that comes again within this many ticks is not listed again. */
const PRESSING_TICKS = 15;

interface Entry {
  /** Counts up, in the order in which events happened. */
  order: number;
  tick: number;
  kind: (typeof KINDS)[number];
  event: Contact | Hit;
}

export class EventLog {
  #entries: Record<Entry["kind"], Entry[]> = { enter: [], exit: [], hit: [] };
  #order = 0;
  /** When each body last had a hit from each direction. A body that stands on the floor hits it in every tick. */
  readonly #pressing = new Map<string, number>();
  readonly #shown = new WeakMap<HTMLElement, string>();

  add({ tick, entered, exited, hits }: Tick): void {
    for (const [key, last] of this.#pressing) if (last < tick - PRESSING_TICKS) this.#pressing.delete(key);
    const fresh = hits.filter(({ a, normal }) => {
      const key = `${a} ${normal.x} ${normal.y}`;
      const isNew = !this.#pressing.has(key);
      this.#pressing.set(key, tick);
      return isNew;
    });
    const events = { enter: entered, exit: exited, hit: fresh };
    for (const kind of KINDS) {
      const entries = this.#entries[kind];
      for (const event of events[kind]) entries.push({ order: this.#order++, tick, kind, event });
      if (entries.length > 2 * KEPT_OF_A_KIND) entries.splice(0, entries.length - KEPT_OF_A_KIND);
    }
  }

  clear(): void {
    this.#entries = { enter: [], exit: [], hit: [] };
    this.#pressing.clear();
  }

  show(scene: Scene, selected: Handle | undefined): void {
    const text = ({ event }: Entry): string => `${event.a} → ${targetName(scene, event.b)}`;
    const words = byId("log-filter", "input").value.toLowerCase().split(" ").filter(Boolean);
    const kinds = KINDS.filter((kind) => byId(`log-${kind}`, "input").checked);
    const matches = (entry: Entry): boolean => words.every((word) => text(entry).toLowerCase().includes(word));
    this.#list(byId("events", "ol"), this.#latest(kinds, matches, LISTED), text);

    const involves = ({ event: { a, b } }: Entry): boolean => a === selected || ("body" in b && b.body === selected);
    this.#list(byId("latest", "ol"), selected ? this.#latest(KINDS, involves, LISTED_FOR_A_BODY) : [], text);
  }

  /** The newest matching entries, newest first. */
  #latest(kinds: readonly Entry["kind"][], matches: (entry: Entry) => boolean, most: number): Entry[] {
    const found = kinds.flatMap((kind) => this.#entries[kind].filter(matches).slice(-most));
    return found.sort((a, b) => b.order - a.order).slice(0, most);
  }

  /** Leaves a list that has not changed alone, so that its text can be selected. */
  #list(list: HTMLElement, entries: Entry[], text: (entry: Entry) => string): void {
    const orders = entries.map(({ order }) => order).join();
    if (this.#shown.get(list) === orders) return;
    this.#shown.set(list, orders);
    const items = entries.map((entry) => {
      const kind = element("span", entry.kind);
      kind.style.color = COLOURS[entry.kind];
      return element("li", element("span", String(entry.tick)), kind, element("span", text(entry)));
    });
    list.replaceChildren(...items);
  }
}
