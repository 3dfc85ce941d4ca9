/** The pieces under the WebSocket link. */

import { expect, test } from "@playwright/test";
import { joined, Outbox, Splitter } from "../../src/frames.js";
import { BINARY, FrameReader, PING } from "../../src/node-frames.js";

test("frames survive any cut, with a ping among a message's fragments", () => {
  const long = new Uint8Array(300).fill(7);
  const stream = joined([[0x02, 1, 5], [0x89, 1, 6], [0x80, 126, 1, 44], long].map((part) => Uint8Array.from(part)));
  for (let step = 1; step <= stream.length; step++) {
    const heard: unknown[] = [];
    const reader = new FrameReader((opcode, payload) => heard.push([opcode, payload.join()]));
    for (let at = 0; at < stream.length; at += step) reader.push(stream.subarray(at, at + step));
    expect(heard).toEqual([
      [PING, "6"],
      [BINARY, `5,${long.join()}`],
    ]);
  }
});

test("a frame that claims too much is refused from its header", () => {
  expect(new FrameReader(() => {}).push(Uint8Array.of(0x82, 127, 0, 0, 1, 0, 0, 0, 0, 0))).toBe(false);
});

test("messages that are sent in one go make one write", async () => {
  const writes: Uint8Array[] = [];
  const outbox = new Outbox((bytes) => writes.push(bytes));
  const messages = Array.from({ length: 40 }, (_, n) => Uint8Array.of(n));
  for (const message of messages) outbox.push(message);
  await Promise.resolve();
  expect(writes.map((bytes) => new Splitter().push(bytes))).toEqual([messages]);
});
