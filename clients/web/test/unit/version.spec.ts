/** A session with servers of other releases. */

import { expect, test } from "@playwright/test";
import type { Client } from "../../src/client.js";
import { completeBody } from "../../src/defaults.js";
import { optionsBeyond } from "../../src/options.js";
import { encode } from "../../src/postcard.js";
import { type Request, Section } from "../../src/wire.js";
import { arrive, batch, type Script, ZERO } from "./script.js";

const [BOX] = completeBody({ shape: { box: { x: 2, y: 2 } } });
/** A tag of 1,000, and two bytes of content. */
const UNKNOWN = Uint8Array.of(0xe8, 0x07, 1, 2);

async function join(version: number): Promise<[Client, Script]> {
  const [client, link] = await arrive(version);
  link.say({ reply: { number: 1, result: { ok: "done" } } });
  return [client, link];
}

test("a later server's messages, datagrams, sections and options are skipped, and the known ones are taken", async () => {
  const [client, link] = await join(2);
  const flags = { flags: 0, grounded: false, wall: false, ceiling: false, crushed: false };
  const state = { body: "0v1", warps: 0, now: { at: ZERO, angle: 0, velocity: ZERO, spin: 0, ...flags } } as const;
  const snap = encode(Section, { bodyOption: { index: 0, option: { snap: 3 } } });
  link.onMessage(UNKNOWN);
  link.onDatagram(UNKNOWN);
  const appeared = [{ state, def: BOX, owner: 0, attached: null }];
  link.say(batch(2, { appeared }), UNKNOWN, Uint8Array.of(0, 0, ...UNKNOWN), snap);
  expect(client.poll().map(({ type }) => type)).toEqual(["tick", "tick"]);
  expect(client.scene.bodies.get("0v1")?.def).toEqual({ ...BOX, snap: 3 });
  // A reply that cannot be read must not pass unnoticed.
  expect(() => link.onMessage(Uint8Array.of(2, 2, 0, ...UNKNOWN))).toThrow("unknown tag 1000");
  link.hangUp();
});

test("release 1's server is not sent a request that it lacks", async () => {
  const [client, link] = await join(1);
  const later: Request[] = [{ command: { addWith: [] } }, { spawnWith: [{ def: BOX, place: "any" }, []] }];
  for (const request of later) await expect(client.request(request)).rejects.toMatchObject({ code: "version" });
  const added = client.add([{ shape: "point", snap: 1 }]);
  expect(link.heard.slice(2)).toMatchObject([{ request: { number: 2, request: { command: { add: [{ snap: 1 }] } } } }]);
  link.say({ reply: { number: 2, result: { ok: { added: ["0v1"] } } } });
  expect(await added).toEqual(["0v1"]);
  link.hangUp();
});

test("an option goes apart from a definition only if that has no field for it", () => {
  expect(optionsBeyond({ snap: 0 }, { snap: 2, stepUp: 3 })).toEqual([{ stepUp: 3 }]);
});
