/** Relays on loopback, which delay and lose what passes between one browser and a server. */

import { createSocket, type RemoteInfo, type Socket } from "node:dgram";
import { once } from "node:events";
import { connect, createServer, type Socket as Stream } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Server } from "./support.js";

/** Carries UDP. */
export class Relay {
  /** The share of packets that is lost each way. */
  loss = 0;
  roundTripMs = 0;
  /** The bytes that browsers have sent. */
  bytesUp = 0;
  readonly #front = createSocket("udp4");
  /** A socket toward the server for each of the browser's ports, so that the server can tell them apart. */
  readonly #backs = new Map<number, Socket>();
  readonly #random = seededRandom();
  #isOpen = true;

  /** Starts relaying to `server`, and gives the address to connect to. */
  async open(server: string): Promise<string> {
    const port = Number(server.split(":")[1]);
    this.#front.on("message", (packet, from) => {
      this.bytesUp += packet.length;
      this.#pass(this.#backFor(from), packet, port);
    });
    await once(this.#front.bind(0, "127.0.0.1"), "listening");
    return `127.0.0.1:${this.#front.address().port}`;
  }

  close(): void {
    this.#isOpen = false;
    for (const socket of [this.#front, ...this.#backs.values()]) socket.close();
  }

  #backFor({ port }: RemoteInfo): Socket {
    let back = this.#backs.get(port);
    if (!back) {
      back = createSocket("udp4").on("message", (packet) => this.#pass(this.#front, packet, port));
      this.#backs.set(port, back.bind(0, "127.0.0.1"));
    }
    return back;
  }

  #pass(socket: Socket, packet: Buffer, port: number): void {
    if (this.#random() < this.loss) return;
    setTimeout(() => this.#isOpen && socket.send(packet, port, "127.0.0.1"), this.roundTripMs / 2);
  }
}

/** An address of the server at which UDP vanishes. TCP gets through, and a lost packet holds it up for a round trip. */
export async function blockUdp(server: Server, roundTripMs = 0, loss = 0): Promise<{ address: string; close(): void }> {
  const relay = Object.assign(new Relay(), { loss: 1 });
  const address = await relay.open(server.address);
  const random = seededRandom();
  const forward = (from: Stream, to: Stream): void => {
    let passed: Promise<unknown> = Promise.resolve();
    const inTurn = (pass: () => void): void => {
      passed = Promise.all([passed, sleep(roundTripMs * (random() < loss ? 1.5 : 0.5))]).then(pass);
    };
    from.on("data", (bytes) => inTurn(() => to.write(bytes)));
    from.on("error", () => {}).on("close", () => inTurn(() => to.end()));
  };
  const tcp = createServer({ noDelay: true }, (front) => {
    const back = connect({ host: "127.0.0.1", port: Number(new URL(server.socket).port), noDelay: true });
    forward(front, back);
    forward(back, front);
  });
  const close = (): void => {
    relay.close();
    tcp.close();
  };
  // The UDP port's number may be taken for TCP.
  await once(tcp.listen(Number(address.split(":")[1]), "127.0.0.1"), "listening").catch(close);
  return tcp.listening ? { address, close } : blockUdp(server, roundTripMs, loss);
}

function seededRandom(): () => number {
  let seed = 1;
  return () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
}
