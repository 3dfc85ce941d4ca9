/** CPU time a step beside other libraries, and the download sizes. Build the package first. */

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { loadavg } from "node:os";
import { fileURLToPath } from "node:url";
import { brotliCompressSync, gzipSync } from "node:zlib";
import * as carom from "./carom.js";
import * as check2d from "./check2d.js";
import { rapiers } from "./rapier.js";
import { scenes } from "./scenes.js";

const [WARM_ROUNDS, ROUNDS, STEPS] = [1, 5, 60];
/** How far a library's distance travelled may be from Carom's before it counts as playing another game. */
const TOLERANCE = 0.1;

/** Plays one round, and gives its CPU time a step in milliseconds. */
function play(contender, round) {
  const start = process.cpuUsage();
  for (let tick = round * STEPS; tick < (round + 1) * STEPS; tick++) contender.distance += contender.step(tick);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000 / STEPS;
}

for (const [scene, start] of Object.entries(scenes)) {
  const contenders = [];
  for (const [name, engine] of Object.entries({ carom, ...rapiers, check2d })) {
    contenders.push({ name, step: await start(engine), times: [], distance: 0 });
  }
  // They take turns, so that a change in the machine's load falls on all.
  for (let round = 0; round < WARM_ROUNDS + ROUNDS; round++) {
    for (const contender of contenders) contender.times.push(play(contender, round));
  }
  const median = ({ times }) => times.slice(WARM_ROUNDS).sort((a, b) => a - b)[ROUNDS >> 1];
  for (const contender of contenders) {
    const [time, distance] = [median(contender), contender.distance / contenders[0].distance];
    const ratio = time / median(contenders[0]);
    console.log(
      `${scene} ${contender.name}: ${time.toFixed(2)} ms, ${ratio.toFixed(2)}x, distance ${distance.toFixed(3)}`,
    );
    if (!(Math.abs(distance - 1) <= TOLERANCE)) process.exitCode = 1;
  }
}
console.log(`load average: ${loadavg()[0].toFixed(1)}`);

const near = (path) => fileURLToPath(new URL(path, import.meta.url));
const { buildSync } = createRequire(near("../../web/"))("esbuild");
const kilobytes = ({ length }) => `${(length / 1000).toFixed(0)} KB`;
const sizes = (bytes) => `${kilobytes(gzipSync(bytes, { level: 9 }))} (Brotli ${kilobytes(brotliCompressSync(bytes))})`;
const script = (path) =>
  buildSync({ entryPoints: [near(path)], bundle: true, minify: true, format: "esm", write: false });
for (const [entry, module] of Object.entries({ index: "world", levels: "readers", predictor: "predictor" })) {
  const wasm = readFileSync(near(`../dist/wasm/src/${module}.wasm`));
  console.log(`${module}.wasm: ${sizes(wasm)}, script ${sizes(script(`../src/${entry}.ts`).outputFiles[0].contents)}`);
}
console.log(`carom-client: ${sizes(script("../../web/src/index.ts").outputFiles[0].contents)}`);
