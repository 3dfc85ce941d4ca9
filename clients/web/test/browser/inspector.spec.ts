/** The inspector's page, as the server serves it. */

import { readdirSync, readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { addBalls, enter, type Machine, type Server, test } from "../support.js";
import { drag, fact, Script, tickShown, watchLabels } from "./inspector-support.js";

/** A paused corridor in which a box has slid through the hazard to (200, 54), in three ticks. */
async function stageSlide(machine: Machine, page: Page, ...args: string[]): Promise<Server> {
  const server = await machine.serveCorridor("--set", "room.stepped=true", ...args);
  const backend = await enter(await page.context().newPage(), server, { role: "backend", name: "<img src=x>" });
  await backend.evaluate(async (client) => {
    const [box = "0v0"] = await client.add([{ shape: { box: { x: 12, y: 20 } }, at: { x: 104, y: 54 } }]);
    for (let tick = 1; tick <= 3; tick++) {
      await client.command({ move: [[box, { by: { x: 32, y: 0 }, turn: 0, drop: false }]] });
      await client.step();
    }
  });
  await page.bringToFront();
  return server;
}

test("keys steer a character, and a Rust client in the room sees the same", async ({ machine, page }) => {
  const server = await machine.serveCorridor();
  const rust = new Script(machine, server);
  await rust.ask({ op: "step" });

  await page.goto(`${server.url}?play`);
  await expect(fact(page, "Position")).toHaveText(/^40, (54|53\.9\d)$/);
  await page.keyboard.down("ArrowRight");
  await expect(fact(page, "Flags")).toHaveText("grounded, wall");
  await page.keyboard.up("ArrowRight");
  await expect(fact(page, "Position")).toHaveText(/^(298|297\.9\d), (54|53\.9\d)$/);
  await expect(page.locator("#events li")).toHaveText([/exit.* → hazard \(10, 3\)/, /enter.* → hazard \(10, 3\)/]);

  const seen = await rust.ask({ op: "step" });
  expect(seen.entered).toMatchObject([{ b: "tile:hazard", cell: [10, 3] }]);
  expect(seen.exited).toMatchObject([{ a: seen.entered[0].a, b: "tile:hazard" }]);
  const { at } = await rust.ask({ op: "get", id: seen.entered[0].a });
  await expect(fact(page, "Position")).toHaveText(at.map((axis: number) => Math.round(axis * 100) / 100).join(", "));

  await page.keyboard.press("Space");
  await expect(page.locator("#latest")).toContainText(/hit.* → solid \(18, 0\)/);
  await page.getByLabel("Filter by text").fill("solid");
  await expect(page.locator("#events li")).toHaveCount(0);
  await page.getByText("Hit", { exact: true }).click();
  await expect(page.locator("#events")).toContainText("solid (19, ");
});

test("a body is clicked, a ray is dragged, and the room is stepped and resumed", async ({ machine, page }) => {
  const server = await stageSlide(machine, page);
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));
  await watchLabels(page);
  await page.goto(server.url);
  await expect(page.locator("#tick")).toHaveText("1 in view · tick 3");

  await drag(page, [200, 54]);
  await expect(fact(page, "Shape")).toHaveText("box 12 × 20");
  await expect(fact(page, "Position")).toHaveText("200, 54");
  await page.getByText("Ray tool").click();
  await drag(page, [284, 24], [316, 24]);
  await expect(page.locator("#bodies")).toHaveAttribute("title", /^solid \(19, 1\) at t = 0\.6/);
  await page.getByText("Markers").click();
  await expect(page.locator("#level")).toHaveAttribute("title", "start");

  await page.getByRole("button", { name: "Step" }).click();
  await expect.poll(() => tickShown(page)).toBe(4);
  await page.getByRole("button", { name: "Resume" }).click();
  await expect.poll(() => tickShown(page)).toBeGreaterThan(30);
  await page.getByRole("button", { name: "Pause" }).click();
  await expect(page.getByRole("button", { name: "Step" })).toBeEnabled();

  await expect(page.locator("#clients")).toContainText("<img src=x>");
  await expect(page.locator("img")).toHaveCount(0);
  expect(requested.filter((url) => !url.startsWith(server.url))).toEqual([]);
});

interface Span {
  name: string;
  ph: string;
  ts: number;
  dur: number;
}

/** Checks that ticks follow each other, and that each one's phases fill it. It gives the number of ticks. */
function checkTrace(path: string): number {
  const spans: Span[] = JSON.parse(readFileSync(path, "utf8")).traceEvents.filter(({ ph }: Span) => ph === "X");
  let [cursor, end] = [0, 0];
  for (const { name, ts, dur } of spans) {
    expect(ts).toBeGreaterThanOrEqual((name === "tick" ? end : cursor) - 1e-4);
    [cursor, end] = name === "tick" ? [ts, ts + dur] : [ts + dur, end];
    expect(cursor).toBeLessThanOrEqual(end + 1e-4);
  }
  expect(cursor).toBeCloseTo(end);
  expect(end).toBeGreaterThan(0);
  return spans.filter(({ name }) => name === "tick").length;
}

test("the profiler lists phases and clients, and exports a trace", async ({ machine, page }) => {
  await page.goto((await stageSlide(machine, page)).url);
  await expect(page.locator("#totals")).toContainText(/% of budget.*1 bod.*iB/);
  await expect(page.locator("#phases")).toContainText("publish");
  await expect(page.locator("#clients tr", { hasText: "inspector" })).toContainText(/[µm]s.*B\/s/);
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export trace" }).click();
  expect(checkTrace(await (await download).path())).toBe(3);
});

test("a recording opens with a time slider, and exports a trace", async ({ machine, page }) => {
  const server = await stageSlide(machine, page, "--record", machine.path("recordings"));
  server.program.child.kill("SIGINT");
  await server.program.exit;
  const file = machine.path(`recordings/${readdirSync(machine.path("recordings"))[0]}`);
  machine.run("carom", "replay", file, "--trace", machine.path("trace.json"));
  expect(checkTrace(machine.path("trace.json"))).toBe(3);

  await watchLabels(page);
  await page.goto(await machine.start("carom", "replay", file, "--view").url());
  await expect(page.locator("#tick")).toHaveText("1 in view · tick 1");
  await drag(page, [136, 54]);
  await page.getByLabel("Tick").fill("3");
  await expect(fact(page, "Position")).toHaveText("200, 54");
  await expect(page.locator("#events li")).toHaveText([/^3exit/, /^2enter/]);
  await page.getByLabel("Tick").fill("2");
  await expect(fact(page, "Position")).toHaveText("168, 54");
  await expect(page.locator("#events li")).toHaveText([/^2enter/]);

  await page.keyboard.down("Shift");
  await drag(page, [62, 50], [262, 50]);
  await expect(page.locator("#bodies")).toHaveAttribute("title", /^body \S+ at t = 0\.5$/);
  await page.getByRole("button", { name: "Resume" }).click();
  await expect(fact(page, "Position")).toHaveText("200, 54");
});

test("of many bodies, only those in view are drawn", async ({ machine, page }) => {
  const server = await machine.serve("--set", "room.stepped=true");
  const watch = { bodies: false, events: "none" } as const;
  await addBalls(await enter(await page.context().newPage(), server, { role: "backend", watch }), 2500);
  await page.bringToFront();
  await page.goto(server.url);
  await expect(page.locator("#tick")).toContainText("2,500 in view");
  await expect(page.locator("#hint")).toContainText("Zoom in");

  await page.locator("#bodies").hover();
  await page.mouse.wheel(0, -1200);
  await expect(page.locator("#tick")).toHaveText(/^\d\d in view/);
  await expect(page.locator("#hint")).not.toContainText("Zoom in");
});

test("a token is asked for, and a spectator's cannot control the room", async ({ machine, page }) => {
  const token = machine.mint("main", "spectator");
  await page.goto((await machine.serve("--token-keys", machine.path("keys.json"))).url);
  await expect(page.getByRole("alert")).toContainText("token");
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
  await expect.poll(() => tickShown(page)).toBeGreaterThan(0);
  await expect(page.getByRole("alert")).toBeHidden();
  await expect(page.getByRole("button", { name: "Pause" })).toBeDisabled();
  await expect(page.getByRole("button", { name: "Play" })).toBeHidden();
});

test("with no WebTransport the page uses WebSocket, and says plainly when it has no connection", async ({
  machine,
  page,
}) => {
  const server = await machine.serve();
  const old = await page.context().newPage();
  await old.addInitScript("delete globalThis.WebTransport");
  await old.goto(server.url);
  await expect.poll(() => tickShown(old)).toBeGreaterThan(0);
  await old.goto((await machine.serve("--no-websocket")).url);
  await expect(old.getByRole("alert")).toContainText("This browser has no WebTransport");
  await old.close();

  await page.goto(server.url);
  await expect.poll(() => tickShown(page)).toBeGreaterThan(0);
  server.program.child.kill("SIGKILL");
  await expect(page.getByRole("alert")).toContainText(/connection was lost|Not connected/);
});

test("the demo has a character among the bots, and pinball in a second room", async ({ machine, page }) => {
  await page.goto(await machine.start("carom", "demo", "--bots", "3").url());
  await expect(fact(page, "Owner")).toHaveText("you");
  await expect(page.locator("#clients")).toContainText("bot");

  await page.getByRole("button", { name: "pinball" }).click();
  await expect(page.locator("#score")).toHaveText("0");
  await expect(page.locator("#tick")).toContainText("3 in view");
  const stage = (await page.locator("#stage").boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
  const zoom = (stage.height - 104) / 880;
  await page.mouse.click(
    stage.x + stage.width / 2 + (152 - 240) * zoom,
    stage.y + stage.height / 2 + (748 - 440) * zoom,
  );
  await expect(fact(page, "Position")).toHaveText("148, 746 at 30°");
  await page.keyboard.down("ArrowLeft");
  await expect(fact(page, "Position")).toHaveText("148, 746 at -25°");
  await page.keyboard.up("ArrowLeft");
  await expect(fact(page, "Position")).toHaveText("148, 746 at 30°");

  await expect(async () => {
    await page.keyboard.press("Space");
    // The launch has a random speed, so the gate at the top of the lane is the one thing that it must meet.
    await expect(page.locator("#events")).toContainText(/exit.* → gate/, { timeout: 3000 });
  }).toPass();
});
