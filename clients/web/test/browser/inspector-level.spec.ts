/** The inspector explains a level as the server has it. */

import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { type Machine, type Server, test } from "../support.js";
import {
  drag,
  fact,
  logOf,
  pointAt,
  Script,
  tickShown,
  waitForTick,
  watchLabels,
  written,
} from "./inspector-support.js";

/** As large as the corridor. Its triggers' names have the same letters, or suggest the same colour. */
function yard(hill = "west hill"): string {
  const rows = [...Array(3).fill("0".repeat(20)), "00000000002000000000", "1".repeat(20)];
  const zone = (id: number, kind: string, x: number) =>
    `<object id="${id}" type="${kind}" x="${x}" y="0" width="16" height="16">
      <properties><property name="trigger" type="bool" value="true"/></properties>
    </object>`;
  const marker = (id: number, name: string, x: number) =>
    `<object id="${id}" name="${name}" type="chest" x="${x}" y="30"><point/></object>`;
  return `<map orientation="orthogonal" width="20" height="5" tilewidth="16" tileheight="16">
    <tileset firstgid="1" name="kinds" tilewidth="16" tileheight="16"><tile id="1" type="hazard"/></tileset>
    <layer name="Collision" width="20" height="5"><data encoding="csv">${[...rows.join("")]}</data></layer>
    <objectgroup name="Collision shapes">
      <object id="7" name="${hill}" x="220" y="64"><polygon points="0,0 64,-32 64,0"/></object>
    </objectgroup>
    <objectgroup name="Collision &lt;img src=x&gt;">
      <object id="8" x="9" y="9"><polygon points="0,0 0,0 0,0"/></object>
    </objectgroup>
    <objectgroup name="Collision zones">${zone(9, "ladder", 0)}${zone(10, "coin", 32)}${zone(11, "goal", 64)}</objectgroup>
    <objectgroup name="Markers">${marker(12, "", 40)}${marker(13, "beside", 44)}${marker(14, "far", 120)}</objectgroup>
  </map>`;
}

function serveYard(machine: Machine, ...args: string[]): Promise<Server> {
  mkdirSync(machine.path("maps"), { recursive: true });
  for (const name of ["yard", "zoo"]) writeFileSync(machine.path(`maps/${name}.tmx`), yard());
  return machine.serve("--levels", machine.path("maps"), ...args);
}

async function expectFacts(page: Page, facts: Record<string, string>, list?: string): Promise<void> {
  for (const [name, value] of Object.entries(facts)) await expect(fact(page, name, list)).toHaveText(value);
}

test("tiles, statics, triggers, markers, warnings and rays are explained", async ({ machine, page }) => {
  const server = await serveYard(machine);
  const script = new Script(machine, server, "yard");
  await watchLabels(page);
  await page.goto(`${server.url}?room=yard`);
  await tickShown(page);

  await drag(page, [270, 56]);
  await expectFacts(page, {
    Name: "west hill",
    Kind: "solid",
    Role: "solid",
    "Map layer": "Collision shapes",
    "Object id": "7",
  });
  await expect(page.locator("#pointer")).toHaveText(/^2(69|70)[.\d]*, 5[56][.\d]* · west hill #0$/);
  await drag(page, [168, 56]);
  await expectFacts(page, { Kind: "hazard", Role: "trigger", Cell: "10, 3", "Map layer": "Collision" });
  await drag(page, [230, 40]);
  await expect(page.locator("#facts")).toContainText("Click a body");

  const legend = page.locator("#legend li");
  await expect(legend).toHaveText([
    "solid",
    ...["hazard", "ladder", "coin", "goal"].map((kind) => `${kind} (trigger)`),
  ]);
  const colours = await legend.locator(".swatch").evaluateAll((all) => all.map(({ style }) => style.background));
  expect(new Set(colours).size).toBe(5);

  await page.locator("#level-name").click();
  const warnings = await page.locator("#warnings li").allInnerTexts();
  expect(warnings.join()).toContain("<img src=x>");
  const logged = server.program.stderr.split("\n").filter((line) => /WARN.*yard\.tmx/i.test(line));
  expect(warnings).toHaveLength(logged.length);
  await expect(page.locator("img")).toHaveCount(0);

  await page.getByText("Markers", { exact: true }).click();
  await expect(page.locator("#level")).toHaveAttribute("title", "chest|far");

  await page.getByText("Ray tool").click();
  await drag(page, [100, 56], [300, 56]);
  for (const [triggers, meets] of [
    [false, "west hill #0"],
    [true, "hazard (10, 3)"],
  ] as const) {
    if (triggers) await page.getByText("Meet triggers").click();
    await expect(fact(page, "Meets", "ray-facts")).toHaveText(meets);
    const numbers = async (name: string) => (await fact(page, name, "ray-facts").innerText()).split(", ").map(Number);
    const { hit } = await script.ask({ op: "ray", from: await numbers("From"), to: await numbers("To"), triggers });
    await expect(fact(page, "Normal", "ray-facts")).toHaveText(written(hit.normal));
    expect(await numbers("Point")).toEqual(hit.point.map((axis: number) => expect.closeTo(axis, 1)));
  }

  await script.run({ op: "set_tile", cell: [10, 3], kind: "empty" });
  await expect(page.locator("#legend")).not.toContainText("hazard");
});

test("ground normals, paths and chunks are shown", async ({ machine, page }) => {
  const server = await serveYard(machine, "--set", "room.stepped=true");
  const script = new Script(machine, server, "yard");
  const [{ ground }] = (
    await script.run(
      { op: "add", id: "hero", shape: { box: [12, 20] }, at: [250, 20], response: "walk" },
      { op: "add", id: "lift", shape: { box: [24, 8] }, at: [120, 20], solid: true },
      {
        op: "path",
        id: "lift",
        loop: true,
        points: [
          { at: [120, 40], ticks: 600 },
          { at: [120, 20], ticks: 600 },
        ],
      },
      { op: "add_chunk", id: "shed", at: [16, 32], rows: ["==", "=="] },
      { op: "move", id: "hero", by: [0, 40] },
      { op: "step" },
      { op: "get", id: "hero" },
    )
  ).slice(-1);
  await watchLabels(page);
  await page.goto(`${server.url}?room=yard`);
  await expect(page.locator("#level")).toHaveAttribute("title", /^chunk \d+$/);
  await drag(page, [250, 36]);
  await expectFacts(page, { Ground: "west hill #0", "Ground normal": written(ground.normal) });
  await drag(page, [120, 20]);
  await expectFacts(page, { Path: "2 waypoints, repeating" });
  await drag(page, [24, 40]);
  await expectFacts(page, { Role: "one-way", Cell: "1, 2" });
  await expect(fact(page, "Chunk")).toContainText("at 16, 32");
});

test("an edit of the map is no event, and renames none, live or recorded", async ({ machine, page }) => {
  const server = await serveYard(machine, "--watch", "--set", "room.stepped=true", "--record", machine.path("records"));
  const script = new Script(machine, server, "yard");
  await page.goto(`${server.url}?room=yard`);
  await waitForTick(page, 0);
  const dot = (id: string, at: number[]) => ({ op: "add", id, shape: { circle: 1 }, at });
  await script.run(dot("in the hazard", [168, 56]), dot("on the ladder", [8, 8]), { op: "step" });
  const enters = ["1 enter 0v1 → hazard (10, 3)", "1 enter 1v1 → ladder #1"];
  await expect.poll(() => logOf(page)).toEqual(enters);

  writeFileSync(machine.path("maps/yard.tmx"), yard().replace("ladder", "rope"));
  const changed = "1 note the level has changed";
  await expect.poll(() => logOf(page)).toEqual([changed]);
  expect(await script.ask({ op: "step" })).toMatchObject({ entered: [], exited: [] });
  const [, { exited }] = await script.run({ op: "move", id: "in the hazard", by: [0, -20] }, { op: "step" });
  expect(exited).toMatchObject([{ b: "tile:hazard", cell: [10, 3] }]);
  const exit = "3 exit 0v1 → hazard (10, 3)";
  await expect.poll(() => logOf(page)).toEqual([changed, "2 note enters not known for this tick", exit]);

  script.program.child.stdin.end();
  server.program.child.kill("SIGTERM");
  await server.program.exit;
  const files = readdirSync(machine.path("records")).map((name) => machine.path(`records/${name}`));
  await page.goto(await machine.start("carom", "replay", ...files, "--view").url());
  await waitForTick(page, 1);
  expect(await logOf(page)).toEqual(enters);
  await page.getByLabel("Tick").fill("3");
  await waitForTick(page, 3);
  expect(await logOf(page)).toEqual([exit]);
});

test("maps are offered, a mistyped room is not made, and the view outlasts an edit and a restart", async ({
  machine,
  page,
}) => {
  const server = await serveYard(machine, "--watch");
  const rooms = async () =>
    (await (await fetch(`${server.url}rooms`)).json()).rooms.map(({ name }: { name: string }) => name);
  await page.goto(`${server.url}?room=yrad`);
  await expect(page.getByRole("alert")).toContainText("no room or map called “yrad”");
  await expect(page.locator("#rooms button")).toHaveText(["yard", "yrad", "zoo"]);
  expect(await rooms()).toEqual([]);
  await page.getByRole("button", { name: "yard" }).click();
  await tickShown(page);
  expect(await rooms()).toEqual(["yard"]);

  await pointAt(page, 270, 56);
  await page.mouse.wheel(0, -600);
  await pointAt(page, 250, 56);
  await expect(page.locator("#pointer")).toHaveText(/^26[34].*west hill/);
  const seen = await page.locator("#pointer").innerText();
  writeFileSync(machine.path("maps/yard.tmx"), yard("east hill"));
  await expect(page.locator("#pointer")).toHaveText(seen.replace("west", "east"));

  // The server would wait 30 seconds for a page that stayed.
  server.program.child.kill("SIGTERM");
  await expect(page.getByRole("alert")).toContainText("shutting down");
  await expect.poll(() => server.program.child.exitCode, { timeout: 15_000 }).toBe(0);
  await serveYard(machine, "--http", new URL(server.url).host);
  await expect(page.getByRole("alert")).toBeHidden();
  await expect(page.locator("#pointer")).toHaveText(seen);
});
