/** A character that runs and jumps. The page says how far it wants to move, and the server says where it ends. */

import type { Body, Handle } from "../../src/index.js";
import { touches } from "../camera.js";
import { sceneBounds } from "../parts.js";
import type { Game, StartGame, Table } from "./game.js";

/** In units and seconds. A jump clears four tiles of 16. */
const [RUN, JUMP, GRAVITY, FASTEST_FALL] = [170, 440, 1400, 600];
/** A jump still counts if its key came this long before landing. */
const JUMP_PATIENCE = 0.12;
/** How far outside the level it is lost. A jump from the top of a level stays within this. */
const LOST_BEYOND = 160;

export const startCharacter: StartGame = async (table) => {
  const body = await spawn(table);
  return new Character(table, body.handle, await hasFloor(table, body));
};

async function spawn({ player, follow }: Table): Promise<Body> {
  const body = await player.spawn({ shape: { box: { x: 12, y: 20 } }, response: "walk", snap: 4, stepUp: 4 });
  follow(body.handle);
  return body;
}

/** A map with nothing under its start is taken to be seen from above. */
async function hasFloor({ watcher }: Table, { handle, state: { at } }: Body): Promise<boolean> {
  const bottom = sceneBounds(watcher.scene)?.max.y ?? at.y;
  return bottom > at.y && (await watcher.ray(at, { x: at.x, y: bottom }, { ignore: handle })) !== null;
}

class Character implements Game {
  /** None while it is being spawned again. */
  #body: Handle | undefined;
  #hasGravity: boolean;
  /** Why it could not be spawned again. */
  #failure: unknown;
  #fall = 0;
  #jumpWantedFor = 0;
  /** The number of the move that began the last jump. Until it is applied, the server's flags are from before it. */
  #jumpMove = 0;
  #applied = 0;

  constructor(
    readonly table: Table,
    body: Handle,
    hasGravity: boolean,
  ) {
    this.#body = body;
    this.#hasGravity = hasGravity;
  }

  get hint(): string {
    return this.#hasGravity ? "← → run · ↑ jump · ↓ drop · G gravity off" : "← → ↑ ↓ move · G gravity on";
  }

  update(seconds: number): void {
    const { keys, player } = this.table;
    if (this.#failure) throw this.#failure;
    for (const event of player.poll()) if (event.type === "tick") this.#applied = event.applied;
    if (keys.wasPressed("gravity")) [this.#hasGravity, this.#fall] = [!this.#hasGravity, 0];
    const body = this.#body && player.scene.bodies.get(this.#body);
    if (player.paused || !this.#body) return;
    if (!body || this.#isLost(body)) {
      this.#respawn(body).catch((error: unknown) => {
        this.#failure = error;
      });
      return;
    }

    const isJumping = this.#hasGravity && this.#applyGravity(body, seconds);
    const x = RUN * (+keys.isHeld("right") - +keys.isHeld("left"));
    const y = this.#hasGravity ? this.#fall : RUN * (+keys.isHeld("down") - +keys.isHeld("up"));
    const move = player.move(body.handle, { by: { x: x * seconds, y: y * seconds }, drop: keys.isHeld("down") });
    if (isJumping) this.#jumpMove = move;
  }

  #isLost({ state }: Body): boolean {
    const bounds = sceneBounds(this.table.watcher.scene);
    return bounds !== undefined && !touches(bounds, state.at, LOST_BEYOND);
  }

  async #respawn(lost: Body | undefined): Promise<void> {
    this.#body = undefined;
    this.#fall = 0;
    if (lost) await this.table.player.command({ remove: [lost.handle] });
    const body = await spawn(this.table);
    // With nothing to land on, it would only fall out again.
    this.#hasGravity &&= await hasFloor(this.table, body);
    this.#body = body.handle;
  }

  /** Updates the speed of falling, and says whether a jump begins. */
  #applyGravity(body: Body, seconds: number): boolean {
    const state = this.#applied >= this.#jumpMove ? body.state : undefined;
    if (this.#fall > 0 ? state?.grounded : state?.ceiling) this.#fall = 0;
    this.#jumpWantedFor = this.table.keys.wasPressed("up") ? JUMP_PATIENCE : this.#jumpWantedFor - seconds;
    const isJumping = this.#jumpWantedFor > 0 && this.#fall === 0 && state?.grounded === true;
    if (isJumping) this.#jumpWantedFor = 0;
    this.#fall = isJumping ? -JUMP : Math.min(this.#fall + GRAVITY * seconds, FASTEST_FALL);
    return isJumping;
  }
}
