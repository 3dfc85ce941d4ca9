/** What the inspector's two games share. */

import type { Client, Handle } from "../../src/index.js";
import { byId, onKey } from "../dom.js";

/** A game played through a player's own connection. */
export interface Game {
  /** What the keys do. */
  readonly hint: string;
  /** Runs one frame. */
  update(seconds: number): void;
}

/** What a game is played with. */
export interface Table {
  player: Client;
  /** The inspector's own client, which has the level and may search all of it. */
  watcher: Client;
  keys: Keys;
  /** Has the view follow the body that the player steers. */
  follow(body: Handle): void;
}

export type StartGame = (table: Table) => Promise<Game>;

const BINDINGS = new Map<string, Key>([
  ["ArrowLeft", "left"],
  ["KeyA", "left"],
  ["ArrowRight", "right"],
  ["KeyD", "right"],
  ["ArrowUp", "up"],
  ["KeyW", "up"],
  ["Space", "up"],
  ["ArrowDown", "down"],
  ["KeyS", "down"],
  ["KeyG", "gravity"],
]);

type Key = "left" | "right" | "up" | "down" | "gravity";

/** The keyboard and the buttons that stand in for it on a touch screen, until `signal` is aborted. */
export class Keys {
  readonly #held = new Set<Key>();
  readonly #pressed = new Set<Key>();

  /** Called when every key has been let go at once. A hidden tab has no next frame in which to notice. */
  onRelease = (): void => {};

  constructor(signal: AbortSignal) {
    onKey((code, down) => this.#set(code, down), signal);
    for (const button of byId("pad", "div").querySelectorAll("button")) {
      button.addEventListener("pointerdown", () => this.#set(button.value, true), { signal });
      for (const type of ["pointerup", "pointerleave", "pointercancel"]) {
        button.addEventListener(type, () => this.#set(button.value, false), { signal });
      }
    }
    // A key that is let go in another window sends this one nothing.
    addEventListener("blur", () => this.#release(), { signal });
    document.addEventListener("visibilitychange", () => this.#release(), { signal });
  }

  /** Says whether the game has a use for the key with this code. */
  #set(code: string, down: boolean): boolean {
    const key = BINDINGS.get(code);
    if (key && down && !this.#held.has(key)) this.#pressed.add(key);
    if (key) this.#held[down ? "add" : "delete"](key);
    return key !== undefined;
  }

  #release(): void {
    this.#held.clear();
    this.#pressed.clear();
    this.onRelease();
  }

  /** Whether it is down, or was tapped between two frames. */
  isHeld(key: Key): boolean {
    return this.#held.has(key) || this.#pressed.has(key);
  }

  wasPressed(key: Key): boolean {
    return this.#pressed.has(key);
  }

  endFrame(): void {
    this.#pressed.clear();
  }
}
