/** What the page and the backend agree on. */

import type { Body } from "../src/index.js";

export const [PLAYER_RADIUS, BULLET_RADIUS] = [10, 3];
/** Units a second. The server holds players to it. */
export const SPEED = 180;
export const FULL_HEALTH = 100;

/** The game data on a player's body. */
export interface Fighter {
  name: string;
  health: number;
  score: number;
}

export function encode(value: unknown): Uint8Array {
  return new TextEncoder().encode(JSON.stringify(value));
}

/** Bullets have no data. */
export function fighterOf({ data }: Body): Fighter | undefined {
  return data.length > 0 ? JSON.parse(new TextDecoder().decode(data)) : undefined;
}

/** The one message that a player sends: a shot, as its angle in radians. */
export function encodeShot(angle: number): Uint8Array {
  const bytes = new Uint8Array(4);
  new DataView(bytes.buffer).setFloat32(0, angle);
  return bytes;
}

/** Players can send anything, so this gives nothing for what is not a shot. */
export function decodeShot(bytes: Uint8Array): number | undefined {
  const angle = bytes.length === 4 ? new DataView(bytes.buffer, bytes.byteOffset).getFloat32(0) : Number.NaN;
  return Number.isFinite(angle) ? angle : undefined;
}
