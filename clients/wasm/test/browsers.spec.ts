/** A predicting player in each browser, on a link with 120 ms and 3% loss. */

import { type Browser, chromium, firefox } from "../../web/test/browsers.js";
import { blockUdp, Relay } from "../../web/test/relay.js";
import type { Machine, Server } from "../../web/test/support.js";
import { MOVES_A_SECOND, PLAYED } from "../../web/test/trials.js";
import { expect, FLOOR, HERO, type Page, type Predictors, test, WALL } from "./support.js";

const LINK = { roundTripMs: 120, loss: 0.03 };
const SCRIPT = "/files/clients/wasm/dist/wasm/src/predictor.js";

const browsers: Record<string, (page: Page, machine: Machine) => Browser> = {
  Chromium: chromium,
  Firefox: (_, machine) => firefox(machine),
};

const relays: { close(): void }[] = [];
test.afterEach(() => {
  for (const relay of relays.splice(0)) relay.close();
});

/** The options that reach a server by WebTransport through a relay, and that relay. */
async function relayed({ address, pins }: Server) {
  const relay = Object.assign(new Relay(), LINK);
  relays.push(relay);
  return [{ address: await relay.open(address), pins, transport: "webtransport" as const }, relay] as const;
}

async function withoutUdp(server: Server) {
  const relay = await blockUdp(server, LINK.roundTripMs, LINK.loss);
  relays.push(relay);
  return { address: relay.address, pins: server.pins };
}

const routes = { webtransport: async (server: Server) => (await relayed(server))[0], websocket: withoutUdp };

/** Runs in the page: holds a key until the server has the hero at the wall, and notes each frame. */
async function walk({ script, def, wall, ...options }: Walk) {
  const { loadPredictor }: Predictors = await import(script);
  const client = await carom.connect({ ...options, predictor: await loadPredictor() });
  const hero = await client.spawn(def);
  const frames: { predicted: number; drawn: number; confirmed: number }[] = [];
  let [isHeld, lastMove, applied, refused, hazards] = [false, 0, 0, 0, 0];
  for (const type of ["keydown", "keyup"]) addEventListener(type, () => (isHeld = type === "keydown"));
  dispatchEvent(new KeyboardEvent("keydown"));
  while (isHeld || applied < lastMove) {
    await new Promise(requestAnimationFrame);
    for (const event of client.poll()) {
      if (event.type !== "tick") continue;
      applied = event.applied;
      refused += event.refused.length;
      hazards += event.entered.length;
    }
    if (hero.state.at.x === wall) dispatchEvent(new KeyboardEvent("keyup"));
    if (!isHeld) continue;
    lastMove = client.move(hero.handle, { by: { x: 2, y: 2 } });
    const drawn = hero.poseAt(client.viewTime()).at.x;
    frames.push({ predicted: hero.predicted.at.x, drawn, confirmed: hero.state.at.x });
  }
  const corrections = client.predicted?.corrections().count;
  return { frames, transport: client.transport, end: hero.state.at, refused, hazards, corrections };
}
type Walk = { script: string; def: typeof HERO; wall: number; address: string; pins: string[] };

/** The time within which this share of some moves was answered. */
function quantile(delays: number[], share: number): number {
  return Math.round([...delays].sort((a, b) => a - b)[Math.floor(share * delays.length)] ?? Number.NaN);
}

interface Trial {
  seconds: number;
  /** Each has its own code to send moves. They play side by side. */
  clients: ("predicting" | "plain")[];
  /** How much later the last moves may be answered than the first. A queue that grows is seconds long by then. */
  slackMs: number;
  /** How long the page is busy at a time, with a fifth of that between. */
  busyMs?: number;
}

async function expectFlatDelay(browser: Browser, server: Server, trial: Trial): Promise<void> {
  const links = await Promise.all(trial.clients.map(() => relayed(server)));
  const outcomes = await browser(
    async ({ script, ways, clients, seconds, busyMs = 0 }) => {
      const { loadPredictor }: Predictors = await import(script);
      const loaded = await loadPredictor();
      const hog = (): void => {
        for (const until = performance.now() + busyMs; performance.now() < until; );
        setTimeout(hog, busyMs / 5);
      };
      if (busyMs > 0) hog();
      const plays = ways.map(async (way, index) => {
        const client = await carom.connect({ ...way, predictor: clients[index] === "predicting" ? loaded : undefined });
        const delays = await trials.delaysOfMoves(client, seconds);
        return { delays, corrections: client.predicted?.corrections().count };
      });
      return Promise.all(plays);
    },
    { script: SCRIPT, ways: links.map(([way]) => way), ...trial },
  );
  for (const [index, { delays, corrections }] of outcomes.entries()) {
    const [early, late] = [delays.slice(0, 5 * MOVES_A_SECOND), delays.slice(-5 * MOVES_A_SECOND)];
    const [type, rate] = [String(trial.clients[index]), Math.round(Number(links[index]?.[1].bytesUp) / trial.seconds)];
    const description = `median ${quantile(early, 0.5)} ms at first, ${quantile(late, 0.5)} at last, ${rate} B/s up`;
    test.info().annotations.push({ type, description });
    // A busy machine delays some moves, but a queue delays even the quickest.
    expect(quantile(late, 0.1), description).toBeLessThan(quantile(early, 0.1) + trial.slackMs);
    expect(quantile(delays, 0.5), description).toBeLessThan(1500);
    expect(rate, description).toBeLessThan(40_000);
    expect(corrections).toBe(type === "predicting" ? 0 : undefined);
  }
}

for (const [name, browserOf] of Object.entries(browsers)) {
  for (const [transport, route] of Object.entries(routes)) {
    test(`${name}, ${transport}: a key moves the player in its frame, uncorrected`, async ({ page, machine }) => {
      const options = await route(await machine.serveCorridor());
      const browser = browserOf(page, machine);
      const { frames, ...outcome } = await browser(walk, { ...options, script: SCRIPT, def: HERO, wall: WALL });
      expect(frames[0]).toEqual({ predicted: 42, drawn: 42, confirmed: 40 });
      const wanted = frames.map((_, index) => Math.min(42 + 2 * index, WALL));
      expect(frames.map(({ predicted }) => predicted)).toEqual(wanted);
      expect(frames.map(({ drawn }) => drawn)).toEqual(wanted);
      expect(outcome).toEqual({ transport, end: { x: WALL, y: FLOOR }, refused: 0, hazards: 1, corrections: 0 });
    });

    test(`${name}, ${transport}: goodbyes arrive with their codes`, async ({ page, machine }) => {
      const [server, token] = await machine.serveGuardedCorridor();
      const outcome = await browserOf(page, machine)(
        async ({ script, ...options }, drain) => {
          const { loadPredictor }: Predictors = await import(script);
          return trials.playAndHearGoodbyes({ ...options, predictor: await loadPredictor() }, drain);
        },
        { ...(await route(server)), token, script: SCRIPT },
        () => server.program.child.kill(),
      );
      expect(outcome).toEqual({ transport, ...PLAYED });
    });
  }

  test(`${name}: delay stays flat for a minute at 144 moves a second`, async ({ page, machine }) => {
    test.slow();
    await expectFlatDelay(browserOf(page, machine), await machine.serveCorridor(), {
      seconds: 60,
      clients: ["predicting", "plain"],
      slackMs: 250,
    });
  });
}

// `link.spec.ts` of the client has the same for a plain one.
test("Chromium: delay stays flat on a computer six times as slow", async ({ page, context, machine }) => {
  await (await context.newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: 6 });
  await expectFlatDelay(chromium(page), await machine.serveCorridor(), {
    seconds: 15,
    clients: ["predicting"],
    slackMs: 750,
  });
});

// Firefox has no throttling, so the page takes the time itself.
test("Firefox: delay stays flat in a page that is busy five sixths of the time", async ({ machine }) => {
  await expectFlatDelay(firefox(machine), await machine.serveCorridor(), {
    seconds: 15,
    clients: ["predicting", "plain"],
    slackMs: 750,
    busyMs: 40,
  });
});
