/** Mints tokens, as a login service does. */

import { createHmac, randomBytes } from "node:crypto";
import type { Role } from "../src/index.js";

const secret = randomBytes(32);

/** What the server checks tokens with. */
export const KEY_SET = { keys: [{ kty: "oct", kid: "shooter", alg: "HS256", k: secret.toString("base64url") }] };

export function mint(claims: { room: string; role: Role; player?: string }): string {
  const parts = [
    { alg: "HS256", kid: "shooter" },
    { ...claims, exp: Math.floor(Date.now() / 1000) + 300 },
  ];
  const signed = parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
  return `${signed}.${createHmac("sha256", secret).update(signed).digest("base64url")}`;
}
