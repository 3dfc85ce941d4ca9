/** The example game, started as its manual says. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { BINARIES, REPOSITORY } from "../../web/test/support.js";
import { DIST, expect, type Page, test } from "./support.js";

const [OWN, OTHER] = ["92,200,255,255", "255,122,112,255"];

function colourAt(page: Page, x: number, y: number): Promise<string | undefined> {
  const read = (canvas: HTMLCanvasElement, at: { x: number; y: number }) =>
    canvas.getContext("2d")?.getImageData(at.x, at.y, 1, 1).data.join();
  return page.locator("canvas").evaluate(read, { x, y });
}

async function logIn(page: Page, url: string, name: string): Promise<void> {
  await page.goto(url);
  await page.getByLabel("Name").fill(name);
  await page.getByRole("button").click();
}

test("two players log in, and one shoots the other", async ({ page: ada, context }, info) => {
  const env = {
    ...process.env,
    CAROM_BINARIES: BINARIES,
    CAROM_PREDICTOR: join(DIST, "wasm/src/predictor.wasm"),
    PORT: "0",
  };
  const game = spawn("npm", ["run", "shooter"], { cwd: join(REPOSITORY, "clients/web"), env, detached: true });
  const ended = once(game, "close");
  const signalAll = (signal: string) => game.pid && game.exitCode === null && process.kill(-game.pid, signal);
  let output = "";
  for (const stream of [game.stdout, game.stderr]) stream.on("data", (text) => (output += text));
  try {
    await expect.poll(() => output).toMatch(/Play at \S+ /);
    const url = output.match(/Play at (\S+) /)?.[1] ?? "";
    await logIn(ada, url, "<ada>");
    await expect(ada.locator("#status")).toContainText("a name is");
    await logIn(ada, url, "ada");
    await expect(ada.locator("#scores")).toHaveText("ada: 0 (100%)");
    await expect(ada.locator("#status")).toContainText("webtransport");

    const bob = await context.newPage();
    await bob.addInitScript(() => Object.assign(globalThis, { WebTransport: undefined }));
    await logIn(bob, url, "bob");
    await expect(bob.locator("#scores")).toHaveText("ada: 0 (100%), bob: 0 (100%)");
    await expect(bob.locator("#status")).toContainText("websocket");

    // He backs into the wall, where he stays in her line of fire. With the server stopped, only prediction shows it.
    signalAll("SIGSTOP");
    await bob.keyboard.down("d");
    await expect.poll(() => colourAt(bob, 604, 80)).toBe(OWN);
    await bob.keyboard.up("d");
    expect(await colourAt(ada, 560, 80)).toBe(OTHER);
    signalAll("SIGCONT");
    await expect.poll(() => colourAt(ada, 604, 80)).toBe(OTHER);
    const shootUntil = (scores: RegExp) =>
      expect(async () => {
        await ada.locator("canvas").click({ position: { x: 598, y: 80 } });
        await expect(bob.locator("#scores")).toHaveText(scores, { timeout: 200 });
      }).toPass({ intervals: [0] });
    await shootUntil(/bob: 0 \(\d\d%\)|ada: 1/);
    await ada.screenshot({ path: info.outputPath("shooter.png"), clip: { x: 380, y: 0, width: 680, height: 520 } });
    await shootUntil(/^ada: 1 \(100%\), bob: 0 \(100%\)$/);
  } finally {
    signalAll("SIGCONT");
    signalAll("SIGINT");
    await ended;
  }
});
