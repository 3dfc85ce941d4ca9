import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "../../web/test/support.js";
import type { World } from "../src/index.js";
import { type Core, core, expect, type Levels, levels, openBlank, servePackage, test } from "./support.js";

const CAVERNS = "levels/maps/caverns.tmx";

function readerOf(files: Record<string, string>) {
  return (path: string): string => {
    const contents = files[path];
    if (contents === undefined) throw new Error(`the archive has no ${path}`);
    return contents;
  };
}

test("a Tiled map is read with the tileset that it refers to", async () => {
  const read = readerOf({
    "maps/a.tmx": `<map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
      <tileset firstgid="1" source="../kinds.tsx"/>
      <layer name="Collision" width="2" height="1"><data encoding="csv">1,2</data></layer>
      <objectgroup name="Markers"><object name="start" x="8" y="4"><point/></object></objectgroup></map>`,
    "kinds.tsx": `<tileset name="kinds" tilewidth="16" tileheight="16"><tile id="1" type="hazard"/></tileset>`,
  });
  const { level } = await levels.readLevel("maps/a.tmx", { read, scale: 0.5, yUp: true });
  const world = await core.createWorld({ level });
  const kinds = [0, 1].map((column) => world.level.level.tiles?.kinds[world.tile({ column, row: 0 }) - 1]?.name);
  expect(kinds).toEqual(["solid", "hazard"]);
  expect(world.level.labels.markers).toMatchObject([{ name: "start", at: { x: 4, y: -2 } }]);
  expect(world.settings).toMatchObject({ unit: 0.5, up: { y: 1 } });
});

test("one level of an LDtk project is read", async () => {
  const layer = { __identifier: "Collisions", __type: "IntGrid", __cWid: 2, __cHei: 1, __gridSize: 16, layerDefUid: 1 };
  const room = (identifier: string, worldX: number, intGridCsv: number[]) => {
    return { identifier, worldX, worldY: 0, pxWid: 32, pxHei: 16, layerInstances: [{ ...layer, intGridCsv }] };
  };
  const project = {
    jsonVersion: "1.5.3",
    defs: { layers: [{ uid: 1, identifier: "Collisions", intGridValues: [{ value: 1, identifier: "wall" }] }] },
    levels: [room("West", 0, [1, 0]), room("East", 32, [0, 1])],
  };
  const { level } = await levels.readLevel("a.ldtk#East", { read: readerOf({ "a.ldtk": JSON.stringify(project) }) });
  const world = await core.createWorld({ level });
  expect(world.ray({ x: -8, y: 8 }, { x: 99, y: 8 })?.point.x).toBe(16);
});

test("a level that the first release baked opens", async () => {
  const level = readFileSync(join(REPOSITORY, "levels/tests/levels/stored-v1.carom"));
  const source = await levels.readLevel(join(REPOSITORY, "levels/tests/levels/stored.tmx"));
  const [stored, fresh] = [await core.createWorld({ level }), await core.createWorld({ level: source.level })];
  expect(stored.level.bounds).not.toBeNull();
  expect(stored.level.bounds).toEqual(fresh.level.bounds);
});

test("a map that cannot be read says why", async () => {
  await expect(levels.readLevel("nowhere.tmx")).rejects.toThrow(/cannot read nowhere.tmx/);
  await expect(levels.readLevel("a.tmx", { read: () => "<map" })).rejects.toThrow(/a\.tmx/);
});

test("a page fetches the readers only for a map, and gets the world that Node does", async ({ page }) => {
  const fetched = await servePackage(page);
  await openBlank(page);
  const inPage = await page.evaluateHandle((path) => import(path) as Promise<Core>, "/dist/wasm/src/index.js");
  await inPage.evaluate(async ({ createWorld }) => (await createWorld()).step().tick);
  expect(fetched.filter((path) => path.endsWith(".wasm"))).toEqual(["/dist/wasm/src/world.wasm"]);

  const world = await inPage.evaluateHandle(
    async ({ createWorld }, { script, map }) => {
      const { readLevel }: Levels = await import(script);
      return createWorld({ level: (await readLevel(location.origin + map)).level });
    },
    { script: "/dist/wasm/src/levels.js", map: `/files/${CAVERNS}` },
  );
  const hash = await world.evaluate(hashAfterBouncing);
  const { level } = await levels.readLevel(join(REPOSITORY, CAVERNS));
  expect(hash).toBe(hashAfterBouncing(await core.createWorld({ level })));
  expect(hash).not.toBe(hashAfterBouncing(await core.createWorld()));
});

function hashAfterBouncing(world: World): bigint {
  world.add({ shape: { circle: 4 }, at: { x: 100, y: 100 }, ball: { bounce: 1, velocity: { x: 500, y: 300 } } });
  for (let step = 0; step < 300; step++) world.step();
  return world.hash();
}
