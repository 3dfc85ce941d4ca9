/** How a session ends. */

import { setImmediate } from "node:timers/promises";
import { expect, test } from "@playwright/test";
import { arrive } from "./script.js";

test("a client that leaves before its watch is answered does not cut the link under its goodbye", async () => {
  const [client, link] = await arrive(2);
  client.close();
  await setImmediate();
  expect(link.isCut).toBe(false);
  link.hangUp();
  await expect.poll(() => link.isCut).toBe(true);
});

test("a client whose watch is refused closes with that cause", async () => {
  const [client, link] = await arrive(2);
  link.say({ reply: { number: 1, result: { err: { code: "out_of_range", message: "the area is empty" } } } });
  await expect.poll(() => link.isCut).toBe(true);
  expect(client.poll().at(-1)).toMatchObject({ type: "closed", error: { code: "out_of_range" } });
});
