/** Postcard, the wire's encoding, as small codecs that combine. Values have the shape that serde gives them in JSON. */

/** Reads and writes one type. */
export interface Codec<T> {
  read(from: Reader): T;
  write(to: Writer, value: T): void;
}

/** The type that a codec reads. */
export type Value<C> = C extends Codec<infer T> ? T : never;

/** A position in received bytes. */
export class Reader {
  readonly view: DataView;
  #at = 0;

  constructor(readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  get offset(): number {
    return this.#at;
  }

  get left(): number {
    return this.bytes.length - this.#at;
  }

  /** Passes `count` bytes, and says where they start. */
  take(count: number): number {
    if (count > this.left) throw new RangeError("a message is cut short");
    this.#at += count;
    return this.#at - count;
  }
}

/** Bytes to send, in a buffer that grows. */
export class Writer {
  bytes = new Uint8Array(64);
  view = new DataView(this.bytes.buffer);
  length = 0;

  /** Makes room for `count` bytes, and says where they start. It may replace `bytes` and `view`. */
  extend(count: number): number {
    if (this.length + count > this.bytes.length) {
      const larger = new Uint8Array(2 * (this.length + count));
      larger.set(this.bytes);
      this.bytes = larger;
      this.view = new DataView(larger.buffer);
    }
    this.length += count;
    return this.length - count;
  }
}

/** Encodes one value. */
export function encode<T>(codec: Codec<T>, value: T): Uint8Array<ArrayBuffer> {
  const writer = new Writer();
  codec.write(writer, value);
  return writer.bytes.slice(0, writer.length);
}

/** Decodes bytes that hold exactly one value. */
export function decode<T>(codec: Codec<T>, bytes: Uint8Array): T {
  const reader = new Reader(bytes);
  const value = codec.read(reader);
  if (reader.left > 0) throw new RangeError("a message has bytes left over");
  return value;
}

/** A codec that writes `T` as the `W` of another. */
export function converted<T, W>(wire: Codec<W>, fromWire: (value: W) => T, toWire: (value: T) => W): Codec<T> {
  return { read: (from) => fromWire(wire.read(from)), write: (to, value) => wire.write(to, toWire(value)) };
}

function checkInteger(value: number, least: number, most: number): void {
  if (!Number.isInteger(value) || value < least || value > most) {
    throw new RangeError(`${value} is not a whole number from ${least} to ${most}`);
  }
}

export const u8: Codec<number> = {
  read: (from) => from.view.getUint8(from.take(1)),
  write(to, value) {
    checkInteger(value, 0, 255);
    const at = to.extend(1);
    to.bytes[at] = value;
  },
};

function varint(most: number): Codec<number> {
  return {
    read(from) {
      let value = 0;
      for (let weight = 1; weight <= most; weight *= 128) {
        const byte = u8.read(from);
        value += (byte & 127) * weight;
        if (byte < 128 && value <= most) return value;
      }
      throw new RangeError("a number is too large");
    },
    write(to, value) {
      checkInteger(value, 0, most);
      let rest = value;
      for (; rest >= 128; rest = Math.floor(rest / 128)) u8.write(to, 128 + (rest % 128));
      u8.write(to, rest);
    },
  };
}

export const u32 = varint(0xffff_ffff);
/** A `u64` that counts something, and so stays within a JavaScript number. */
export const count = varint(Number.MAX_SAFE_INTEGER);

/** A `u64` all of whose bits matter. */
export const u64: Codec<bigint> = {
  read(from) {
    let value = 0n;
    for (let shift = 0n; shift < 64n; shift += 7n) {
      const byte = u8.read(from);
      value |= BigInt(byte & 127) << shift;
      if (byte < 128 && value === BigInt.asUintN(64, value)) return value;
    }
    throw new RangeError("a number is too large");
  },
  write(to, value) {
    if (value !== BigInt.asUintN(64, value)) throw new RangeError(`${value} does not fit 64 unsigned bits`);
    let rest = value;
    for (; rest >= 128n; rest >>= 7n) u8.write(to, 128 + Number(rest & 127n));
    u8.write(to, Number(rest));
  },
};

export const i32: Codec<number> = converted(
  u32,
  (zigzag) => (zigzag >>> 1) ^ -(zigzag & 1),
  (value) => {
    checkInteger(value, -(2 ** 31), 2 ** 31 - 1);
    return ((value << 1) ^ (value >> 31)) >>> 0;
  },
);

export const bool: Codec<boolean> = converted(
  u8,
  (byte) => {
    checkInteger(byte, 0, 1);
    return byte === 1;
  },
  Number,
);

function float(size: 4 | 8): Codec<number> {
  const [get, set] = size === 4 ? (["getFloat32", "setFloat32"] as const) : (["getFloat64", "setFloat64"] as const);
  return {
    read: (from) => from.view[get](from.take(size), true),
    write(to, value) {
      if (!Number.isFinite(value)) throw new RangeError(`${value} is not a finite number`);
      const at = to.extend(size);
      to.view[set](at, value, true);
    },
  };
}

export const f32 = float(4);
export const f64 = float(8);

/** A fixed number of bytes, with no length before them. */
export function byteArray(length: number): Codec<Uint8Array> {
  return {
    read(from) {
      const at = from.take(length);
      return from.bytes.slice(at, at + length);
    },
    write(to, value) {
      checkInteger(value.length, length, length);
      const at = to.extend(length);
      to.bytes.set(value, at);
    },
  };
}

export const bytes: Codec<Uint8Array> = {
  read: (from) => byteArray(u32.read(from)).read(from),
  write(to, value) {
    u32.write(to, value.length);
    byteArray(value.length).write(to, value);
  },
};

export const text: Codec<string> = converted(
  bytes,
  (utf8) => new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(utf8),
  (value) => new TextEncoder().encode(value),
);

export function option<T>(some: Codec<T>): Codec<T | null> {
  return {
    read: (from) => (bool.read(from) ? some.read(from) : null),
    write(to, value) {
      bool.write(to, value !== null);
      if (value !== null) some.write(to, value);
    },
  };
}

export function list<T>(item: Codec<T>): Codec<T[]> {
  return {
    read(from) {
      // Items are pushed as they are read, so a false length allocates nothing.
      const items: T[] = [];
      for (let left = u32.read(from); left > 0; left--) items.push(item.read(from));
      return items;
    },
    write(to, items) {
      u32.write(to, items.length);
      for (const each of items) item.write(to, each);
    },
  };
}

export function tuple<T extends unknown[]>(...parts: { [K in keyof T]: Codec<T[K]> }): Codec<T> {
  return {
    read: (from) => parts.map((part) => part.read(from)) as T,
    write(to, values) {
      for (const [index, part] of parts.entries()) part.write(to, values[index]);
    },
  };
}

export function struct<T extends object>(fields: { [K in keyof T]: Codec<T[K]> }): Codec<T> {
  const names = Object.keys(fields) as (keyof T)[];
  return {
    read(from) {
      const value = {} as T;
      for (const name of names) value[name] = fields[name].read(from);
      return value;
    },
    write(to, value) {
      for (const name of names) fields[name].write(to, value[name]);
    },
  };
}

/** A number that names no variant in this release. It starts `offset` bytes into what was read. */
export class UnknownVariant extends RangeError {
  constructor(
    tag: number,
    readonly offset: number,
  ) {
    super(`a message has the unknown tag ${tag}`);
  }
}

/** The variants of an enum in their order on the wire, with `null` for one that holds nothing. */
type Variants = Record<string, Codec<unknown> | null>;
type Variant<V> = { [K in keyof V]: V[K] extends null ? K : { [Name in K]: Value<V[K]> } }[keyof V];

/** An enum: a variant is its name, or an object whose one key is its name. */
export function variants<V extends Variants>(all: V): Codec<Variant<V>> {
  const entries = Object.entries(all);
  return {
    read(from) {
      const { offset } = from;
      const tag = u32.read(from);
      const entry = entries[tag];
      if (!entry) throw new UnknownVariant(tag, offset);
      const [name, content] = entry;
      return (content ? { [name]: content.read(from) } : name) as Variant<V>;
    },
    write(to, value) {
      const [name, content] = typeof value === "string" ? [value] : (Object.entries(value as object)[0] ?? []);
      const tag = entries.findIndex(([each]) => each === name);
      if (tag < 0) throw new RangeError(`${name} is none of ${Object.keys(all).join(", ")}`);
      u32.write(to, tag);
      entries[tag]?.[1]?.write(to, content);
    },
  };
}
