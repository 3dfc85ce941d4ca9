import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "../../web/test/support.js";
import { expect, openBlank, servePackage, test } from "./support.js";

const SCENE = "target/wasm/wasm32-unknown-unknown/release/scene.wasm";
const nativeTest = readFileSync(join(REPOSITORY, "core/tests/core/determinism.rs"), "utf8");
const pinned = nativeTest.match(/const PINNED.* ([\d_]+)\);/)?.[1]?.replaceAll("_", "");

async function digestOf(bytes: BufferSource): Promise<string> {
  const { instance } = await WebAssembly.instantiate(bytes);
  return String(BigInt.asUintN(64, (instance.exports.digest as () => bigint)()));
}

test("the determinism scene gives the native hash in Node", async () => {
  expect(await digestOf(readFileSync(join(REPOSITORY, SCENE)))).toBe(pinned);
});

test("the determinism scene gives the native hash in the browser", async ({ page }) => {
  await servePackage(page);
  await openBlank(page);
  const bytes = await page.evaluateHandle(async (path) => (await fetch(path)).arrayBuffer(), `/files/${SCENE}`);
  expect(await bytes.evaluate(digestOf)).toBe(pinned);
});
