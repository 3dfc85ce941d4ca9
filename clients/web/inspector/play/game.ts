/** What the inspector's two games share. */

import type { Client, Handle } from "../../src/index.js";
import { onKey } from "../dom.js";

/** A game played through a player's own connection. */
export interface Game {
  /** What the keys do. */
  readonly hint: string;
  /** The body that the player steers, if there is one. */
  readonly body?: Handle;
  /** Runs one frame. */
  update(seconds: number): void;
}

export type StartGame = (player: Client, keys: Keys) => Promise<Game>;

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

/** The keyboard, until `signal` is aborted. */
export class Keys {
  readonly #held = new Set<Key>();
  readonly #pressed = new Set<Key>();

  constructor(signal: AbortSignal) {
    onKey((code, down) => {
      const key = BINDINGS.get(code);
      if (key && down && !this.#held.has(key)) this.#pressed.add(key);
      if (key) this.#held[down ? "add" : "delete"](key);
      return key !== undefined;
    }, signal);
    // A key that is let go in another window sends this one nothing.
    addEventListener("blur", () => this.#held.clear(), { signal });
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
