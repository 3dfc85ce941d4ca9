/** The backend of one room: it hands out bodies, flies bullets, and keeps health and score. */

import type { Client, Command, Handle, Tick, Vec2 } from "../src/index.js";
import { BULLET_RADIUS, decodeShot, encode, type Fighter, FULL_HEALTH, PLAYER_RADIUS } from "./shared.js";

const [WALLS, PLAYERS, BULLETS] = [1, 2, 4];
const [DAMAGE, RELOAD_TICKS, BULLET_STEP] = [25, 12, 9];

interface Player extends Fighter {
  body: Handle;
  loadedAt: number;
}

export async function referee(client: Client): Promise<void> {
  const match = new Match(client);
  await match.clear();
  for await (const event of client.events()) {
    if (event.type === "tick") match.tick(event);
    else if (event.type === "message") await match.fire(event.from, event.data);
    else if (event.type === "member" && event.role === "player") {
      if (event.presence === "gone") match.dismiss(event.member);
      else await match.admit(event.member, event.name);
    }
  }
}

class Match {
  readonly #players = new Map<number, Player>();
  readonly #bullets = new Map<Handle, { shooter: Player; by: Vec2 }>();
  /** Sent together, once a tick. */
  readonly #commands: Command[] = [];
  #spawns = 0;

  constructor(readonly client: Client) {}

  /** An earlier backend may have left bodies behind. */
  async clear(): Promise<void> {
    await this.client.batch([{ remove: [...this.client.scene.bodies.keys()] }]);
  }

  async admit(member: number, name: string): Promise<void> {
    if (this.#players.has(member)) return;
    const def = { shape: { circle: PLAYER_RADIUS }, at: this.#nextSpawn(), layer: PLAYERS, mask: WALLS | BULLETS };
    const [body] = await this.client.add([def]);
    if (!body) return;
    const player = { body, name, health: FULL_HEALTH, score: 0, loadedAt: 0 };
    this.#players.set(member, player);
    this.#publish(player);
    // It fails if the player has just left, and that news removes the body.
    await this.client.give(body, member).catch(() => {});
  }

  dismiss(member: number): void {
    const player = this.#players.get(member);
    this.#players.delete(member);
    if (player) this.#commands.push({ remove: [player.body] });
  }

  async fire(member: number, message: Uint8Array): Promise<void> {
    const { scene } = this.client;
    const [shooter, angle] = [this.#players.get(member), decodeShot(message)];
    const at = shooter && scene.bodies.get(shooter.body)?.state.at;
    if (!shooter || !at || angle === undefined || scene.tick < shooter.loadedAt) return;
    shooter.loadedAt = scene.tick + RELOAD_TICKS;
    const by = { x: BULLET_STEP * Math.cos(angle), y: BULLET_STEP * Math.sin(angle) };
    const shape = { circle: BULLET_RADIUS };
    const [bullet] = await this.client.add([{ shape, at, response: "stop", layer: BULLETS, mask: WALLS | PLAYERS }]);
    if (bullet) this.#bullets.set(bullet, { shooter, by });
  }

  tick({ entered, hits }: Tick): void {
    for (const { a, b } of entered) {
      if (!("body" in b)) continue;
      this.#strike(a, b.body);
      this.#strike(b.body, a);
    }
    for (const { a } of hits) this.#spend(a);
    for (const [bullet, { by }] of this.#bullets)
      this.#commands.push({ move: [[bullet, { by, turn: 0, drop: false }]] });
    this.client.batch(this.#commands.splice(0));
  }

  #strike(bullet: Handle, body: Handle): void {
    const shooter = this.#bullets.get(bullet)?.shooter;
    const victim = [...this.#players.values()].find((player) => player.body === body);
    if (!shooter || !victim || victim === shooter) return;
    this.#spend(bullet);
    victim.health -= DAMAGE;
    if (victim.health <= 0) {
      shooter.score++;
      victim.health = FULL_HEALTH;
      this.#commands.push({ place: [[body, this.#nextSpawn()]] });
      this.#publish(shooter);
    }
    this.#publish(victim);
  }

  #spend(bullet: Handle): void {
    if (this.#bullets.delete(bullet)) this.#commands.push({ remove: [bullet] });
  }

  #publish({ body, name, health, score }: Player): void {
    this.#commands.push({ setData: [[body, encode({ name, health, score })]] });
  }

  #nextSpawn(): Vec2 {
    const markers = this.client.scene.level?.labels.markers ?? [];
    return markers[this.#spawns++ % markers.length]?.at ?? { x: 0, y: 0 };
  }
}
