/** A session whose server is the test, for orders of events that a real one gives only by chance. */

import { expect } from "@playwright/test";
import { Client } from "../../src/client.js";
import { completeWatch } from "../../src/defaults.js";
import { Dialler } from "../../src/dial.js";
import type { Link } from "../../src/link.js";
import { bytes, decode, encode } from "../../src/postcard.js";
import { Session } from "../../src/session.js";
import { type Batch, ClientMessage, ServerMessage } from "../../src/wire.js";

export const ZERO = { x: 0, y: 0 };

/** A link on which the test speaks for the server. */
export class Script implements Link {
  readonly transport = "webtransport";
  readonly heard: ClientMessage[] = [];
  isCut = false;
  onMessage = (_: Uint8Array): void => {};
  onDatagram = (_: Uint8Array): void => {};
  sendMessage = (message: Uint8Array): void => void this.heard.push(decode(ClientMessage, message));
  datagramSpace = (): number => 1200;
  sendDatagram(): void {}
  /** Ends the connection from the server's side. */
  hangUp = (): void => {};
  leave(): void {}

  close(): void {
    this.isCut = true;
    this.hangUp();
  }

  listen(onMessage: Script["onMessage"], onDatagram: Script["onDatagram"]): Promise<never> {
    Object.assign(this, { onMessage, onDatagram });
    return new Promise((_, reject) => {
      this.hangUp = reject;
    });
  }

  say(message: ServerMessage, ...sections: Uint8Array[]): void {
    const tail = sections.flatMap((section) => [...encode(bytes, section)]);
    this.onMessage(Uint8Array.of(...encode(ServerMessage, message), ...tail));
  }
}

export function batch(tick: number, fields: Partial<Batch>): ServerMessage {
  const empty = { refused: [], tiles: [], statics: [], appeared: [], settled: [], entered: [], exited: [], hits: [] };
  return { batch: { number: tick, tick, applied: 0, resync: false, paused: false, ...empty, gone: [], ...fields } };
}

/** Gives a client that has just had its first batch, which comes before the answer to its request to watch. */
export async function arrive(version: number): Promise<[Client, Script]> {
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
  await started;
  return [new Client(session), link];
}
