/** The inspector's frame time with 10,000 moving bodies, on the map that `MAP` names. */

import { expect, type Page } from "@playwright/test";
import { addBalls, enter, test } from "../support.js";

const SECONDS = 4;

/** The times between frames, in rising order. If `moving`, the view is zoomed a little in every frame. */
function frameTimes(page: Page, moving: boolean): Promise<number[]> {
  return page.evaluate(
    async ({ seconds, moving }) => {
      const stamps = [await new Promise(requestAnimationFrame)];
      while (Math.max(...stamps) - Math.min(...stamps) < 1000 * seconds) {
        const wheel = { deltaY: stamps.length % 2 ? 5 : -5, clientX: 500, clientY: 400 };
        if (moving) document.querySelector("#bodies")?.dispatchEvent(new WheelEvent("wheel", wheel));
        stamps.push(await new Promise(requestAnimationFrame));
      }
      const times = stamps.slice(1).map((stamp, before) => stamp - (stamps[before] ?? 0));
      return times.sort((a, b) => a - b);
    },
    { seconds: SECONDS, moving },
  );
}

test("frame times", async ({ machine, page, context }) => {
  const server = await machine.serve("--level", process.env.MAP ?? "builtin:caverns", "--set", "room.substeps=1");
  const watch = { bodies: false, events: "none" } as const;
  const backend = await context.newPage();
  await addBalls(await enter(backend, server, { role: "backend", watch }), 10_000);
  await backend.close();
  await page.goto(server.url);
  await expect(page.locator("#tick")).toContainText("10,000 in view");
  await page.locator("#bodies").hover();

  const rows = [];
  for (const scroll of [0, -600, -600]) {
    await page.mouse.wheel(0, scroll);
    await frameTimes(page, false);
    for (const moving of [false, true]) {
      const times = await frameTimes(page, moving);
      const [median, p95] = [0.5, 0.95].map((part) => times[Math.floor(part * times.length)]?.toFixed(1));
      const inView = (await page.locator("#tick").innerText()).split(" ")[0];
      rows.push({ inView, camera: moving ? "moving" : "still", median, p95, fps: Math.round(times.length / SECONDS) });
    }
    await page.screenshot({ path: machine.path(`view-${rows.length / 2}.png`) });
  }
  console.table(rows);
});
