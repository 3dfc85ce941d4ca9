/** The inspector's filters, keys, tokens and small screens. */

import { mkdirSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { enter, test } from "../support.js";
import { drag, fact, logOf, pointAt, Script, screenPoint, tickShown, upTo, waitForTick } from "./inspector-support.js";

test("a handle in either form filters for that body alone, and two quick presses of P cancel", async ({
  machine,
  page,
}) => {
  const server = await machine.serveCorridor("--set", "room.stepped=true");
  const script = new Script(machine, server);
  await page.goto(server.url);
  await waitForTick(page, 0);
  const dot = (n: number) => ({ op: "add", id: `dot ${n}`, shape: { circle: 0.25 }, at: [161 + n, 56] });
  const { entered } = (await script.run(...upTo(12).map(dot), { op: "step" })).at(-1);
  await expect(page.locator("#events li")).toHaveCount(entered.length);
  for (const word of ["1v1", "body:1.1"]) {
    await page.getByLabel("Filter by text").fill(word);
    await expect.poll(() => logOf(page)).toEqual(["1 enter 1v1 → hazard (10, 3)"]);
    await page.getByLabel("Filter by text").fill("");
    await expect(page.locator("#events li")).toHaveCount(12);
  }
  await drag(page, [173, 56]);
  await page.getByText("This body").click();
  await expect.poll(() => logOf(page)).toEqual(["1 enter 11v1 → hazard (10, 3)"]);
  expect(await script.ask({ op: "get", id: await fact(page, "In scripts").innerText() })).toMatchObject({
    at: [173, 56],
  });

  await page.keyboard.press("p");
  await expect.poll(() => tickShown(page)).toBeGreaterThan(1);
  await page.evaluate(() => {
    for (const _ of [1, 2]) dispatchEvent(new KeyboardEvent("keydown", { code: "KeyP" }));
  });
  const { tick } = await script.ask({ op: "step" });
  await expect.poll(() => tickShown(page)).toBeGreaterThan(tick + 30);
});

test("the role is shown with what it cannot do, and the token can be changed", async ({ machine, page }) => {
  const [spectator, backend] = [machine.mint("main", "spectator"), machine.mint("main", "backend")];
  const server = await machine.serve("--token-keys", machine.path("keys.json"));
  await page.goto(`${server.url}#token=${spectator}`);
  await expect(page.locator("#role")).toHaveText("spectator");
  await expect(page.locator("#hint")).toContainText("need a backend's token");
  await expect(page.locator("#pause")).toHaveAttribute("title", /need a backend's token/);
  await page.locator("#role").click();
  await page.getByLabel("Token").fill(backend);
  await page.keyboard.press("Enter");
  await expect(page.locator("#role")).toHaveText("backend");
  await expect(page.getByRole("button", { name: "Pause" })).toBeEnabled();

  const level = (room: string, headers = {}) =>
    fetch(`${server.url}level?room=${room}`, { headers: { "X-Forwarded-For": "192.0.2.1", ...headers } });
  const bearer = { Authorization: `Bearer ${spectator}` };
  const answers = await Promise.all([level("main"), level("main", bearer), level("other", bearer)]);
  expect(answers.map(({ status }) => status)).toEqual([401, 200, 401]);
});

test("on a phone, the chosen room and the controls are in view, and a character with no floor is steered", async ({
  machine,
  page,
}) => {
  const field = `<map orientation="orthogonal" width="8" height="8" tilewidth="16" tileheight="16">
    <objectgroup name="Collision"><object x="0" y="0" width="8" height="128"/><object x="120" y="0" width="8" height="128"/></objectgroup>
    <objectgroup name="Markers"><object type="spawn" x="40" y="40"><point/></object></objectgroup>
  </map>`;
  mkdirSync(machine.path("maps"));
  for (const n of upTo(15)) writeFileSync(machine.path(`maps/field-${n}.tmx`), field);
  const server = await machine.serve("--levels", machine.path("maps"));
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto(`${server.url}?room=field-14&play`);
  await expect(page.locator("#hint")).toContainText("G gravity on");
  for (const name of ["field-14", "Step", "Pause", "Stop playing", "Right"]) {
    await expect(page.getByRole("button", { name })).toBeInViewport({ ratio: 0.98 });
  }
  await expect(page.locator("#clients")).toContainText("you");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await page.getByRole("button", { name: "Right" }).hover();
  await page.mouse.down();
  await expect(fact(page, "Position")).toHaveText(/^(114|113\.9\d), 40$/);
  await page.mouse.up();

  await page.getByRole("button", { name: "Gravity" }).click();
  await expect(fact(page, "Position")).toHaveText("40, 40");
  await expect(page.locator("#hint")).toContainText("G gravity on");
  const id = await fact(page, "In scripts").innerText();
  expect(await new Script(machine, server, "field-14").ask({ op: "get", id })).toMatchObject({ at: [40, 40] });
});

test("two fingers zoom about the one that stays, and select nothing", async ({ machine, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto((await machine.serveCorridor()).url);
  await tickShown(page);
  const screen = await page.context().newCDPSession(page);
  const still = { id: 0, ...(await screenPoint(page, 168, 56)) };
  for (const [type, apart] of [
    ["touchStart", 40],
    ["touchMove", 80],
  ] as const) {
    await screen.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: [still, { ...still, id: 1, x: still.x + apart }],
    });
  }
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  // At twice the zoom, what was 96 units from the finger is now 48.
  await pointAt(page, 168 - 96, 56);
  await expect(page.locator("#pointer")).toHaveText(/^1(19|20)[.\d]*, 5[56]/);
  await expect(page.locator("#selection-title")).toHaveText("Selection");
});

test("a held flipper is let go when its tab is hidden", async ({ machine, page }) => {
  const server = await machine.serve("--level", "builtin:pinball");
  const table = await enter(await page.context().newPage(), server, { role: "backend" });
  const heard: number[] = [];
  const buttons = async () => {
    heard.push(
      ...(await table.evaluate((client) => client.poll().flatMap((it) => (it.type === "message" ? [...it.data] : [])))),
    );
    return heard.at(-1);
  };
  await page.bringToFront();
  await page.goto(`${server.url}?play`);
  await expect.poll(buttons).toBe(0);
  await page.keyboard.down("ArrowLeft");
  await expect.poll(buttons).toBe(1);
  // A browser under test hides no tab, so this does to the page what hiding would: no more frames, and an event.
  await page.evaluate(async () => {
    const nextFrame = new Promise(requestAnimationFrame);
    globalThis.requestAnimationFrame = () => 0;
    await nextFrame;
    await new Promise((resolve) => setTimeout(resolve));
    document.dispatchEvent(new Event("visibilitychange"));
  });
  await expect.poll(buttons).toBe(0);
  server.program.child.kill("SIGTERM");
  await expect(page.locator("#notice-text")).toContainText("shutting down");
});
