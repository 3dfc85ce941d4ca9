/** Runs `carom-server` for as long as this process lives. */

import { spawn } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SPEED } from "./shared.js";
import { KEY_SET } from "./tokens.js";

/** What the server's ready file holds. */
interface Ready {
  quic: string;
  http: string;
  websocket: string;
}

/** It is built first, unless `CAROM_BINARIES` names a folder that has it. */
export async function startServer(): Promise<Ready> {
  const folder = mkdtempSync(join(tmpdir(), "carom-shooter-"));
  const [keys, ready] = [join(folder, "keys.json"), join(folder, "ready.json")];
  writeFileSync(keys, JSON.stringify(KEY_SET));
  // Only the backend makes bodies. A little spare speed lets late moves catch up.
  const rules = ["max_bodies=0", `speed=${1.25 * SPEED}`].flatMap((rule) => ["--set", `room.players.${rule}`]);
  const flags = [
    "--listen",
    "127.0.0.1:0",
    "--level",
    "shooter/arena.tmx",
    "--token-keys",
    keys,
    "--ready-file",
    ready,
  ];
  const binaries = process.env.CAROM_BINARIES;
  const program = binaries ? join(binaries, "carom-server") : "cargo";
  const build = binaries ? [] : ["run", "--release", "--package", "carom-server", "--"];
  const child = spawn(program, [...build, ...flags, ...rules], { stdio: ["ignore", "ignore", "inherit"] });
  child.on("exit", (status) => process.exit(status ?? 1));
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill("SIGINT"));
  process.on("exit", () => {
    child.kill("SIGINT");
    rmSync(folder, { recursive: true });
  });
  while (!existsSync(ready)) await sleep(50);
  return JSON.parse(readFileSync(ready, "utf8"));
}
