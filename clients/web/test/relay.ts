/** A UDP relay on loopback, which delays and loses what passes between one browser and a server. */

import { createSocket, type RemoteInfo, type Socket } from "node:dgram";
import { once } from "node:events";

export class Relay {
  /** The share of packets that is lost each way. */
  loss = 0;
  roundTripMs = 0;
  /** The bytes that browsers have sent. */
  bytesUp = 0;
  readonly #front = createSocket("udp4");
  /** A socket toward the server for each of the browser's ports, so that the server can tell them apart. */
  readonly #backs = new Map<number, Socket>();
  #seed = 1;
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
    this.#seed = (this.#seed * 48271) % 2147483647;
    if (this.#seed / 2147483647 < this.loss) return;
    setTimeout(() => this.#isOpen && socket.send(packet, port, "127.0.0.1"), this.roundTripMs / 2);
  }
}
