/** A session with servers of other releases. */

import { expect, test } from "@playwright/test";
import { Client } from "../../src/client.js";
import { completeBody, completeWatch } from "../../src/defaults.js";
import { Dialler } from "../../src/dial.js";
import type { Link } from "../../src/link.js";
import { optionsBeyond } from "../../src/options.js";
import { bytes, decode, encode } from "../../src/postcard.js";
import { Session } from "../../src/session.js";
import { type Batch, ClientMessage, type Request, Section, ServerMessage } from "../../src/wire.js";

const ZERO = { x: 0, y: 0 };
const [BOX] = completeBody({ shape: { box: { x: 2, y: 2 } } });
/** A tag of 1,000, and two bytes of content. */
const UNKNOWN = Uint8Array.of(0xe8, 0x07, 1, 2);

/** A link on which the test speaks for the server. */
class Script implements Link {
  readonly transport = "webtransport";
  readonly heard: ClientMessage[] = [];
  onMessage = (_: Uint8Array): void => {};
  onDatagram = (_: Uint8Array): void => {};
  sendMessage = (message: Uint8Array): void => void this.heard.push(decode(ClientMessage, message));
  datagramSpace = (): number => 1200;
  sendDatagram(): void {}
  leave(): void {}
  close(): void {}

  listen(onMessage: Script["onMessage"], onDatagram: Script["onDatagram"]): Promise<never> {
    Object.assign(this, { onMessage, onDatagram });
    return new Promise((_, reject) => {
      this.leave = reject;
    });
  }

  say(message: ServerMessage, ...sections: Uint8Array[]): void {
    const tail = sections.flatMap((section) => [...encode(bytes, section)]);
    this.onMessage(Uint8Array.of(...encode(ServerMessage, message), ...tail));
  }
}

function batch(tick: number, fields: Partial<Batch>): ServerMessage {
  const empty = { refused: [], tiles: [], statics: [], appeared: [], settled: [], entered: [], exited: [], hits: [] };
  return { batch: { number: tick, tick, applied: 0, resync: false, paused: false, ...empty, gone: [], ...fields } };
}

async function join(version: number): Promise<[Client, Script]> {
  const link = new Script();
  const identity = { room: "main", role: "backend", name: "" } as const;
  const plan = { identity, watch: completeWatch("backend"), wantsLevel: false, delayMs: 0, reconnectMs: 0 };
  const dialler = Object.assign(new Dialler({ address: "" }, undefined), { open: async () => link });
  const session = new Session({ ...plan, dialler, rejoin: undefined });
  const started = session.start();
  await expect.poll(() => link.heard).toMatchObject([{ hello: { version: 2, oldestVersion: 1 } }]);

  const reports = { stays: true, moved: true, normals: true, hits: true };
  const limits = { substeps: 1, history: 0, unit: 1, maxBodies: 9, maxContacts: 9 };
  const settings = { up: ZERO, gravity: ZERO, rate: 60, ...limits, ...reports };
  const allowance = { messageBytes: 1000, speed: 1, longestMove: 1, longestTurn: 1, range: 1 };
  const place = { member: 1, resume: new Uint8Array(16), resumed: false, applied: 0, tick: 0, paused: false };
  link.say({ welcome: { version, simulation: 1, ...place, level: new Uint8Array(32), settings, allowance } });
  link.say(batch(1, { resync: true }));
  link.say({ reply: { number: 1, result: { ok: "done" } } });
  await started;
  return [new Client(session), link];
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
  client.close();
});

test("release 1's server is not sent a request that it lacks", async () => {
  const [client, link] = await join(1);
  const later: Request[] = [{ command: { addWith: [] } }, { spawnWith: [{ def: BOX, place: "any" }, []] }];
  for (const request of later) await expect(client.request(request)).rejects.toMatchObject({ code: "version" });
  const added = client.add([{ shape: "point", snap: 1 }]);
  expect(link.heard.slice(2)).toMatchObject([{ request: { number: 2, request: { command: { add: [{ snap: 1 }] } } } }]);
  link.say({ reply: { number: 2, result: { ok: { added: ["0v1"] } } } });
  expect(await added).toEqual(["0v1"]);
  client.close();
});

test("an option goes apart from a definition only if that has no field for it", () => {
  expect(optionsBeyond({ snap: 0 }, { snap: 2, stepUp: 3 })).toEqual([{ stepUp: 3 }]);
});
