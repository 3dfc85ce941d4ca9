/** Browsers on a network that blocks UDP. */

import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { expect } from "@playwright/test";
import type { CaromError, Client, Options } from "../../src/index.js";
import { inFirefox } from "../firefox.js";
import { Relay } from "../relay.js";
import { enter, type Machine, openLibrary, type Server, test } from "../support.js";

/** An address of the server at which TCP gets through and UDP vanishes. */
async function blockUdp(server: Server): Promise<{ address: string; close(): void }> {
  const relay = Object.assign(new Relay(), { loss: 1 });
  const address = await relay.open(server.address);
  const tcp = createServer({ noDelay: true }, (front) => {
    const back = connect({ host: "127.0.0.1", port: Number(new URL(server.socket).port), noDelay: true });
    front.on("error", () => back.destroy()).pipe(back);
    back.on("error", () => front.destroy()).pipe(front);
  });
  const close = (): void => {
    relay.close();
    tcp.close();
  };
  await once(tcp.listen(Number(address.split(":")[1]), "127.0.0.1"), "listening").catch(close);
  return (tcp.address() as AddressInfo | null) ? { address, close } : blockUdp(server);
}

/** Runs in the page. */
async function play(options: Options, drain: () => Promise<unknown>): Promise<unknown[]> {
  const endOf = async (client: Client): Promise<string> => {
    for await (const event of client.events()) if ("error" in event) return `${event.type} ${event.error.code}`;
    return "no end";
  };
  const refusal = await carom.connect({ ...options, token: "forged" }).catch((error: CaromError) => error.code);
  const first = await carom.connect(options);
  const { handle } = await first.spawn({ shape: { box: { x: 12, y: 20 } } });
  first.move(handle, { by: { x: 280, y: 0 } });
  for await (const event of first.events()) if (event.type === "tick" && event.applied === 1) break;
  const x = Math.round(first.scene.bodies.get(handle)?.state.at.x ?? 0);
  const second = await carom.connect({ ...options, transport: "websocket" });
  const takeover = await endOf(first);
  await drain();
  return [first.transport, x, refusal, takeover, await endOf(second)];
}

async function expectPlay(machine: Machine, run: (server: Server, options: Options, drain: () => unknown) => unknown) {
  const token = machine.mint("main", "player", "--player", "ada");
  const server = await machine.serveCorridor("--token-keys", machine.path("keys.json"), "--drain-seconds", "1");
  const { address, close } = await blockUdp(server);
  try {
    const outcome = await run(server, { address, pins: server.pins, token }, () => server.program.child.kill());
    expect(outcome).toEqual(["websocket", 298, "unauthorized", "closed replaced", "closed draining"]);
  } finally {
    close();
  }
}

test("with UDP blocked, Chromium plays over WebSocket and gets its goodbyes", ({ machine, page }) =>
  expectPlay(machine, async (server, options, drain) => {
    await openLibrary(page, server.url);
    await page.exposeFunction("drain", drain);
    return page.evaluate(`(${play})(${JSON.stringify(options)}, drain)`);
  }));

test("with UDP blocked, Firefox plays over WebSocket and gets its goodbyes", ({ machine }) =>
  expectPlay(machine, (_, options, drain) => inFirefox(machine, play, options, drain)));

test("WebTransport is preferred, and WebSocket never gets round pins or origins", async ({ machine, page }) => {
  const server = await machine.serve();
  const transportWith = async (options: Partial<Options>) =>
    (await enter(page, server, options)).evaluate((client) => client.transport);
  expect(await transportWith({ pins: server.pins, address: server.address })).toBe("webtransport");

  await page.evaluate(() => Object.assign(globalThis, { WebTransport: undefined }));
  expect(await transportWith({ webSocket: server.socket })).toBe("websocket");
  // Browsers send every name under localhost to this machine, and the client takes none of them for loopback.
  const address = server.address.replace("127.0.0.1", "game.localhost");
  await expect(transportWith({ address })).rejects.toThrow("has no WebTransport");
  await expect(transportWith({ address, transport: "websocket" })).rejects.toThrow("cannot check `pins`");

  await openLibrary(page, server.url.replace("127.0.0.1", "game.localhost"));
  await expect(transportWith({ webSocket: server.socket, transport: "websocket" })).rejects.toThrow("origin");
});
