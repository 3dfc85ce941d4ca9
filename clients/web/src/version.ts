/** What differs between the protocol's versions. Version 2 keeps version 1's bytes, and lets them grow. */

import { CaromError } from "./error.js";
import { bytes, type Codec, count, decode, Reader, UnknownVariant, u32 } from "./postcard.js";
import { FIRST_VARIANTS, Section } from "./wire.js";

/** A message, with those of its sections that this release knows. */
export interface Received<T> {
  message: T;
  sections: Section[];
}

/** Reads a message or a datagram of any version. One whose tag is from a later release gives nothing. */
export function read<T>(codec: Codec<T>, received: Uint8Array): Received<T> | undefined {
  const reader = new Reader(received);
  let message: T;
  try {
    message = codec.read(reader);
  } catch (error) {
    // An unknown variant deeper in is an error: skipping a batch or a reply would leave the client out of step.
    if (error instanceof UnknownVariant && error.offset === 0) return undefined;
    throw error;
  }
  const sections: Section[] = [];
  while (reader.left > 0) {
    try {
      sections.push(decode(Section, bytes.read(reader)));
    } catch (error) {
      if (!(error instanceof UnknownVariant)) throw error;
    }
  }
  return { message, sections };
}

/** Refuses an encoded request for which a server of this version would close the connection. */
export function checkRequest(version: number, message: Uint8Array): void {
  if (version > 1) return;
  const reader = new Reader(message);
  const [_tag, _number, request] = [u32.read(reader), count.read(reader), u32.read(reader)];
  // The first two requests hold a command and a query.
  const inner = [FIRST_VARIANTS.command, FIRST_VARIANTS.query][request];
  const isKnown = inner === undefined ? request < FIRST_VARIANTS.request : u32.read(reader) < inner;
  if (!isKnown)
    throw new CaromError("version", "the server speaks protocol version 1, which does not have this request");
}
