/** The client in Firefox, whose WebTransport differs from Chromium's. */

import { expect } from "@playwright/test";
import { firefox } from "../browsers.js";
import { test } from "../support.js";
import { PLAYED } from "../trials.js";

test("goodbyes reach Firefox with their codes", async ({ machine }) => {
  const [{ address, pins, program }, token] = await machine.serveGuardedCorridor();
  const outcome = await firefox(machine)(
    (options, drain) => trials.playAndHearGoodbyes(options, drain),
    { address, pins, token, transport: "webtransport" as const },
    () => program.child.kill("SIGTERM"),
  );
  expect(outcome).toEqual({ transport: "webtransport", ...PLAYED });
});
