/** The buttons that pause, step and fit, and their keys. */

import { byId, onKey, setText } from "./dom.js";
import type { Source } from "./source.js";

const NEEDS_A_BACKEND = "Pause, Step and Play need a backend's token";

export class Controls {
  source: Source | undefined;
  readonly #pause = byId("pause", "button");
  readonly #step = byId("step", "button");

  constructor(fit: () => void) {
    const buttons = { KeyP: this.#pause, Period: this.#step, KeyF: byId("fit", "button") };
    buttons.KeyP.addEventListener("click", () => {
      this.source?.pause(!this.source.paused).catch(console.warn);
      // The next key may come before the next frame.
      this.show();
    });
    buttons.Period.addEventListener("click", () => this.source?.step().catch(console.warn));
    buttons.KeyF.addEventListener("click", fit);
    const shortcuts = new Map(Object.entries(buttons));
    onKey((code, down) => {
      if (down) shortcuts.get(code)?.click();
      return shortcuts.has(code);
    });
  }

  /** Why the room cannot be controlled, if it cannot. */
  get obstacle(): string | undefined {
    return this.source?.mayControl === false ? NEEDS_A_BACKEND : undefined;
  }

  show(): void {
    if (!this.source) return;
    const { paused, mayControl } = this.source;
    setText(this.#pause, paused ? "Resume" : "Pause");
    this.#pause.disabled = !mayControl;
    this.#step.disabled = !mayControl || !paused;
    this.#pause.title = this.obstacle ?? "P";
    this.#step.title = this.obstacle ?? (paused ? "." : "Pause first");
  }
}
