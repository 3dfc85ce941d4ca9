/** Loading a module and calling it. `modules/abi` is the other end. */

import { CaromError } from "../../web/src/error.js";
import { bool, type Codec, decode, encode, tuple } from "../../web/src/postcard.js";
import type { PredictionPlan } from "../../web/src/prediction.js";
import { Fault } from "../../web/src/wire.js";

/** A `.wasm` file of this package: where it is, its bytes, or the compiled module. */
export type WasmSource = URL | string | BufferSource | WebAssembly.Module;

/** For a call that takes or gives nothing. */
export const nothing = tuple<[]>();

const LENGTH_BYTES = 4;
const compiled = new Map<string, Promise<WebAssembly.Module>>();

interface Exports {
  memory: WebAssembly.Memory;
  input(length: number): number;
  output(): number;
}

export class Instance {
  readonly #exports: Exports & Record<string, () => void>;
  readonly #errors: PredictionPlan["errors"];

  private constructor({ exports }: WebAssembly.Instance, errors: PredictionPlan["errors"]) {
    this.#errors = errors;
    this.#exports = exports as Exports & Record<string, () => void>;
  }

  static async of(module: WebAssembly.Module, errors: PredictionPlan["errors"] = CaromError): Promise<Instance> {
    return new Instance(await WebAssembly.instantiate(module), errors);
  }

  /** The module's memory, until its next call. */
  get memory(): ArrayBuffer {
    return this.#exports.memory.buffer;
  }

  /** One of the module's functions. It throws a `CaromError` for what it or its codec refuses. */
  bind<A, R>(name: string, takes: Codec<A>, gives: Codec<R>): (given: A) => R {
    return (given) => {
      const result = this.#call(name, this.#encode(takes, given));
      const [isFault, content] = [decode(bool, result.subarray(0, 1)), result.subarray(1)];
      if (!isFault) return decode(gives, content);
      const { code, message } = decode(Fault, content);
      throw new this.#errors(code, message);
    };
  }

  #call(name: string, input: Uint8Array): Uint8Array {
    const run = this.#exports[name];
    if (!run) throw new CaromError("version", `the module has no ${name}, so it is not this package's`);
    // Addresses come as signed numbers.
    const start = this.#exports.input(input.length) >>> 0;
    new Uint8Array(this.memory).set(input, start);
    run();
    const at = this.#exports.output() >>> 0;
    return new Uint8Array(this.memory, at + LENGTH_BYTES, new DataView(this.memory).getUint32(at, true));
  }

  #encode<A>(codec: Codec<A>, given: A): Uint8Array {
    try {
      return encode(codec, given);
    } catch (error) {
      throw new this.#errors(error instanceof RangeError ? "out_of_range" : "bad_command", (error as Error).message);
    }
  }
}

/** Compiles a module. One that is named by its address is fetched once. */
export async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (typeof source !== "string" && !(source instanceof URL)) {
    if (source instanceof ArrayBuffer || ArrayBuffer.isView(source)) return compileBytes("the bytes given", source);
    return source;
  }
  const address = String(source);
  const module = compiled.get(address) ?? download(address).then((bytes) => compileBytes(address, bytes));
  compiled.set(address, module);
  module.catch(() => compiled.delete(address));
  return module;
}

function compileBytes(name: string, bytes: ArrayBuffer | ArrayBufferView): Promise<WebAssembly.Module> {
  return WebAssembly.compile(bytes as BufferSource).catch((error: Error) => {
    throw new CaromError("unsupported", `${name} cannot be run as WebAssembly with SIMD: ${error.message}`);
  });
}

/** The contents of a URL. In Node it may be a `file:` URL, or a path. */
export async function download(address: string): Promise<Uint8Array> {
  try {
    // Not an import, which bundlers for browsers would try to resolve.
    const files = globalThis.process?.getBuiltinModule?.("node:fs/promises");
    if (files && !/^(https?|data|blob):/.test(address)) {
      return await files.readFile(address.startsWith("file:") ? new URL(address) : address);
    }
    const response = await fetch(address);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    throw new CaromError("bad_data", `cannot read ${address}: ${(error as Error).message}`);
  }
}
