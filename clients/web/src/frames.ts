/** On the stream, each message is led by its length as four bytes, little-endian. */

import { CaromError } from "./error.js";

const HEADER_BYTES = 4;
const MAX_MESSAGE_BYTES = 2 ** 30;

/** A message with its length before it. */
export function framed(message: Uint8Array): Uint8Array {
  const frame = new Uint8Array(HEADER_BYTES + message.length);
  new DataView(frame.buffer).setUint32(0, message.length, true);
  frame.set(message, HEADER_BYTES);
  return frame;
}

/** Gathers the messages that are sent in one go, such as a tick's commands, into one write. */
export class Outbox {
  readonly #frames: Uint8Array[] = [];

  constructor(readonly write: (bytes: Uint8Array) => void) {}

  push(message: Uint8Array): void {
    if (this.#frames.length === 0) queueMicrotask(() => this.flush());
    this.#frames.push(framed(message));
  }

  flush(): void {
    if (this.#frames.length > 0) this.write(joined(this.#frames.splice(0)));
  }
}

/** Cuts a stream into messages. Chunks are joined only once a message is whole, so a long one is copied once. */
export class Splitter {
  #chunks: Uint8Array[] = [];
  #length = 0;
  #needed = HEADER_BYTES;

  /** Takes more of the stream, and gives the messages that it completes. */
  push(chunk: Uint8Array): Uint8Array[] {
    this.#chunks.push(chunk);
    this.#length += chunk.length;
    if (this.#length < this.#needed) return [];

    const messages: Uint8Array[] = [];
    let rest = joined(this.#chunks);
    for (this.#needed = frameLength(rest); rest.length >= this.#needed; this.#needed = frameLength(rest)) {
      messages.push(rest.subarray(HEADER_BYTES, this.#needed));
      rest = rest.subarray(this.#needed);
    }
    this.#chunks = [rest.slice()];
    this.#length = rest.length;
    return messages;
  }
}

export function joined(chunks: Uint8Array[]): Uint8Array {
  const all = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    all.set(chunk, at);
    at += chunk.length;
  }
  return all;
}

/** The length of the frame that `bytes` start, as far as they tell. */
function frameLength(bytes: Uint8Array): number {
  if (bytes.length < HEADER_BYTES) return HEADER_BYTES;
  const length = new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  if (length > MAX_MESSAGE_BYTES) throw new CaromError("too_large", `a message claims ${length} bytes`);
  return HEADER_BYTES + length;
}
