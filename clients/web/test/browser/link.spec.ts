/** The client on a bad link, on a busy computer, and with a server that stalls. */

import { expect } from "@playwright/test";
import { Relay } from "../relay.js";
import { enter, eventsUntil, test } from "../support.js";

const SECONDS = 15;

for (const [name, loss, slowdown] of [
  ["3% loss", 0.03, 1],
  ["a computer six times as slow", 0, 6],
] as const) {
  test(`delay does not build up at 144 moves a second, with 120 ms and ${name}`, async ({ machine, page, context }) => {
    const [server, relay] = [await machine.serveCorridor(), new Relay()];
    const player = await enter(page, { ...server, address: await relay.open(server.address) }, {});
    Object.assign(relay, { roundTripMs: 120, loss });
    await (await context.newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: slowdown });
    const delays = await player
      .evaluate((client, seconds) => trials.delaysOfMoves(client, seconds), SECONDS)
      .finally(() => relay.close());

    const late = delays.slice(-3 * 144).sort((a, b) => a - b);
    const [medianMs, bytesPerSecond] = [late[late.length >> 1], relay.bytesUp / SECONDS];
    test.info().annotations.push({ type: "measured", description: `${medianMs} ms, ${bytesPerSecond} B/s up` });
    // A queue that grows is several seconds long by now.
    expect(medianMs).toBeLessThan(1500);
    expect(bytesPerSecond).toBeLessThan(35_000);
  });
}

test("a player outlasts a server that stalls for longer than the connection does", async ({ machine, page }) => {
  const server = await machine.serveCorridor();
  const player = await enter(page, server, {});
  const hero = await player.evaluate(async (client) => (await client.spawn({ shape: { circle: 4 } })).handle);
  server.program.child.kill("SIGSTOP");
  await new Promise((resolve) => setTimeout(resolve, 12_000));
  server.program.child.kill("SIGCONT");

  expect(await eventsUntil(player, "reconnected")).toContainEqual({ type: "reconnected", resumed: true });
  const spectator = await enter(page, server, { role: "spectator" });
  expect(await spectator.evaluate((client) => [...client.scene.bodies.keys()])).toEqual([hero]);
});

test("a network that blocks UDP is told from a wrong certificate", async ({ machine, page }) => {
  const [server, relay] = [await machine.serveCorridor(), new Relay()];
  relay.loss = 1;
  const address = await relay.open(server.address);
  await expect(enter(page, { ...server, address }, {}).finally(() => relay.close())).rejects.toThrow("block UDP");
  await expect(enter(page, server, { pins: ["0".repeat(64)] })).rejects.toThrow("certificate is not trusted");
});
