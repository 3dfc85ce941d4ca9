import { Relay } from "../relay.js";
import { enter, openLibrary, test } from "../support.js";

for (const [loss, throttle] of [
  [0.03, 1],
  [0, 6],
] as const)
  test(`loss ${loss} ${throttle}`, async ({ machine, page, context }) => {
    const server = await machine.serveCorridor();
    const relay = new Relay();
    const address = await relay.open(server.address);
    relay.roundTripMs = 120;
    const player = await enter(page, { ...server, address }, {});
    relay.loss = loss;
    await (await context.newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: throttle });
    const out = await player.evaluate(async (client) => {
      const hero = (await client.spawn({ shape: { box: { x: 12, y: 20 } } })).handle;
      const sent = new Map<number, number>();
      const per: number[][] = [];
      let made = 0;
      let thrown = 0;
      const start = performance.now();
      while (performance.now() - start < 20000) {
        await new Promise((r) => setTimeout(r, 4));
        const now = performance.now();
        for (; made < (now - start) * 0.144; made++)
          try {
            sent.set(client.move(hero, { by: { x: made % 2 ? 1 : -1, y: 0 } }), now);
          } catch {
            thrown++;
          }
        for (const e of client.poll())
          if (e.type === "tick")
            for (const [n, at] of sent)
              if (n <= e.applied) {
                (per[Math.floor((now - start) / 2000)] ??= []).push(now - at);
                sent.delete(n);
              }
      }
      return {
        thrown,
        left: sent.size,
        medians: per.map((l) => Math.round(l.sort((a, b) => a - b)[l.length >> 1] ?? 0)).join(),
        worst: per.map((l) => Math.round(l.at(-1) ?? 0)).join(),
      };
    });
    console.log(out, relay.bytesUp / 20);
    relay.close();
  });

for (const seconds of [12, 17])
  test(`stall ${seconds}`, async ({ machine, page }) => {
    const server = await machine.serveCorridor();
    const player = await enter(page, server, {});
    await player.evaluate(async (client) => {
      await client.spawn({ shape: { box: { x: 12, y: 20 } } });
    });
    server.program.child.kill("SIGSTOP");
    await new Promise((r) => setTimeout(r, 1000 * seconds));
    server.program.child.kill("SIGCONT");
    await new Promise((r) => setTimeout(r, 8000));
    console.log(
      await player.evaluate((c) =>
        JSON.stringify([
          c
            .poll()
            .filter((e) => e.type !== "tick")
            .map((e) => ({ ...e, m: "error" in e && e.error.message })),
          c.scene.bodies.size,
          transports.length,
        ]),
      ),
      server.program.stderr.split("\n").slice(-8).join("\n"),
    );
  });

test("causes", async ({ machine, page }) => {
  const server = await machine.serveCorridor();
  const relay = new Relay();
  const address = await relay.open(server.address);
  relay.loss = 1;
  await openLibrary(page, server.url);
  for (const [address_, pins] of [
    [address, server.pins],
    [server.address, ["0".repeat(64)]],
  ] as const)
    console.log(
      await page.evaluate(
        async ([address, pins]) => {
          const t = performance.now();
          const e = await carom.connect({ address, pins }).catch((e) => e.message);
          return [performance.now() - t, e, await transports.at(-1)?.ready.catch(String)];
        },
        [address_, [...pins]] as [string, string[]],
      ),
    );
  relay.close();
});
