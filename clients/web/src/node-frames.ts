/** WebSocket's frames (RFC 6455), as a client with no extensions writes and reads them. */

import { joined } from "./frames.js";

export const [BINARY, CLOSE, PING, PONG] = [2, 8, 9, 10];
const [FINAL, MASKED, OPCODE] = [0x80, 0x80, 0x0f];
/** The lengths that say that the real one follows, in two bytes or in eight. */
const [MEDIUM, LONG] = [126, 127];
/** Far more than a server puts in one message. */
const MAX_MESSAGE_BYTES = 2 ** 20;

export function maskedFrame(opcode: number, payload: Uint8Array): Uint8Array {
  const { length } = payload;
  const [mark, extra] = length < MEDIUM ? [length, 0] : length < 2 ** 16 ? [MEDIUM, 2] : [LONG, 8];
  const frame = new Uint8Array(6 + extra + length);
  frame.set([FINAL | opcode, MASKED | mark]);
  if (mark === MEDIUM) new DataView(frame.buffer).setUint16(2, length);
  if (mark === LONG) new DataView(frame.buffer).setBigUint64(2, BigInt(length));
  const mask = crypto.getRandomValues(frame.subarray(2 + extra, 6 + extra));
  for (let at = 0; at < length; at++) frame[6 + extra + at] = (payload[at] ?? 0) ^ (mask[at & 3] ?? 0);
  return frame;
}

/** Cuts a stream into messages. A proxy may have split one into fragments. */
export class FrameReader {
  #rest: Uint8Array = new Uint8Array();
  #message = { opcode: 0, length: 0, fragments: [] as Uint8Array[] };

  constructor(readonly handle: (opcode: number, payload: Uint8Array) => void) {}

  /** Takes more of the stream, and says whether it still makes sense. */
  push(chunk: Uint8Array): boolean {
    this.#rest = joined([this.#rest, chunk]);
    for (let header = headerOf(this.#rest); header; header = headerOf(this.#rest)) {
      const { first, start, length, isMasked } = header;
      if (isMasked || this.#message.length + length > MAX_MESSAGE_BYTES) return false;
      if (this.#rest.length < start + length) break;
      const payload = this.#rest.subarray(start, start + length);
      this.#rest = this.#rest.subarray(start + length);
      if ((first & OPCODE) >= CLOSE) this.handle(first & OPCODE, payload);
      else this.#add(first, payload);
    }
    return true;
  }

  #add(first: number, fragment: Uint8Array): void {
    const message = this.#message;
    message.opcode ||= first & OPCODE;
    message.length += fragment.length;
    if (fragment.length > 0) message.fragments.push(fragment);
    if (!(first & FINAL)) return;
    this.#message = { opcode: 0, length: 0, fragments: [] };
    this.handle(message.opcode, joined(message.fragments));
  }
}

function headerOf(bytes: Uint8Array): { first: number; start: number; length: number; isMasked: boolean } | undefined {
  const [first = 0, second = 0] = bytes;
  const mark = second & ~MASKED;
  const start = mark === LONG ? 10 : mark === MEDIUM ? 4 : 2;
  if (bytes.length < start) return undefined;
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const length = mark === LONG ? Number(view.getBigUint64(2)) : mark === MEDIUM ? view.getUint16(2) : mark;
  return { first, start, length, isMasked: mark !== second };
}
