/** The inspector shows what the server says happened, and nothing else. */

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import type { CorrectedMember } from "../../src/corrections.js";
import { enter, type Machine, test } from "../support.js";
import {
  connecting,
  drag,
  fact,
  logOf,
  pointAt,
  Script,
  tickShown,
  tracedTicks,
  upTo,
  waitForTick,
  written,
} from "./inspector-support.js";

const STEP = { op: "step" };
const BOX = { op: "add", id: "box", shape: { box: [12, 20] }, at: [104, 54] };
const move = (x: number, y = 0) => ({ op: "move", id: "box", by: [x, y] });
const place = (x: number, y: number) => ({ op: "place", id: "box", at: [x, y] });
const steps = (count: number) => Array(count).fill(STEP);

type Met = { b: string; cell: number[] }[];

/** The lines that the log owes for the answers to steps of a room whose one body meets only tiles. */
function linesOf(answers: { tick?: number; entered: Met; exited: Met; hits: Met }[]): string[] {
  return answers.flatMap(({ tick, entered = [], exited = [], hits = [] }) =>
    Object.entries({ enter: entered, exit: exited, hit: hits }).flatMap(([kind, all]) =>
      all.map(({ b, cell }) => `${tick} ${kind} 0v1 → ${b.replace("tile:", "")} (${cell.join(", ")})`),
    ),
  );
}

/** A stepped corridor with a box in it, open in the page with hits listed. */
async function openCorridor(machine: Machine, page: Page, ...args: string[]) {
  const server = await machine.serveCorridor("--set", "room.stepped=true", ...args);
  const script = new Script(machine, server);
  await script.run(BOX);
  await page.goto(server.url);
  await expect(page.locator("#tick")).toHaveText("1 in view · tick 0");
  await page.getByText("Hit", { exact: true }).click();
  return { server, script };
}

/** Zooms in on the corridor's far end until no body is in view, and fits it again. */
async function lookAwayAndBack(page: Page, meanwhile: () => Promise<unknown>): Promise<void> {
  await pointAt(page, 300, 20);
  await page.mouse.wheel(0, -1500);
  await expect(page.locator("#tick")).toHaveText(/^0 in view/);
  await meanwhile();
  await page.keyboard.press("f");
  await expect(page.locator("#tick")).toHaveText(/^1 in view/);
}

test("looking away, pausing and reloading are not events, and what happens out of view is", async ({
  machine,
  page,
}) => {
  const { script } = await openCorridor(machine, page);
  const answers = await script.run(move(64), STEP);
  await lookAwayAndBack(page, async () => answers.push(...(await script.run(STEP, move(-64), STEP, move(64), STEP))));
  expect(linesOf(answers)).toHaveLength(3);
  await expect.poll(() => logOf(page)).toEqual(linesOf(answers));

  await page.keyboard.press("p");
  await lookAwayAndBack(page, () => script.run(STEP));
  await page.keyboard.press("p");
  await expect(page.getByRole("button", { name: "Step" })).toBeEnabled();
  expect(await logOf(page)).toEqual(linesOf(answers));

  await page.reload();
  await expect(page.locator("#totals")).toContainText("1 contact");
  const last = await script.run(move(64), STEP);
  await expect.poll(() => logOf(page)).toEqual(linesOf(last));
});

test("in a crowded room, coming into view is not an event either", async ({ machine, page }) => {
  const { server, script } = await openCorridor(machine, page);
  await script.run(move(64), STEP);
  const backend = await enter(await page.context().newPage(), server, {
    role: "backend",
    watch: { bodies: false, events: "none" },
  });
  await backend.evaluate((client) =>
    client.add(Array.from({ length: 2100 }, (_, n) => ({ shape: "point", at: { x: 9000 + n, y: 0 } }))),
  );
  await page.bringToFront();
  await page.reload();
  await expect(page.locator("#tick")).toHaveText("1 in view · tick 1");
  await expect(page.locator("#hint")).not.toContainText("Zoom in");
  await page.keyboard.press("p");
  await drag(page, [168, 54]);
  await lookAwayAndBack(page, () => expect(page.locator("#facts")).toContainText("out of view"));
  await script.run({ op: "pause", paused: true }, STEP);
  const last = linesOf(await script.run(move(64), STEP)).slice(-1);
  expect(last).toEqual([expect.stringContaining("exit")]);
  await expect.poll(() => logOf(page)).toEqual(last);
});

test("hits on two walls are both listed, and sliding along one is listed once", async ({ machine, page }) => {
  const { script } = await openCorridor(machine, page);
  await script.run({ op: "set_tile", cell: [4, 3], kind: "solid" }, { op: "set_tile", cell: [8, 3], kind: "solid" });
  const walls = await script.run(place(40, 53), move(40), STEP, place(104, 53), move(40), STEP);
  const floor = await script.run(place(200, 54), move(10, 5), STEP);
  const repeats = await script.run(move(10, 5), STEP, move(10, 5), STEP);
  expect([walls, floor, repeats].map((answers) => linesOf(answers).length)).toEqual([2, 1, 2]);
  await waitForTick(page, 5);
  expect(await logOf(page)).toEqual(linesOf([...walls, ...floor]));
});

test("a paused room shows a backend's changes at once", async ({ machine, page }) => {
  const { script } = await openCorridor(machine, page);
  await drag(page, [104, 54]);
  const [, { at }] = await script.run(place(250, 33), { op: "get", id: "0v1" });
  await expect(fact(page, "Position")).toHaveText(written(at));
  await script.run({ ...BOX, id: "1v1" }, { ...BOX, id: "0v1" });
  await expect(page.locator("#tick")).toHaveText("3 in view · tick 0");
  await script.run({ op: "remove", id: "box" });
  await expect(page.locator("#tick")).toHaveText("2 in view · tick 0");
});

test("a step after a long pause is one tick's moves, and bots' corrections are shown", async ({ machine, page }) => {
  const server = await machine.serve();
  machine.start("carom", "bots", ...connecting(server), "--clients", "2", "--seconds", "100");
  const watcher = await enter(await page.context().newPage(), server, { role: "backend" });
  const places = () => watcher.evaluate(({ scene }) => [...scene.bodies.values()].map(({ state }) => state.at));
  const botsNow = async () =>
    (await watcher.evaluate((client) => client.stats())).members.filter(({ role }) => role === "player");
  await page.bringToFront();
  await page.goto(server.url);
  await expect(page.locator("#tick")).toContainText("2 in view");
  const { tick } = await watcher.evaluate((client) => client.step());
  await expect.poll(() => tickShown(page)).toBeGreaterThan(tick + 30);
  await page.keyboard.press("p");
  // The first step takes the moves that were on their way as the room stopped.
  await expect(page.locator("#clients tr", { hasText: "bot 1" })).toContainText("B/s");
  await page.keyboard.press(".");

  // The server counts bytes once a second, so two changes of the count are a pause of over a second.
  const received = new Set<number | undefined>();
  await expect
    .poll(async () => received.add((await botsNow())[0]?.link.bytesReceived).size, { intervals: [100] })
    .toBe(3);
  const [, earlier = 0, later = 0] = received;
  expect(later - earlier).toBeLessThan(16 * 1024);
  const [before, stopped] = [await places(), await tickShown(page)];
  await page.keyboard.press(".");
  await expect.poll(() => watcher.evaluate(({ scene }) => scene.tick)).toBe(stopped + 1);
  const jumps = (await places()).map(({ x, y }, n) => Math.hypot(x - (before[n]?.x ?? 0), y - (before[n]?.y ?? 0)));
  expect(Math.max(...jumps)).toBeGreaterThan(0);
  expect(Math.max(...jumps)).toBeLessThan(6);

  // A bot cannot foresee a backend's move of its body.
  await page.keyboard.press("p");
  await expect(async () => {
    await watcher.evaluate(async (client) => {
      const motion = { by: { x: 3, y: -3 }, turn: 0, drop: false };
      await client.command({ move: [...client.scene.bodies.keys()].map((body) => [body, motion]) });
    });
    expect((await botsNow())[0]).toHaveProperty("corrections");
  }).toPass();
  await expect(async () => {
    const [bot]: CorrectedMember[] = await botsNow();
    const { count = 0, largest = 0 } = bot?.corrections ?? {};
    const cell = page
      .locator("#clients tr", { hasText: bot?.name ?? "" })
      .locator("td")
      .last();
    await expect(cell).toHaveText(`${count} ≤ ${Number(largest.toPrecision(3))}`, { timeout: 1000 });
  }).toPass();
});

test("a restore drops the abandoned ticks, and its standing contacts are not enters", async ({ machine, page }) => {
  const { script } = await openCorridor(machine, page);
  await script.run(move(64), STEP, STEP, { op: "save" }, ...steps(8));
  await expect.poll(() => tracedTicks(page)).toEqual(upTo(10));
  await script.run({ op: "restore" });
  await waitForTick(page, 2);
  await expect.poll(() => tracedTicks(page)).toEqual(upTo(2));
  await script.run(...steps(3));
  await waitForTick(page, 5);
  expect(await logOf(page)).toEqual(["2 note restored, from tick 10", "3 note enters not known for this tick"]);
  await script.run({ op: "restore" }, ...steps(5), { op: "restore" }, ...steps(4));
  await expect.poll(() => tracedTicks(page)).toEqual(upTo(6));
  await page.reload();
  await waitForTick(page, 6);
  await expect.poll(() => tracedTicks(page)).toEqual(upTo(6));
});

test("a recording has the live log however the slider moves, and its flaws are marked", async ({ machine, page }) => {
  const { server, script } = await openCorridor(machine, page, "--record", machine.path("recordings"));
  const answers = await script.run(move(64), STEP);
  for (let tick = 1; tick < 601; tick += 50) {
    await script.run(
      ...Array(50)
        .fill([move(0, 1), STEP])
        .flat(),
    );
    await waitForTick(page, tick + 50);
  }
  answers.push(...(await script.run(move(61), STEP)));
  await waitForTick(page, 602);
  const live = await logOf(page);
  expect(live).toEqual([linesOf(answers)[0], expect.stringMatching(/^2 hit/), linesOf(answers)[1]]);
  script.program.child.stdin.end();
  server.program.child.kill("SIGTERM");
  await server.program.exit;

  const file = machine.path(`recordings/${readdirSync(machine.path("recordings"))[0]}`);
  const view = async (...files: string[]) => {
    await page.goto(await machine.start("carom", "replay", ...files, "--view").url());
    await waitForTick(page, 1);
  };
  await view(file);
  await page.getByText("Hit", { exact: true }).click();
  await expect(page.locator("#flaw")).toBeHidden();
  for (const tick of [602, 300, 602, 1, 250, 500, 602]) {
    await page.getByLabel("Tick").fill(String(tick));
    await waitForTick(page, tick);
    expect(await logOf(page)).toEqual(live.filter((line) => Number.parseInt(line, 10) <= tick));
  }
  await expect.poll(() => tracedTicks(page)).toEqual(upTo(602));
  await page.setViewportSize({ width: 390, height: 844 });
  expect((await page.getByLabel("Tick").boundingBox())?.width).toBeGreaterThan(300);
  await page.getByLabel("Tick").fill("7");
  await page.getByLabel("Tick").press(".");
  await waitForTick(page, 8);

  const [bytes, copy] = [readFileSync(file), machine.path("copy.caromrec")];
  writeFileSync(copy, bytes.subarray(0, -3));
  const summaries = machine.run("carom", "replay", "--json", file, copy).split("\n");
  expect(summaries.map((line) => JSON.parse(line).cut_short)).toEqual([false, true]);
  await view(file, copy);
  await expect(page.locator("#flaw")).toContainText("cut short");
  bytes.writeFloatLE(60, bytes.lastIndexOf(Buffer.from(Float32Array.of(61).buffer)));
  writeFileSync(copy, bytes);
  await view(copy);
  await expect(page.locator("#flaw")).toContainText("tick 602 does not have the recorded hash");
});

test("of two tabs that play, only a tab's own character is 'you'", async ({ machine, page }) => {
  const server = await machine.serveCorridor();
  await page.goto(`${server.url}?play`);
  await expect(fact(page, "Flags")).toHaveText("grounded");
  await page.keyboard.down("ArrowRight");
  await expect(fact(page, "Flags")).toHaveText("grounded, wall");
  const other = await page.context().newPage();
  await other.goto(`${server.url}?play`);
  await expect(fact(other, "Owner")).toHaveText("you");
  await drag(other, [298, 54]);
  await expect(fact(other, "Owner")).toHaveText(/^player \d+$/);
  await expect(fact(page, "Owner")).toHaveText("you");
});
