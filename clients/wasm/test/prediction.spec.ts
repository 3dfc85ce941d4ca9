import { CaromError, type Client, connect } from "../../web/src/index.js";
import { Relay } from "../../web/test/relay.js";
import { openLibrary, type Server } from "../../web/test/support.js";
import { expect, type Page, type Predictors, predictors, servePackage, test } from "./support.js";

const HERO = { shape: { box: { x: 12, y: 14 } }, response: "walk" } as const;
/** Where the hero's centre is on the corridor's floor, and against its far wall. */
const [FLOOR, WALL] = [57, 298];

async function enterPredicting(page: Page, server: Server, address: string) {
  await servePackage(page);
  await openLibrary(page, server.url);
  return page.evaluateHandle(
    async ({ script, ...directions }) => {
      const { loadPredictor }: Predictors = await import(script);
      return carom.connect({ ...directions, transport: "webtransport", predictor: await loadPredictor() });
    },
    { script: "/dist/wasm/src/predictor.js", address, pins: server.pins },
  );
}

async function joinFromNode({ address, socket }: Server, role: "player" | "backend"): Promise<Client> {
  const predictor = role === "player" ? await predictors.loadPredictor() : undefined;
  return connect({ address, webSocket: socket, role, predictor });
}

test("at 120 ms and 3% loss, a key moves the player in its frame and is never corrected", async ({ page, machine }) => {
  const server = await machine.serveCorridor();
  const relay = Object.assign(new Relay(), { roundTripMs: 120, loss: 0.03 });
  try {
    const client = await enterPredicting(page, server, await relay.open(server.address));
    const game = await client.evaluateHandle(async (client, def) => {
      const hero = await client.spawn(def);
      const keyed: { from: number; predicted: number; drawn: number; confirmed: number }[] = [];
      const game = { hero, keyed, lastMove: 0, applied: 0, refused: 0, hazards: 0 };
      let isHeld = false;
      for (const type of ["keydown", "keyup"]) addEventListener(type, () => (isHeld = type === "keydown"));
      const frame = (): void => {
        for (const event of client.poll()) {
          if (event.type !== "tick") continue;
          game.applied = event.applied;
          game.refused += event.refused.length;
          game.hazards += event.entered.length;
        }
        if (isHeld) {
          const from = hero.predicted.at.x;
          game.lastMove = client.move(hero.handle, { by: { x: 2, y: 2 } });
          const drawn = hero.poseAt(client.viewTime()).at.x;
          keyed.push({ from, predicted: hero.predicted.at.x, drawn, confirmed: hero.state.at.x });
        }
        requestAnimationFrame(frame);
      };
      frame();
      return game;
    }, HERO);

    await page.keyboard.down("ArrowRight");
    await expect.poll(() => game.evaluate(({ hero }) => hero.state.at.x)).toBe(WALL);
    await page.keyboard.up("ArrowRight");
    await expect.poll(() => game.evaluate(({ applied, lastMove }) => applied - lastMove)).toBe(0);

    const { keyed, refused, hazards } = await game.evaluate(({ keyed, refused, hazards }) => ({
      keyed,
      refused,
      hazards,
    }));
    expect(keyed[0]).toEqual({ from: 40, predicted: 42, drawn: 42, confirmed: 40 });
    const wanted = keyed.map((_, index) => Math.min(42 + 2 * index, WALL));
    expect(keyed.map(({ predicted }) => predicted)).toEqual(wanted);
    expect(keyed.map(({ drawn }) => drawn)).toEqual(wanted);
    expect({ refused, hazards }).toEqual({ refused: 0, hazards: 1 });
    expect(await game.evaluate(({ hero }) => hero.state.at)).toEqual({ x: WALL, y: FLOOR });
    expect(await client.evaluate((client) => client.predicted?.corrections().count)).toBe(0);
  } finally {
    relay.close();
  }
});

test("a predicting client resumes, and moves made meanwhile arrive", async ({ page, machine }) => {
  const server = await machine.serveCorridor();
  const client = await enterPredicting(page, server, server.address);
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
  try {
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
  } finally {
    player.close();
    backend.close();
  }
});
