/** Tells what happened in a live room from what only came into sight, which the protocol also sends as events. */

import type { Contact, Description, Handle, Hit, Scene, Tick } from "../src/index.js";
import type { News } from "./source.js";

/** A hit that comes again within this many ticks is not listed again. `viewer/history.rs` does the same for recordings. */
const PRESSING_TICKS = 15;

export class Witness {
  /** Whether only what is in view is watched, so that bodies come and go with the camera. */
  followsCamera = false;
  /** The ticks up to this one list standing contacts as enters, or end them, because the watch changed. */
  unsettledUntil = -1;
  #tick: number | undefined;
  #level: Description | undefined;
  /** Whether the open contacts are unknown, as after a restore, so that the next tick has them as enters. */
  #isBlind = false;
  /** When each body last had a hit from each surface. A body that stands on the floor hits it in every tick. */
  readonly #pressing = new Map<string, number>();

  constructor(readonly scene: Scene) {
    this.#level = scene.level;
  }

  take(tick: Tick, news: News): void {
    const last = this.#tick ?? tick.tick;
    this.#tick = tick.tick;
    news.struck.push(tick);
    if (tick.resync) this.#takeResync(tick, last, news);
    else if (tick.tick > this.unsettledUntil) this.#takeEvents(tick, tick.tick > last, news);
  }

  /** A resync says how things stand, and not when they came to be so. */
  #takeResync({ tick, entered, stayed, exited }: Tick, last: number, news: News): void {
    const note = (text: string) => news.happened.push({ tick, entered: [], exited: [], hits: [], note: text });
    // The log knows statics and kinds by number, and a new level numbers them anew.
    const isNewLevel = this.#level !== undefined && this.#level !== this.scene.level;
    this.#level = this.scene.level;
    if (tick < last || isNewLevel) {
      Object.assign(news, { startsOver: true, happened: [] });
      this.#pressing.clear();
      this.unsettledUntil = Math.min(this.unsettledUntil, tick + 1);
      note(isNewLevel ? "the level has changed" : `restored, from tick ${last}`);
    } else if (tick > last) {
      note(`no events seen since tick ${last}`);
    }
    const hasChanged = tick !== last || (exited.length > 0 && !this.followsCamera);
    this.#isBlind = entered.length + stayed.length === 0 && (hasChanged || this.#isBlind);
  }

  #takeEvents(tick: Tick, isStep: boolean, news: News): void {
    const without = (contacts: Contact[], bodies: Handle[]): Contact[] => {
      const crossed = new Set(this.followsCamera ? bodies : []);
      return contacts.filter(({ a, b }) => !crossed.has(a) && !("body" in b && crossed.has(b.body)));
    };
    const isDoubtful = this.#isBlind && tick.entered.length > 0;
    if (isStep) this.#isBlind = false;
    news.happened.push({
      tick: tick.tick,
      entered: isDoubtful ? [] : without(tick.entered, tick.appeared),
      exited: without(tick.exited, tick.gone),
      hits: this.#freshHits(tick),
      ...(isDoubtful && { note: "enters not known for this tick" }),
    });
  }

  #freshHits({ tick, hits }: Tick): Hit[] {
    for (const [key, last] of this.#pressing) if (last < tick - PRESSING_TICKS) this.#pressing.delete(key);
    return hits.filter((hit) => {
      const isRepeat = [0, -1, 1].some((along) => this.#pressing.has(pressOf(hit, along)));
      this.#pressing.set(pressOf(hit, 0), tick);
      return !isRepeat;
    });
  }
}

/** Names a body with the surface that it hit, or with the cell so far `along` the same wall. */
function pressOf({ a, b, normal: { x, y } }: Hit, along: number): string {
  const side = `${a} ${x} ${y}`;
  if ("body" in b) return `${side} ${b.body}`;
  if ("static" in b) return `${side} #${b.static}`;
  const { column, row } = b.cell;
  return `${side} ${b.tile} ${Math.abs(x) > Math.abs(y) ? [column, row + along] : [column + along, row]}`;
}
