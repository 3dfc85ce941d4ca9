/** What tests have a page do, with a predictor or without. Pages have this module as `trials`. */

import { type CaromError, type Client, connect, type Options } from "../src/index.js";

export const MOVES_A_SECOND = 144;

/** Gives a player a body and moves it for some seconds. Gives for each move the milliseconds until a tick answered it. */
export async function delaysOfMoves(client: Client, seconds: number): Promise<number[]> {
  const hero = await client.spawn({ shape: { box: { x: 12, y: 20 } } });
  const [start, count] = [performance.now(), MOVES_A_SECOND * seconds];
  const [sentAt, delays] = [[] as number[], [] as number[]];
  while (delays.length < count) {
    await new Promise((resolve) => setTimeout(resolve, 4));
    const now = performance.now();
    while (sentAt.length < Math.min(((now - start) / 1000) * MOVES_A_SECOND, count)) {
      client.move(hero.handle, { by: { x: sentAt.push(now) % 2 ? 1 : -1, y: 0 } });
      hero.poseAt(client.viewTime());
    }
    for (const event of client.poll()) {
      if (event.type === "tick") delays.push(...sentAt.slice(delays.length, event.applied).map((at) => now - at));
    }
  }
  return delays;
}

/** Is refused, walks to the corridor's far wall, is taken over, and sees the server `drain`. */
export async function playAndHearGoodbyes(options: Options, drain: () => Promise<unknown>) {
  const refusal = await connect({ ...options, token: "forged" }).catch((error: CaromError) => error.code);
  const first = await connect(options);
  const hero = await first.spawn({ shape: { box: { x: 12, y: 20 } } });
  const start = hero.state.at.x;
  first.move(hero.handle, { by: { x: 280, y: 0 } });
  for await (const _ of first.events()) if (hero.state.at.x !== start) break;
  const [{ transport }, x] = [first, Math.round(hero.state.at.x)];
  const second = await connect({ ...options, transport });
  const takeover = await endOf(first);
  await drain();
  return { transport, x, goodbyes: [refusal, takeover, await endOf(second)] };
}

/** What {@link playAndHearGoodbyes} should give, besides the transport. */
export const PLAYED = { x: 298, goodbyes: ["unauthorized", "closed replaced", "closed draining"] };

async function endOf(client: Client): Promise<string> {
  for await (const event of client.events()) if ("error" in event) return `${event.type} ${event.error.code}`;
  return "no end";
}
