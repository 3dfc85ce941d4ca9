/** A character that runs and jumps. The page says how far it wants to move, and the server says where it ends. */

import type { Client, Handle } from "../../src/index.js";
import type { Game, Keys, StartGame } from "./game.js";

/** In units and seconds. A jump clears four tiles of 16. */
const [RUN, JUMP, GRAVITY, FASTEST_FALL] = [170, 440, 1400, 600];
/** A jump still counts if its key came this long before landing. */
const JUMP_PATIENCE = 0.12;

export const startCharacter: StartGame = async (player, keys) => {
  const body = await player.spawn({ shape: { box: { x: 12, y: 20 } }, response: "walk", snap: 4, stepUp: 4 });
  return new Character(player, keys, body.handle);
};

class Character implements Game {
  #hasGravity = true;
  #fall = 0;
  #jumpWantedFor = 0;
  /** The number of the move that began the last jump. Until it is applied, the server's flags are from before it. */
  #jumpMove = 0;
  #applied = 0;

  constructor(
    readonly player: Client,
    readonly keys: Keys,
    readonly body: Handle,
  ) {}

  get hint(): string {
    return this.#hasGravity ? "← → run · ↑ jump · ↓ drop · G gravity off" : "← → ↑ ↓ move · G gravity on";
  }

  update(seconds: number): void {
    const { keys, player } = this;
    for (const event of player.poll()) if (event.type === "tick") this.#applied = event.applied;
    if (keys.wasPressed("gravity")) [this.#hasGravity, this.#fall] = [!this.#hasGravity, 0];
    if (player.paused) return;

    const isJumping = this.#hasGravity && this.#applyGravity(seconds);
    const x = RUN * (+keys.isHeld("right") - +keys.isHeld("left"));
    const y = this.#hasGravity ? this.#fall : RUN * (+keys.isHeld("down") - +keys.isHeld("up"));
    const move = player.move(this.body, { by: { x: x * seconds, y: y * seconds }, drop: keys.isHeld("down") });
    if (isJumping) this.#jumpMove = move;
  }

  /** Updates the speed of falling, and says whether a jump begins. */
  #applyGravity(seconds: number): boolean {
    const state = this.#applied >= this.#jumpMove ? this.player.scene.bodies.get(this.body)?.state : undefined;
    if (this.#fall > 0 ? state?.grounded : state?.ceiling) this.#fall = 0;
    this.#jumpWantedFor = this.keys.wasPressed("up") ? JUMP_PATIENCE : this.#jumpWantedFor - seconds;
    const isJumping = this.#jumpWantedFor > 0 && this.#fall === 0 && state?.grounded === true;
    if (isJumping) this.#jumpWantedFor = 0;
    this.#fall = isJumping ? -JUMP : Math.min(this.#fall + GRAVITY * seconds, FASTEST_FALL);
    return isJumping;
  }
}
