/** Real programs for the browser to talk to. `CAROM_BINARIES` names their folder, if it is not `target/release`. */

import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test as base, expect, type JSHandle, type Page } from "@playwright/test";
import { buildSync } from "esbuild";
import type { Client, ClientEvent, Options, Role } from "../src/index.js";

declare global {
  /** What `openLibrary` puts in a page. */
  var carom: typeof import("../src/index.js");
  var trials: typeof import("./trials.js");
  var transports: WebTransport[];
}

export const REPOSITORY = resolve(import.meta.dirname, "../../..");
export const BINARIES = process.env.CAROM_BINARIES ?? join(REPOSITORY, "target/release");

/** A running program, with all that it has printed. */
export class Program {
  readonly child: ChildProcessWithoutNullStreams;
  readonly exit: Promise<unknown>;
  stdout = "";
  stderr = "";

  constructor(name: string, args: string[]) {
    this.child = spawn(join(BINARIES, name), args, { env: {} });
    this.exit = once(this.child, "close").then(([status]) => status);
    for (const stream of ["stdout", "stderr"] as const) {
      this.child[stream].on("data", (text) => {
        this[stream] += text;
      });
    }
  }

  /** The address of the page that it says it serves. */
  async url(): Promise<string> {
    const pattern = /http:\/\/\S+(?=\s)/;
    await expect.poll(() => this.stdout + this.stderr).toMatch(pattern);
    return (this.stdout + this.stderr).match(pattern)?.[0] ?? "";
  }
}

export interface Server {
  program: Program;
  url: string;
  address: string;
  pins: string[];
  /** The URL of its plain WebSocket. */
  socket: string;
}

/** The programs and files of one test. */
export class Machine {
  readonly #programs: Program[] = [];

  constructor(readonly folder: string) {
    mkdirSync(folder, { recursive: true });
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  start(name: string, ...args: string[]): Program {
    const program = new Program(name, args);
    this.#programs.push(program);
    return program;
  }

  run(name: string, ...args: string[]): string {
    return execFileSync(join(BINARIES, name), args, { encoding: "utf8" }).trim();
  }

  async serve(...args: string[]): Promise<Server> {
    const ready = this.path(`ready-${this.#programs.length}.json`);
    const program = this.start("carom-server", "--listen", "127.0.0.1:0", "--ready-file", ready, ...args);
    await expect.poll(() => existsSync(ready) || program.stderr).toBe(true);
    const { quic, http, websocket, cert_sha256 } = JSON.parse(readFileSync(ready, "utf8"));
    return { program, url: `http://${http}/`, address: quic, pins: [cert_sha256], socket: `ws://${websocket}/carom` };
  }

  /** Serves a corridor of 16-unit tiles: its floor is at y = 64, its far wall at x = 304, and a hazard at x = 160. */
  serveCorridor(...args: string[]): Promise<Server> {
    const rows = ["1".repeat(20), ...Array(2).fill(`1${"0".repeat(18)}1`), "10000000002000000001", "1".repeat(20)];
    const map = `<map orientation="orthogonal" width="20" height="5" tilewidth="16" tileheight="16">
      <tileset firstgid="1" name="kinds" tilewidth="16" tileheight="16"><tile id="1" type="hazard"/></tileset>
      <layer name="Collision" width="20" height="5"><data encoding="csv">${[...rows.join("")]}</data></layer>
      <objectgroup name="Markers"><object name="start" type="spawn" x="40" y="40"><point/></object></objectgroup>
    </map>`;
    writeFileSync(this.path("corridor.tmx"), map);
    return this.serve("--level", this.path("corridor.tmx"), ...args);
  }

  /** Serves the corridor to those with a token, and gives a player's. A signal drains it in a second. */
  async serveGuardedCorridor(): Promise<[Server, string]> {
    const token = this.mint("main", "player", "--player", "ada");
    return [await this.serveCorridor("--token-keys", this.path("keys.json"), "--drain-seconds", "1"), token];
  }

  /** Makes a key file if there is none, and a token from it. */
  mint(room: string, role: Role, ...args: string[]): string {
    const keys = this.path("keys.json");
    if (!existsSync(keys)) this.run("carom-server", "token", "key", keys);
    return this.run("carom-server", "token", "mint", "--keys", keys, "--room", room, "--role", role, ...args);
  }

  async stop(): Promise<void> {
    for (const { child } of this.#programs) child.kill("SIGKILL");
    await Promise.all(this.#programs.map(({ exit }) => exit));
  }
}

export const test = base.extend<{ machine: Machine }>({
  machine: async ({ context }, use, info) => {
    const errors: unknown[] = [];
    context.on("weberror", (thrown) => errors.push(thrown.error()));
    const machine = new Machine(info.outputPath("files"));
    await use(machine);
    await machine.stop();
    expect(errors).toEqual([]);
  },
});

export const library = buildSync({
  stdin: {
    contents: `import * as carom from "./index.js"; import * as trials from "../test/trials.js";
      Object.assign(globalThis, { carom, trials })`,
    resolveDir: join(REPOSITORY, "clients/web/src"),
  },
  bundle: true,
  write: false,
}).outputFiles[0]?.text;

/** Opens an empty page of `url`'s origin, with the client library in it and its transports where a test can cut them. */
export async function openLibrary(page: Page, url: string): Promise<void> {
  await page.goto(`${url}healthz`);
  await page.evaluate(library ?? "");
  await page.evaluate(() => {
    globalThis.transports = [];
    globalThis.WebTransport = class extends WebTransport {
      constructor(...args: ConstructorParameters<typeof WebTransport>) {
        super(...args);
        transports.push(this);
      }
    };
  });
}

/** Joins a room from a page, which is given the library first if it is still blank. */
export async function enter(page: Page, server: Server, options: Partial<Options>): Promise<JSHandle<Client>> {
  if (page.url() === "about:blank") await openLibrary(page, server.url);
  const { address, pins } = server;
  return page.evaluateHandle((all) => globalThis.carom.connect(all), { address, pins, ...options });
}

/** Polls a client until it has given an event of this type, and gives all that came meanwhile. */
export function eventsUntil(client: JSHandle<Client>, type: ClientEvent["type"]): Promise<ClientEvent[]> {
  return client.evaluate(async (client, type) => {
    const events = client.poll();
    while (!events.some((event) => event.type === type)) {
      await new Promise((resolve) => setTimeout(resolve, 10));
      events.push(...client.poll());
    }
    return events;
  }, type);
}

/** Fills a room with balls that never stop, spread evenly over the free space of its level. */
export function addBalls(backend: JSHandle<Client>, count: number): Promise<void> {
  return backend.evaluate(async (client, count) => {
    const { min, max } = client.scene.level?.bounds ?? { min: { x: 0, y: 0 }, max: { x: 1, y: 1 } };
    const shape = { circle: 6 };
    for (let [added, tried] = [0, 0]; added < count; tried += count) {
      const places = Array.from({ length: count }, (_, n) => ({
        x: min.x + (((tried + n) * 0.754877666) % 1) * (max.x - min.x),
        y: min.y + (((tried + n) * 0.569840291) % 1) * (max.y - min.y),
      }));
      const found = await client.probe(
        places.map((at) => ({ overlap: { shape, pose: { at, angle: 0 }, want: "any" } })),
        { bodies: false },
      );
      const isFree = found.map((one) => "overlaps" in one && one.overlaps.length === 0);
      const free = places.filter((_, n) => isFree[n]);
      const balls = free.slice(0, count - added).map((at, n) => ({
        shape,
        at,
        ball: { bounce: 1, velocity: { x: 60 * Math.cos(n), y: 60 * Math.sin(n) } },
      }));
      added += (await client.add(balls)).length;
    }
  }, count);
}
