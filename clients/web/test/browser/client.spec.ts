/** The client library in Chromium, against the real server. */

import { execFileSync } from "node:child_process";
import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, type JSHandle } from "@playwright/test";
import type { Client, ClientEvent, Handle, Options, Tick } from "../../src/index.js";
import { enter, eventsUntil, openLibrary, test } from "../support.js";

const BOX = { box: { x: 12, y: 20 } };

function spawn(player: JSHandle<Client>): Promise<Handle> {
  return player.evaluate(async (client, shape) => (await client.spawn({ shape })).handle, BOX);
}

async function expectAt(client: JSHandle<Client>, body: Handle, x: number, y: number): Promise<void> {
  const at = () => client.evaluate((client, body) => client.scene.bodies.get(body)?.state.at, body);
  await expect.poll(at).toEqual({ x: expect.closeTo(x, 0.9), y: expect.closeTo(y, 0.9) });
}

function ticksOf(events: ClientEvent[]): Tick[] {
  return events.filter((event) => event.type === "tick");
}

test("a player moves, is blocked, and hears of what it crossed", async ({ machine, page }) => {
  const player = await enter(page, await machine.serveCorridor(), {});
  const hero = await spawn(player);
  await player.evaluate((client, hero) => {
    client.move(hero, { by: { x: 0, y: 100 } });
    client.move(hero, { by: { x: 280, y: 0 } });
  }, hero);
  await expectAt(player, hero, 298, 54);

  const ticks: Tick[] = [];
  await expect
    .poll(async () => ticks.push(...ticksOf(await eventsUntil(player, "tick"))) && ticks.at(-1)?.applied)
    .toBe(2);
  const hazard = { a: hero, b: { tile: 3, cell: { column: 10, row: 3 } } };
  expect(ticks.flatMap((tick) => tick.appeared)).toEqual([hero]);
  expect(ticks.flatMap((tick) => tick.entered)).toMatchObject([hazard]);
  expect(ticks.flatMap((tick) => tick.exited)).toMatchObject([hazard]);
  expect(ticks.flatMap((tick) => tick.hits)).toMatchObject([{ normal: { x: 0, y: -1 } }, { normal: { x: -1, y: 0 } }]);
});

test("each role has its queries, commands and messages, and no others", async ({ machine, page }) => {
  const server = await machine.serveCorridor();
  const backend = await enter(page, server, { role: "backend" });
  const player = await enter(page, server, { name: "ada" });
  const spectator = await enter(page, server, { role: "spectator" });
  const outcome = await page.evaluate(
    async ({ backend, player, spectator, shape }) => {
      const codeOf = (attempt: () => unknown) =>
        Promise.resolve()
          .then(attempt)
          .then(String, (error) => error.code);
      const [crate = "0v0"] = await backend.add([{ shape, at: { x: 100, y: 40 }, user: 2n ** 63n }]);
      await backend.give(crate, player.member);
      await backend.command({ setTile: [{ cell: { column: 3, row: 1 }, kind: 1 }] });
      await player.send(Uint8Array.of(7));
      await backend.send(Uint8Array.of(8), { member: player.member });
      return {
        crate,
        hit: await spectator.ray({ x: 20, y: 40 }, { x: 120, y: 40 }),
        overlaps: await player.overlap({ circle: 2 }, { at: { x: 168, y: 56 }, angle: 0 }),
        refusals: [
          await codeOf(() => spectator.command({ remove: [crate] })),
          await codeOf(() => player.pause(true)),
          await codeOf(() => player.move("9v9", {})),
          await codeOf(() => backend.add([{ shape: { circle: -1 } }])),
          await codeOf(() => backend.add([{ shape: { circle: Number.NaN } }])),
          await codeOf(() => player.send(new Uint8Array(70_000))),
        ],
      };
    },
    { backend, player, spectator, shape: BOX },
  );
  expect(outcome.hit).toMatchObject({ b: { body: outcome.crate, user: 2n ** 63n }, point: { x: 94, y: 40 } });
  expect(outcome.overlaps).toMatchObject([{ b: { tile: 3 } }]);
  expect(outcome.refusals).toEqual([
    "forbidden",
    "forbidden",
    "stale_handle",
    "bad_shape",
    "out_of_range",
    "too_large",
  ]);
  await expect.poll(() => spectator.evaluate((client) => client.scene.tileAt(3, 1))).toBe(1);

  const heard = await eventsUntil(backend, "message");
  expect(heard).toContainEqual(expect.objectContaining({ type: "member", name: "ada", presence: "here" }));
  expect(heard).toContainEqual(expect.objectContaining({ type: "message", data: Uint8Array.of(7) }));
  expect(await eventsUntil(player, "message")).toContainEqual(expect.objectContaining({ data: Uint8Array.of(8) }));
});

test("a lost connection is resumed, with its body and its unsent moves, until the player leaves", async ({
  machine,
  page,
}) => {
  const server = await machine.serveCorridor("--set", "room.absent_seconds=3600");
  const player = await enter(page, server, {});
  const spectator = await enter(page, server, { role: "spectator" });
  const hero = await spawn(player);
  await player.evaluate((client, hero) => {
    transports[0]?.close();
    client.move(hero, { by: { x: 50, y: 0 } });
  }, hero);
  const news = (await eventsUntil(player, "reconnected")).filter((event) => event.type !== "tick");
  expect(news).toMatchObject([{ type: "reconnecting" }, { type: "reconnected", resumed: true }]);
  await expectAt(spectator, hero, 90, 40);

  await player.evaluate((client) => client.close());
  await expect.poll(() => spectator.evaluate((client) => client.scene.bodies.size)).toBe(0);
});

test("a tab that is frozen until the server gives up on it gets its place back", async ({ machine, page, context }) => {
  const lag = ["thin_ms=500", "resync_ms=1000", "close_ms=2000"].flatMap((limit) => ["--set", `limits.lag_${limit}`]);
  const server = await machine.serveCorridor("--set", "room.absent_seconds=3600", ...lag);
  const player = await enter(page, server, {});
  const hero = await spawn(player);
  await player.evaluate((client, hero) => client.move(hero, { by: { x: 128, y: 14 } }), hero);
  await expectAt(player, hero, 168, 54);

  const tab = await context.newCDPSession(page);
  await tab.send("Debugger.enable");
  // Chromium now and then drops a `Debugger.pause`, but it always stops at the statement.
  const paused = new Promise((resolve) => tab.once("Debugger.paused", resolve));
  await tab.send("Runtime.evaluate", { expression: "setTimeout(() => { debugger; })" });
  await paused;
  await expect.poll(async () => (await fetch(`${server.url}metrics`)).text()).toContain('reason="lagging"');
  await tab.send("Debugger.disable");

  const events = await eventsUntil(player, "reconnected");
  expect(events).toContainEqual({ type: "reconnected", resumed: true });
  expect(ticksOf(events).flatMap((tick) => tick.entered)).toHaveLength(1);
  expect(ticksOf(events).flatMap((tick) => tick.exited)).toHaveLength(0);
  await player.evaluate((client, hero) => client.move(hero, { by: { x: -50, y: 0 } }), hero);
  await expectAt(player, hero, 118, 54);
});

test("a hidden tab, which never polls, keeps few events and they stay balanced", async ({ machine, page }) => {
  const server = await machine.serveCorridor("--set", "room.stepped=true");
  const backend = await enter(page, server, { role: "backend" });
  const events = await backend.evaluate(async (client) => {
    const [body = "0v0"] = await client.add([{ shape: "point" }]);
    for (let tick = 1; tick <= 601; tick++) {
      client.command({ place: [[body, { x: tick % 2 ? 168 : 100, y: 56 }]] });
      await client.step();
    }
    await client.request("ping");
    return client.poll();
  });
  const ticks = ticksOf(events);
  expect(ticks.length).toBeLessThanOrEqual(120);
  expect(ticks.at(-1)?.tick).toBe(601);
  const changes = ticks.map((tick) => "+".repeat(tick.entered.length) + "-".repeat(tick.exited.length));
  expect(changes.join("")).toMatch(/^(\+-)*\+$/);
});

test("a new certificate drops nobody, and a client that pinned it can reconnect", async ({ machine, page }) => {
  const [cert, key] = [machine.path("cert.pem"), machine.path("key.pem")];
  const renew = (): string => {
    const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 10 -subj /CN=localhost";
    execFileSync("openssl", [...request.split(" "), "-out", cert, "-keyout", key], { stdio: "ignore" });
    return new X509Certificate(readFileSync(cert)).fingerprint256.replaceAll(":", "").toLowerCase();
  };
  const first = renew();
  const server = await machine.serveCorridor("--cert", cert, "--key", key);
  await openLibrary(page, server.url);
  const before = await enter(page, server, { pins: [first] });
  const second = renew();
  server.program.child.kill("SIGHUP");
  await expect.poll(() => server.program.stderr).toContain(second);

  await before.evaluate((client) => client.request("ping"));
  await expect(enter(page, server, { pins: [first] })).rejects.toThrow("certificate is not trusted");
  await enter(page, server, { pins: [first, second] });
  expect(await before.evaluate((client) => client.poll().filter(({ type }) => type !== "tick"))).toEqual([]);
});

test("tokens and origins are checked", async ({ machine, page }) => {
  const token = machine.mint("arena", "player");
  const server = await machine.serve("--token-keys", machine.path("keys.json"));
  const refused: [Partial<Options>, string][] = [
    [{ room: "arena" }, "token"],
    [{ room: "other", token }, "another room"],
    [{ room: "arena", role: "backend", token }, "backend"],
  ];
  for (const [options, reason] of refused) await expect(enter(page, server, options)).rejects.toThrow(reason);
  await enter(page, server, { room: "arena", token });

  // Browsers send every name under localhost to this machine, and the server takes none of them for its own.
  const elsewhere = server.url.replace("127.0.0.1", "game.localhost");
  await openLibrary(page, elsewhere);
  await expect(enter(page, server, { room: "arena", token })).rejects.toThrow("origin");
  await enter(page, await machine.serve("--origins", new URL(elsewhere).origin), {});
});

test("SIGTERM gives notice, admits nobody new, and ends when the last player leaves", async ({ machine, page }) => {
  const server = await machine.serve("--drain-seconds", "3600");
  const player = await enter(page, server, {});
  server.program.child.kill("SIGTERM");
  await eventsUntil(player, "draining");
  expect((await fetch(`${server.url}readyz`)).status).toBe(503);
  await expect(enter(page, server, {})).rejects.toThrow("shutting down");
  await player.evaluate((client) => client.request("ping"));

  await player.evaluate((client) => client.close());
  expect(await server.program.exit).toBe(0);
});

test("a player that outstays the drain is told why it is closed", async ({ machine, page }) => {
  const server = await machine.serve("--drain-seconds", "1");
  const player = await enter(page, server, {});
  server.program.child.kill("SIGTERM");
  await eventsUntil(player, "closed");
  expect(await player.evaluate((client) => client.request("ping").catch((error) => error.code))).toBe("draining");
  expect(await server.program.exit).toBe(0);
});

test("a backend changes a body later, and reads what it stands on", async ({ machine, page }) => {
  const backend = await enter(page, await machine.serveCorridor(), { role: "backend" });
  const [crate, footing] = await backend.evaluate(async (client) => {
    const shape = { box: { x: 8, y: 8 } };
    const [crate, hero] = await client.add([
      { shape, at: { x: 40, y: 60 }, layer: 2, mass: 3 },
      { shape, at: { x: 40, y: 40 }, response: "walk" },
    ]);
    if (!crate || !hero) return [];
    await client.set(hero, { blockMask: 2 });
    await client.command({ move: [[hero, { by: { x: 0, y: 30 }, turn: 0, drop: false }]] });
    await client.step();
    return [crate, ...(await client.footing([hero]))];
  });
  expect(footing).toMatchObject({ ground: { b: { body: crate }, normal: { y: -1 } }, wallNormal: null });
});
