/** The readers of Tiled and LDtk maps. A game that ships baked levels never loads them. */

import { bool, bytes, f32, list, option, struct, text, tuple, type Value, variants } from "../../web/src/postcard.js";
import { compile, download, Instance, type WasmSource } from "./instance.js";

/** How to read a map. */
export interface ReadOptions {
  /** Gives the map, and each file that it refers to. By default they are fetched, or in Node read from disk. */
  read?: (path: string) => Uint8Array | string | Promise<Uint8Array | string>;
  /** The text of a rules file, in place of the default rules. */
  rules?: string;
  /** The length of a pixel in the level's units. */
  scale?: number;
  /** Makes y point up. */
  yUp?: boolean;
  /** `readers.wasm`, if it is not beside this script. */
  wasm?: WasmSource;
}

/** A map that has been read. */
export interface ReadLevel {
  /** The baked level, for `createWorld` or a `.carom` file. */
  level: Uint8Array;
  /** What in the map was doubtful. */
  warnings: string[];
}

const Contents = variants({ found: bytes, missing: text });
const Job = struct({
  name: text,
  map: bytes,
  files: list(tuple(text, Contents)),
  rules: option(text),
  scale: option(f32),
  yUp: option(bool),
});
const Outcome = variants({ read: struct({ level: bytes, warnings: list(text) }), wanted: list(text) });

/** Reads the map at a path or a URL, which may end in `#Name` to pick one level of a project or a world. */
export async function readLevel(address: string, options: ReadOptions = {}): Promise<ReadLevel> {
  const { read = download, rules = null, scale = null, yUp = null, wasm } = options;
  // The readers join paths, which would spoil a URL's two slashes.
  const origin = address.match(/^[a-z]+:\/\/[^/]*/)?.[0] ?? "";
  const name = address.slice(origin.length);
  const contentsOf = async (path: string): Promise<Uint8Array> => {
    const contents = await read(origin + path);
    return typeof contents === "string" ? new TextEncoder().encode(contents) : contents;
  };
  // The readers decide whether a map can do without a file.
  const attempt = async (path: string): Promise<[string, Value<typeof Contents>]> => {
    try {
      return [path, { found: await contentsOf(path) }];
    } catch (error) {
      return [path, { missing: error instanceof Error ? error.message : String(error) }];
    }
  };

  const loading = compile(wasm ?? new URL("./readers.wasm", import.meta.url)).then(Instance.of);
  const [instance, map] = await Promise.all([loading, contentsOf(name.replace(/(\.\w+)#.*$/, "$1"))]);
  const run = instance.bind("read", Job, Outcome);
  const job: Value<typeof Job> = { name, map, files: [], rules, scale, yUp };
  for (;;) {
    const outcome = run(job);
    if ("read" in outcome) return outcome.read;
    job.files.push(...(await Promise.all([...new Set(outcome.wanted)].map(attempt))));
  }
}
