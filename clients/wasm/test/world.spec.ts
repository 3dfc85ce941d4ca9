import { core, expect, test } from "./support.js";

const { createWorld, packHandles, Flags, TargetKind, CaromError } = core;
const level = { rows: ["#........#", "#........#", "#.....^..#", "##########"] };
const box = { box: { x: 8, y: 8 } };

test("a walker lands, crosses a hazard and stops at a wall", async () => {
  const world = await createWorld({ level });
  const hero = world.add({ shape: box, at: { x: 40, y: 20 }, response: "walk", user: 2n ** 40n + 7n });
  world.move(hero, { by: { x: 0, y: 48 } });
  const { tick, moved, hits } = world.step();
  expect([tick, moved.length, moved.body(0), moved.tag(0), moved.user(0)]).toEqual([1, 1, hero, 7, 2n ** 40n + 7n]);
  expect([moved.x(0), moved.y(0), moved.flags(0)]).toEqual([40, 44, Flags.grounded]);
  expect([hits.length, hits.kind(0), hits.y(0), hits.normalY(0), hits.t(0)]).toEqual([1, TargetKind.tile, 48, -1, 0.5]);
  expect(hits.target(0)).toEqual({ tile: 1, cell: { column: 2, row: 3 } });
  expect(world.footing(hero).ground?.normal.y).toBe(-1);

  world.move(hero, { by: { x: 200, y: 0 } });
  const { entered, exited } = world.step();
  expect([entered.length, exited.length]).toEqual([1, 1]);
  expect(entered.other(0)).toBe(world.tile({ column: 6, row: 2 }));
  expect(world.state(hero)).toMatchObject({ at: { x: 140, y: 44 }, wall: true });
  expect(() => entered.slot(1)).toThrow("no record 1 of 1");
});

test("contacts between bodies enter, stay and exit", async () => {
  const world = await createWorld();
  const a = world.add({ shape: { circle: 5 } });
  const b = world.add({ shape: { circle: 5 }, at: { x: 8, y: 0 }, user: 9n });
  const { entered } = world.step();
  expect([entered.body(0), entered.target(0), entered.otherTag(0)]).toEqual([a, { body: b, user: 9n }, 9]);
  expect([entered.normalX(0), entered.depth(0), entered.other(0)]).toEqual([-1, 2, packHandles([b])[0]]);
  expect(world.step().stayed.length).toBe(1);
  world.remove(b);
  expect(world.step().exited.length).toBe(1);
  expect(world.bodies()).toEqual([a]);
});

test("balls fall by the settings, and tell their flight", async () => {
  const world = await createWorld({ settings: { gravity: { x: 0, y: 600 } } });
  const ball = world.add({ shape: { circle: 2 }, ball: { velocity: { x: 30, y: 0 }, spin: 90 } });
  const { moved } = world.step();
  const { velocity, spin, angle } = world.state(ball);
  expect(velocity.y).toBeCloseTo(10);
  expect([moved.velocityX(0), moved.velocityY(0), moved.spin(0), moved.angle(0)]).toEqual([
    30,
    velocity.y,
    spin,
    angle,
  ]);
});

test("typed arrays move and place as single calls do, while memory grows", async () => {
  const [single, bulk] = [await createWorld(), await createWorld()];
  const defs = Array.from({ length: 5000 }, (_, n) => ({ shape: box, at: { x: 20 * n, y: 0 } }));
  const bodies = single.addMany(defs);
  const packed = packHandles(bulk.addMany(defs));
  for (const [n, body] of bodies.entries()) {
    single.place(body, { x: 20 * n, y: 20 * n + 10 });
    single.move(body, { by: { x: 0, y: 1 } });
  }
  bulk.placeMany(
    packed,
    Float32Array.from(packed, (_, n) => 10 * n),
  );
  bulk.moveMany(
    packed,
    Float32Array.from(packed, (_, n) => n % 2),
  );
  single.step();
  const { moved } = bulk.step();
  expect([moved.length, moved.y(4999)]).toEqual([5000, 99_991]);
  expect(bulk.hash()).toBe(single.hash());
});

test("queries find tiles, bodies and chunks", async () => {
  const world = await createWorld({ level });
  const at = { x: 40, y: 24 };
  const body = world.add({ shape: box, at });
  expect(world.ray({ x: 20, y: 24 }, { x: 200, y: 24 })?.b).toEqual({ body, user: 0n });
  expect(world.ray(at, { x: 200, y: 24 }, { ignore: body })?.point).toEqual({ x: 144, y: 24 });
  expect(world.cast(box, { at, angle: 0 }, { x: 200, y: 0 }, { bodies: false })?.t).toBe(0.5);
  expect(world.overlap({ circle: 1 }, { at, angle: 0 })).toHaveLength(1);
  expect(world.closest({ x: 20, y: 8 }, 10)?.distance).toBe(4);
  expect(world.tryMove(body, { by: { x: -100, y: 0 } }).end.at.x).toBe(20);
  world.addChunk({ rows: ["#"] }, { x: 320, y: 0 });
  expect(world.ray({ x: 300, y: 8 }, { x: 400, y: 8 })?.point.x).toBe(320);
});

test("a snapshot plays on alike in another world", async () => {
  const options = { level, settings: { gravity: { x: 0, y: 300 } } };
  const [first, second] = [await createWorld(options), await createWorld(options)];
  first.add({ shape: { circle: 3 }, at: { x: 40, y: 8 }, ball: { bounce: 0.9, velocity: { x: 200, y: 0 } } });
  first.step();
  const [snapshot, saved] = [first.save(), first.hash()];
  second.restore(snapshot);
  for (const world of [first, second]) for (let step = 0; step < 100; step++) world.step();
  expect(second.hash()).toBe(first.hash());
  expect(first.hash()).not.toBe(saved);
});

test("bad input is named, and changes nothing", async () => {
  const world = await createWorld({ level });
  const body = world.add({ shape: box });
  const before = world.hash();
  const refusals: [() => unknown, string, RegExp][] = [
    [() => world.move("9v1", {}), "stale_handle", /9/],
    [() => world.place(body, { x: Number.NaN, y: 0 }), "out_of_range", /NaN/],
    [() => world.moveMany(packHandles([body]), Float32Array.of(Number.NaN, 0)), "out_of_range", /NaN|finite/],
    [() => world.moveMany(packHandles([body]), new Float32Array(4)), "bad_command", /2 and 4/],
    [() => world.moveMany(packHandles([body]), new Float64Array(1) as never), "bad_command", /Float32Array/],
    [() => world.restore(Uint8Array.of(1, 2, 3)), "bad_data", /snapshot/],
  ];
  for (const [call, code, message] of refusals) {
    expect(call).toThrow(CaromError);
    expect(call).toThrow(expect.objectContaining({ code, message: expect.stringMatching(message) }));
  }
  expect(world.hash()).toBe(before);
  await expect(createWorld({ settings: { rate: 0 } })).rejects.toThrow(/rate/);
  await expect(createWorld({ level: new ArrayBuffer(8) as never })).rejects.toThrow(/Uint8Array/);
  await expect(createWorld({ level: Uint8Array.of(1) })).rejects.toMatchObject({ code: "bad_data" });
  await expect(createWorld({ wasm: "nowhere.wasm" })).rejects.toThrow(/cannot read nowhere.wasm/);
});
