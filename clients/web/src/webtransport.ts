/** A link over one WebTransport session. */

import { CaromError } from "./error.js";
import { Outbox, Splitter } from "./frames.js";
import { CONNECT_MS, LEAVE_MS, type Link } from "./link.js";

/** A refusal takes a few round trips. An attempt that fails later than this had no answer at all. */
const SILENCE_MS = 3500;
/** Browsers queue datagrams without limit, and one that waits behind more than this is stale before it leaves. */
const MAX_WAITING_DATAGRAMS = 2;

/** Connects to `address`, trusting the certificates with these hashes or, with none, the browser's authorities. */
export async function openWebTransport(address: string, pins: readonly string[]): Promise<Link> {
  const transport = newTransport(address, pins);
  // The streams fail too, and it is there that the end is noticed.
  transport.closed.catch(() => {});
  const timer = setTimeout(() => transport.close(), CONNECT_MS);
  const started = performance.now();
  try {
    await transport.ready;
    return linkOver(transport, await transport.createBidirectionalStream());
  } catch {
    // Browsers keep the cause from pages, so that they cannot probe a network.
    const causes =
      performance.now() - started > SILENCE_MS
        ? "there was no answer, so this network may block UDP, or the server is down"
        : "the server is not running there, its certificate is not trusted, or it does not allow this origin";
    throw new CaromError("disconnected", `cannot connect to ${address}: ${causes}`);
  } finally {
    clearTimeout(timer);
  }
}

function newTransport(address: string, pins: readonly string[]): WebTransport {
  if (typeof WebTransport === "undefined") {
    const insecure = globalThis.isSecureContext === false;
    const problem = insecure ? "WebTransport needs a page on https or localhost" : "this browser has no WebTransport";
    throw new CaromError("unsupported", problem);
  }
  const hashes = pins.map((pin) => ({ algorithm: "sha-256", value: hashBytes(pin) }));
  try {
    return new WebTransport(`https://${address}/`, hashes.length > 0 ? { serverCertificateHashes: hashes } : {});
  } catch {
    throw new CaromError("bad_command", `the address ${address} should look like HOST:PORT`);
  }
}

function hashBytes(pin: string): Uint8Array<ArrayBuffer> {
  if (!/^[0-9a-f]{64}$/i.test(pin)) throw new CaromError("bad_command", "a pin is 64 hexadecimal digits");
  return Uint8Array.from({ length: 32 }, (_, at) => Number.parseInt(pin.slice(2 * at, 2 * at + 2), 16));
}

function linkOver(transport: WebTransport, stream: WebTransportBidirectionalStream): Link {
  // The standard is moving from one writable stream of datagrams to making them on demand.
  const datagrams: typeof transport.datagrams & { createWritable?(): WritableStream } = transport.datagrams;
  const datagramWriter = (datagrams.createWritable?.() ?? datagrams.writable).getWriter();
  const writer = stream.writable.getWriter();
  // Chromium keeps only one unread datagram unless told otherwise, and a tick may bring many.
  Object.assign(datagrams, { incomingHighWaterMark: 256, incomingMaxBufferedDatagrams: 256 });
  const ignore = (): void => {};
  const close = (): void => transport.close();
  const outbox = new Outbox((bytes) => void writer.write(bytes).catch(ignore));
  let waiting = 0;
  return {
    transport: "webtransport",
    sendMessage: (message) => outbox.push(message),
    datagramSpace: () => (waiting < MAX_WAITING_DATAGRAMS ? datagrams.maxDatagramSize : 0),
    async sendDatagram(datagram) {
      waiting++;
      await datagramWriter.write(datagram).catch(ignore);
      waiting--;
    },
    listen(onMessage, onDatagram) {
      const splitter = new Splitter();
      return new Promise((_, reject) => {
        // Only the stream's end counts, since the server's goodbye may still be unread when the datagrams end.
        readAll(datagrams.readable, onDatagram).catch(reject);
        readAll(stream.readable, (chunk) => {
          for (const message of splitter.push(chunk)) onMessage(message);
        }).then(() => reject(new CaromError("disconnected", "the connection was lost")), reject);
      });
    },
    leave() {
      outbox.flush();
      writer.close().catch(ignore);
      setTimeout(close, LEAVE_MS);
    },
    close,
  };
}

/** Reads until the stream ends or breaks. It rejects only with what `handle` throws. */
async function readAll(stream: ReadableStream<Uint8Array>, handle: (chunk: Uint8Array) => void): Promise<void> {
  const reader = stream.getReader();
  for (;;) {
    const read = await reader.read().catch(() => undefined);
    if (!read || read.done) return;
    handle(read.value);
  }
}
