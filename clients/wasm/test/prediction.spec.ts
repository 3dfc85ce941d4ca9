import { CaromError, type Client, connect } from "../../web/src/index.js";
import { openLibrary, type Server } from "../../web/test/support.js";
import { expect, FLOOR, HERO, type Page, type Predictors, predictors, servePackage, test } from "./support.js";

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

async function joinFromNode({ address, socket }: Server, role: "player" | "backend"): Promise<Client> {
  const predictor = role === "player" ? await predictors.loadPredictor() : undefined;
  return connect({ address, webSocket: socket, role, predictor });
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
  await new Promise((resolve) => setTimeout(resolve, 12_000));
  server.program.child.kill("SIGCONT");

  const { x, ...rest } = await played;
  expect(rest).toEqual({ seen: ["busy", "reconnected", "reconnecting"], corrections: 0 });
  expect(x).toBeGreaterThanOrEqual(40 + 512 * 0.25);
  const backend = await joinFromNode(server, "backend");
  expect([...backend.scene.bodies.keys()]).toEqual([await hero.evaluate(({ handle }) => handle)]);
  backend.close();
});
