/** The client in Firefox, whose WebTransport differs from Chromium's. */

import { expect } from "@playwright/test";
import type { CaromError, Client } from "../../src/index.js";
import { inFirefox } from "../firefox.js";
import { test } from "../support.js";

test("goodbyes reach Firefox with their codes", async ({ machine }) => {
  const token = machine.mint("main", "player", "--player", "ada");
  const { address, pins, program } = await machine.serve(
    ...["--token-keys", machine.path("keys.json"), "--drain-seconds", "1"],
  );
  const codes = await inFirefox(
    machine,
    async (options, drain) => {
      const endOf = async (client: Client): Promise<string> => {
        for (;;) {
          for (const event of client.poll()) if ("error" in event) return `${event.type} ${event.error.code}`;
          await new Promise((resolve) => setTimeout(resolve, 10));
        }
      };
      const refusal = await carom.connect({ ...options, token: "forged" }).catch((error: CaromError) => error.code);
      const [first, second] = [await carom.connect(options), await carom.connect(options)];
      const takeover = await endOf(first);
      await drain();
      return [refusal, takeover, await endOf(second)];
    },
    { address, pins, token },
    () => program.child.kill("SIGTERM"),
  );
  expect(codes).toEqual(["unauthorized", "closed replaced", "closed draining"]);
});
