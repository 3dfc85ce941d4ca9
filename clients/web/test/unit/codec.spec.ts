/** The codec, against the vectors that pin the Rust one. */

import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { framed, Splitter } from "../../src/frames.js";
import { type Codec, decode, encode, i32, list, u32, u64 } from "../../src/postcard.js";
import * as wire from "../../src/wire.js";
import { REPOSITORY } from "../support.js";

interface Vector {
  name: string;
  type: string;
  hex: string;
  value: unknown;
}

const CODECS = wire as unknown as Record<string, Codec<unknown>>;

/** A value as serde would write it, undoing the few places where this package has a handier form. */
function asSerde(value: unknown): unknown {
  if (typeof value === "bigint") return Number(value);
  const handle = typeof value === "string" && value.match(/^(\d+)v(\d+)$/);
  if (handle) return { slot: Number(handle[1]), generation: Number(handle[2]) };
  if (Array.isArray(value) || value instanceof Uint8Array) return [...value].map(asSerde);
  if (typeof value !== "object" || value === null) return value;

  const snake = (key: string): string => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const it = Object.fromEntries(Object.entries(value).map(([key, field]) => [snake(key), asSerde(field)]));
  const forms: Record<string, () => unknown> = {
    "x,y": () => [it.x, it.y],
    "column,row": () => [it.column, it.row],
    "a,b,radius": () => [it.a, it.b, it.radius],
    "tile,cell": () => ({ tile: { kind: it.tile, cell: it.cell } }),
    "static,user": () => ({ static: { id: it.static, user: it.user } }),
    "body,user": () => ({ body: it }),
    ok: () => ({ Ok: it.ok }),
    err: () => ({ Err: it.err }),
    "at,angle,flags,grounded,wall,ceiling,crushed,velocity,spin": () => ({
      pose: { at: it.at, angle: it.angle },
      flags:
        (Number(it.flags) & ~15) +
        Number(it.grounded) +
        2 * Number(it.wall) +
        4 * Number(it.ceiling) +
        8 * Number(it.crushed),
      flight: `${it.velocity},${it.spin}` === "0,0,0" ? null : { velocity: it.velocity, spin: it.spin },
    }),
  };
  return forms[Object.keys(it).join()]?.() ?? it;
}

/** JSON has the shortest decimal for each 32-bit float, and so both sides are compared at that width. */
function atFloatWidth(value: unknown): unknown {
  const narrow = (_: string, field: unknown) =>
    typeof field === "number" && field % 1 !== 0 ? Math.fround(field) : field;
  return JSON.parse(JSON.stringify(value), narrow);
}

test("every pinned vector reads as Rust reads it, and writes back the same bytes", () => {
  const load = (file: string): Vector[] => JSON.parse(readFileSync(`${REPOSITORY}/proto/${file}`, "utf8"));
  const vectors = ["vectors.json", "vectors-2.json"].flatMap(load);
  expect(vectors.length).toBeGreaterThan(100);
  for (const { name, type, hex, value } of vectors) {
    const [codec = u32, bytes] = [CODECS[type], Uint8Array.from(Buffer.from(hex, "hex"))];
    const decoded = decode(codec, bytes);
    expect(atFloatWidth(asSerde(decoded)), name).toEqual(atFloatWidth(value));
    expect(encode(codec, decoded), name).toEqual(bytes);
    expect(() => decode(codec, bytes.subarray(0, -1)), name).toThrow(RangeError);
    expect(() => decode(codec, Uint8Array.of(...bytes, 0)), name).toThrow(RangeError);
  }
});

test("numbers keep their extremes, and what does not fit is refused", () => {
  for (const value of [-(2 ** 31), -1, 0, 2 ** 31 - 1]) expect(decode(i32, encode(i32, value))).toBe(value);
  expect(decode(u64, encode(u64, 2n ** 64n - 1n))).toBe(2n ** 64n - 1n);
  for (const value of [-1, 0.5, 2 ** 32, Number.NaN]) expect(() => encode(u32, value)).toThrow(RangeError);
  expect(() => encode(u64, 2n ** 64n)).toThrow(RangeError);
  expect(() => decode(u32, Uint8Array.of(255, 255, 255, 255, 16))).toThrow(RangeError);
  expect(() => decode(list(u32), Uint8Array.of(255, 255, 255, 255, 15, 1))).toThrow(RangeError);
});

test("messages survive any cutting of the stream", () => {
  const messages = [Uint8Array.of(1, 2, 3), Uint8Array.of(), new Uint8Array(300).fill(9)];
  const stream = Uint8Array.from(messages.flatMap((message) => [...framed(message)]));
  for (let size = 1; size <= stream.length; size++) {
    const [splitter, found] = [new Splitter(), [] as Uint8Array[]];
    for (let at = 0; at < stream.length; at += size) found.push(...splitter.push(stream.subarray(at, at + size)));
    expect(found).toEqual(messages);
  }
});
