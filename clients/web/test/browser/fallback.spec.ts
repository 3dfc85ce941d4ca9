/** Browsers on a network that blocks UDP. */

import { expect } from "@playwright/test";
import type { Options } from "../../src/index.js";
import { type Browser, chromium, firefox } from "../browsers.js";
import { blockUdp } from "../relay.js";
import { enter, type Machine, openLibrary, test } from "../support.js";
import { PLAYED } from "../trials.js";

async function expectPlay(machine: Machine, browser: Browser): Promise<void> {
  const [server, token] = await machine.serveGuardedCorridor();
  const { address, close } = await blockUdp(server);
  const outcome = await browser(
    (options, drain) => trials.playAndHearGoodbyes(options, drain),
    { address, pins: server.pins, token },
    () => server.program.child.kill(),
  ).finally(close);
  expect(outcome).toEqual({ transport: "websocket", ...PLAYED });
}

test("with UDP blocked, Chromium plays over WebSocket and gets its goodbyes", ({ machine, page }) =>
  expectPlay(machine, chromium(page)));

test("with UDP blocked, Firefox plays over WebSocket and gets its goodbyes", ({ machine }) =>
  expectPlay(machine, firefox(machine)));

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
