import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium, firefox } from "../../web/test/browsers.js";
import { REPOSITORY } from "../../web/test/support.js";
import { expect, test } from "./support.js";

const SCENE = "target/wasm/wasm32-unknown-unknown/release/scene.wasm";
const nativeTest = readFileSync(join(REPOSITORY, "core/tests/core/determinism.rs"), "utf8");
const pinned = nativeTest.match(/const PINNED.* ([\d_]+)\);/)?.[1]?.replaceAll("_", "");

async function digestAt(url: string): Promise<string> {
  const { instance } = await WebAssembly.instantiate(await (await fetch(url)).arrayBuffer());
  return String(BigInt.asUintN(64, (instance.exports.digest as () => bigint)()));
}

test("the determinism scene gives the native hash in Node", async () => {
  expect(await digestAt(`data:;base64,${readFileSync(join(REPOSITORY, SCENE), "base64")}`)).toBe(pinned);
});

test("the determinism scene gives the native hash in Chromium", async ({ page }) => {
  expect(await chromium(page)(digestAt, `/files/${SCENE}`)).toBe(pinned);
});

test("the determinism scene gives the native hash in Firefox", async ({ machine }) => {
  expect(await firefox(machine)(digestAt, `/files/${SCENE}`)).toBe(pinned);
});
