import { setTimeout as sleep } from "node:timers/promises";
import { CaromError, type Client, connect } from "../../web/src/index.js";
import { openLibrary, type Server } from "../../web/test/support.js";
import { expect, FLOOR, HERO, type Page, type Predictors, predictors, servePackage, test, WALL } from "./support.js";

// The library is opened on a page of the server's, whose policy allows no WebAssembly.
test.use({ bypassCSP: true });

async function enterPredicting(page: Page, server: Server) {
  await servePackage(page);
  await openLibrary(page, server.url);
  return page.evaluateHandle(
    async ({ script, ...directions }) => {
      const { loadPredictor }: Predictors = await import(script);
      return carom.connect({ ...directions, transport: "webtransport", predictor: await loadPredictor() });
    },
    { script: "/dist/wasm/src/predictor.js", address: server.address, pins: server.pins },
  );
}

const clients: Client[] = [];
test.afterEach(() => {
  for (const client of clients.splice(0)) client.close();
});

/** A player predicts, and a backend does not. */
async function joinFromNode({ address, socket }: Server, role: "player" | "backend", room = "main"): Promise<Client> {
  const predictor = role === "player" ? await predictors.loadPredictor() : undefined;
  const client = await connect({ address, webSocket: socket, role, room, predictor });
  clients.push(client);
  return client;
}

test("a predicting client resumes, and moves made meanwhile arrive", async ({ page, machine }) => {
  const server = await machine.serveCorridor();
  const client = await enterPredicting(page, server);
  const hero = await client.evaluateHandle((client, def) => client.spawn(def), HERO);
  const predicted = await client.evaluate(async (client, hero) => {
    transports[0]?.close({ closeCode: 14 });
    for await (const event of client.events()) if (event.type === "reconnecting") break;
    client.move(hero.handle, { by: { x: 3, y: 0 } });
    return hero.predicted.at.x;
  }, hero);
  expect(predicted).toBe(43);
  await expect.poll(() => hero.evaluate(({ state }) => state.at.x)).toBe(43);
  expect(await client.evaluate((client) => client.request("ping"))).toBe("done");
});

test("in Node it has the level, chunks and answers of any client, and is corrected", async ({ machine }) => {
  const server = await machine.serveCorridor();
  const [player, backend] = [await joinFromNode(server, "player"), await joinFromNode(server, "backend")];
  expect(player.scene.level).toEqual(backend.scene.level);
  const hero = await player.spawn({ ...HERO, corner: 2 });
  expect(hero.def.corner).toBe(2);
  expect((await player.ray({ x: 60, y: 40 }, { x: 60, y: 99 }))?.point.y).toBe(64);
  await expect(player.pause(true)).rejects.toMatchObject({ code: "forbidden" });
  await expect(player.send(new Uint8Array(1 << 20))).rejects.toMatchObject({ code: "too_large" });
  expect(() => player.move(hero.handle, { by: { x: 1e6, y: 0 } })).toThrow(CaromError);

  const surface = { bounce: null, friction: null, kick: 0 };
  const material = { blocking: "trigger", layer: 1, openSide: null, surface } as const;
  const pose = { at: { x: 40, y: 60 }, angle: 0 };
  const [pool] = await backend.addStatics([{ shape: { circle: 4 }, pose, material, user: 0n }]);
  await expect.poll(() => player.scene.chunks.size).toBe(1);
  for (let move = 0; move < 5; move++) player.move(hero.handle, { by: { x: 0, y: 4 } });
  expect(player.predicted?.footing(hero.handle)?.ground?.normal.y).toBe(-1);
  expect(player.predicted?.triggers(hero.handle)).toMatchObject([{ b: { static: pool } }]);
  await expect.poll(() => hero.state.at.y).toBe(FLOOR);

  await backend.command({ move: [[hero.handle, { by: { x: 10, y: 0 }, turn: 0, drop: false }]] });
  await expect.poll(() => hero.predicted.at.x).toBe(50);
  await expect.poll(() => hero.poseAt(player.viewTime()).at.x).toBe(50);
});

test("a player that keeps moving outlasts a server that stalls for 12 seconds", async ({ page, machine }) => {
  const server = await machine.serveCorridor();
  const client = await enterPredicting(page, server);
  const hero = await client.evaluateHandle((client, def) => client.spawn(def), HERO);
  server.program.child.kill("SIGSTOP");
  const played = client.evaluate(async (client, hero) => {
    const seen = new Set<string>();
    for (let [last, applied] = [0, 0]; !seen.has("reconnected") || applied < last; ) {
      await new Promise((resolve) => setTimeout(resolve, 7));
      for (const event of client.poll()) {
        if (event.type === "tick") applied = event.applied;
        else if (event.type === "closed") throw event.error;
        else seen.add(event.type);
      }
      try {
        if (!seen.has("reconnected")) last = client.move(hero.handle, { by: { x: 0.25, y: 0 } });
      } catch (error) {
        seen.add((error as CaromError).code);
      }
    }
    return { seen: [...seen].sort(), x: hero.state.at.x, corrections: client.predicted?.corrections().count };
  }, hero);
  await sleep(12_000);
  server.program.child.kill("SIGCONT");

  const { x, ...rest } = await played;
  expect(rest).toEqual({ seen: ["busy", "reconnected", "reconnecting"], corrections: 0 });
  expect(x).toBeGreaterThanOrEqual(40 + 512 * 0.25);
  const backend = await joinFromNode(server, "backend");
  expect([...backend.scene.bodies.keys()]).toEqual([await hero.evaluate(({ handle }) => handle)]);
});

test("it moves to another room and predicts there, or stays if it is refused", async ({ machine }) => {
  const server = await machine.serveCorridor();
  const [player, backend] = [await joinFromNode(server, "player"), await joinFromNode(server, "backend")];
  const hero = await player.spawn(HERO);
  await backend.setData(hero.handle, Uint8Array.of(7));
  await expect.poll(() => [...hero.data]).toEqual([7]);
  await expect(player.moveTo("no such name!")).rejects.toBeInstanceOf(CaromError);
  player.move(hero.handle, { by: { x: 50, y: 0 } });
  await expect.poll(() => hero.state.at.x).toBe(90);

  const [heard] = await Promise.all([player.tellBackends(Uint8Array.of(1)), player.moveTo("south")]);
  expect([heard, await player.tellBackends(Uint8Array.of(1)), player.scene.bodies.size]).toEqual([true, false, 0]);
  const again = await player.spawn(HERO);
  player.move(again.handle, { by: { x: 20, y: 0 } });
  expect([again.predicted.at.x, again.state.at.x]).toEqual([60, 40]);
  await expect.poll(() => again.state.at.x).toBe(60);
  expect(player.predicted?.corrections().count).toBe(0);
});

test("it rejoins another server after a drain, and predicts on that one's level", async ({ machine }) => {
  const [first, second] = [await machine.serve("--drain-seconds", "0"), await machine.serveCorridor()];
  const directionsTo = ({ address, socket }: Server) => ({ address, webSocket: socket });
  const predictor = await predictors.loadPredictor();
  const player = await connect({ ...directionsTo(first), predictor, rejoin: () => directionsTo(second) });
  clients.push(player);
  first.program.child.kill();
  for await (const event of player.events()) if (event.type === "reconnected") break;
  expect(player.scene.level?.level.tiles?.columns).toBe(20);
  const hero = await player.spawn(HERO);
  player.move(hero.handle, { by: { x: 280, y: 0 } });
  expect(hero.predicted.at.x).toBe(WALL);
  await expect.poll(() => hero.state.at.x).toBe(WALL);
});

test("a rider is drawn on its lift, ahead of the server's news", async ({ machine }) => {
  const server = await machine.serveCorridor();
  const [player, backend] = [await joinFromNode(server, "player"), await joinFromNode(server, "backend")];
  const [handle = "0v0"] = await backend.add([
    { shape: { box: { x: 30, y: 4 } }, at: { x: 40, y: 54 }, response: "solid" },
  ]);
  const hero = await player.spawn(HERO);
  player.move(hero.handle, { by: { x: 0, y: 20 } });
  await expect.poll(() => hero.state.at.y).toBe(45);
  const points = [100, 40].map((x) => ({ at: { x, y: 54 }, angle: null, ticks: 600 }));
  await backend.command({ setPath: [[handle, { points, repeats: true }]] });
  // A solid takes a while to be drawn in the present.
  const sample = () => {
    const time = player.viewTime();
    const [rider, lift] = [hero.poseAt(time).at.x, player.scene.bodies.get(handle)?.poseAt(time).at.x ?? 0];
    return { isOnLift: Math.abs(rider - lift) < 0.01, hasLeft: rider > 50, isAhead: rider > hero.state.at.x };
  };
  await expect.poll(sample, { intervals: [20] }).toEqual({ isOnLift: true, hasLeft: true, isAhead: true });
});

test("the fall rule is predicted", async ({ machine }) => {
  const rules = ["gravity=1200", "jump_speed=60"].flatMap((rule) => ["--set", `room.players.fall.${rule}`]);
  const player = await joinFromNode(await machine.serveCorridor(...rules), "player");
  const hero = await player.spawn(HERO);
  await expect.poll(() => hero.state.at.y).toBe(FLOOR);
  player.move(hero.handle, { by: { x: 0, y: -30 } });
  expect(hero.predicted.at.y).toBeLessThan(FLOOR);
  expect(hero.predicted.at.y).toBeGreaterThan(FLOOR - 15);
});

test("a fired bullet is flown by the server until it hits", async ({ machine }) => {
  const player = await joinFromNode(await machine.serveCorridor("--set", "room.rewind_ms=1000"), "player");
  const { handle } = await player.spawn(HERO);
  // In a room that has just opened, the view time is before all history.
  await expect.poll(() => player.viewTime()).toBeGreaterThan(2);
  const shape = { circle: 2 };
  await expect(player.fire({ shape, corner: 1 }, handle, { x: 1, y: 0 })).rejects.toThrow("only the fields");
  const bullet = await player.fire({ shape }, handle, { x: 500, y: 0 });
  await expect.poll(() => bullet.poseAt(player.viewTime()).at.x).toBeCloseTo(302);
});
