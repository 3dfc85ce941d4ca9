/** The latest events: all of them through a filter, and those of the selected body. */

import type { Contact, Handle, Hit, Scene } from "../../src/index.js";
import { byId, element } from "../dom.js";
import { COLOURS } from "../draw/palette.js";
import { parseHandle, targetName } from "../names.js";
import type { Happened } from "../source.js";

const KINDS = ["enter", "exit", "hit"] as const;
/** Each kind is kept apart, so that a flood of hits does not wash the others away. */
const KEPT_OF_A_KIND = 4000;
const [LISTED, LISTED_FOR_A_BODY] = [60, 5];

interface Entry {
  /** Counts up, in the order in which events happened. */
  order: number;
  tick: number;
  kind: (typeof KINDS)[number] | "note";
  /** A note is its text. */
  event: Contact | Hit | string;
}

function noEntries(): Record<Entry["kind"], Entry[]> {
  return { enter: [], exit: [], hit: [], note: [] };
}

function involves({ event }: Entry, body: Handle | undefined): boolean {
  return typeof event !== "string" && (event.a === body || ("body" in event.b && event.b.body === body));
}

export class EventLog {
  #entries = noEntries();
  #order = 0;
  readonly #shown = new WeakMap<HTMLElement, string>();

  add({ tick, entered, exited, hits, note }: Happened): void {
    const events = { enter: entered, exit: exited, hit: hits, note: note ? [note] : [] };
    for (const kind of ["note", ...KINDS] as const) {
      const entries = this.#entries[kind];
      for (const event of events[kind]) entries.push({ order: this.#order++, tick, kind, event });
      entries.splice(0, entries.length - KEPT_OF_A_KIND);
    }
  }

  clear(): void {
    this.#entries = noEntries();
  }

  show(scene: Scene, selected: Handle | undefined): void {
    const text = ({ event }: Entry): string =>
      typeof event === "string" ? event : `${event.a} → ${targetName(scene, event.b)}`;
    const words = byId("log-filter", "input").value.toLowerCase().split(" ").filter(Boolean);
    const tests = words.map((word) => {
      const body = parseHandle(word);
      return (entry: Entry) => (body ? involves(entry, body) : text(entry).toLowerCase().includes(word));
    });
    const isSelected = (entry: Entry): boolean => involves(entry, selected);
    const only = byId("log-only", "input");
    only.disabled = !selected;
    if (only.checked && selected) tests.push(isSelected);

    // A gap in the log is a gap whatever the filter.
    const kinds = ["note" as const, ...KINDS.filter((kind) => byId(`log-${kind}`, "input").checked)];
    const matches = (entry: Entry): boolean => entry.kind === "note" || tests.every((test) => test(entry));
    this.#list(byId("events", "ol"), this.#latest(kinds, matches, LISTED), text);
    this.#list(byId("latest", "ol"), selected ? this.#latest(KINDS, isSelected, LISTED_FOR_A_BODY) : [], text);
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
