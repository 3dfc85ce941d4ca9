/** Joins the room a second time, as a player, so that the game has no more rights than any other. */

import type { Client, Handle } from "../../src/index.js";
import { byId, setText } from "../dom.js";
import { sentence } from "../format.js";
import type { Inspector } from "../inspector.js";
import { join } from "../server.js";
import { startCharacter } from "./character.js";
import { type Game, Keys } from "./game.js";
import { isPinballTable, startPinball } from "./pinball.js";

/** A slow frame slows the game, rather than asking for a move that the speed budget would refuse. */
const LONGEST_FRAME_SECONDS = 0.05;
/** The zoom at which a character can be made out. */
const LEAST_ZOOM = 0.6;

export class PlayButton {
  /** Whether to play in whichever room is shown. */
  isWanted = false;
  readonly #button = byId("play", "button");
  #room: { name: string; watcher: Client } | undefined;
  #playing: AbortController | undefined;

  constructor(readonly inspector: Inspector) {
    this.#button.addEventListener("click", () => {
      this.isWanted = !this.#playing;
      this.#restart();
    });
  }

  /** `watcher` is the inspector's own client, whose token says whether a player would be let in. */
  attach(name: string, watcher: Client): void {
    if (watcher.role === "backend") this.#room = { name, watcher };
    this.#restart();
  }

  detach(): void {
    this.#room = undefined;
    this.#restart();
  }

  #restart(): void {
    this.#stop(undefined);
    if (!this.#room || !this.isWanted) return;
    const playing = new AbortController();
    this.#playing = playing;
    this.#showButton();
    this.#play(this.#room.name, this.#room.watcher, playing.signal).catch((error: unknown) => {
      if (!playing.signal.aborted) this.#stop(`Cannot play. ${sentence(error)}`);
    });
  }

  #stop(reason: string | undefined): void {
    this.#playing?.abort();
    [this.#playing, this.inspector.hint] = [undefined, reason];
    this.inspector.player = undefined;
    byId("score", "p").hidden = true;
    this.#showButton();
  }

  #showButton(): void {
    this.#button.hidden = !this.#room;
    byId("pad", "div").hidden = !this.#playing;
    this.#button.classList.toggle("primary", !this.#playing);
    setText(this.#button, this.#playing ? "Stop playing" : "Play");
  }

  async #play(room: string, watcher: Client, signal: AbortSignal): Promise<void> {
    const watch = { bodies: false, hits: false };
    const player = await join({ room, role: "player", level: false, watch });
    if (signal.aborted) return player.close();
    signal.addEventListener("abort", () => player.close());
    const keys = new Keys(signal);
    this.inspector.player = player.member;
    const follow = (body: Handle) => signal.aborted || this.inspector.stage.closeIn(body, LEAST_ZOOM);
    const start = isPinballTable(watcher.scene.level) ? startPinball : startCharacter;
    const game = await start({ player, watcher, keys, follow });
    await this.#run(game, keys, signal);
  }

  async #run(game: Game, keys: Keys, signal: AbortSignal): Promise<void> {
    let last: number | undefined;
    for (;;) {
      const now = await new Promise(requestAnimationFrame);
      if (signal.aborted) return;
      game.update(Math.min((now - (last ?? now)) / 1000, LONGEST_FRAME_SECONDS));
      last = now;
      keys.endFrame();
      this.inspector.hint = game.hint;
    }
  }
}
