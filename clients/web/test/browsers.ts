/** Runs a function in Debian's Firefox, which Playwright cannot drive. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { library, type Machine } from "./support.js";

/** What the function is given to have the test do something, and to wait until it has. */
type Signal = () => Promise<unknown>;

/** Gives what `play` does, in a page that has the client library. Its argument and result must survive JSON. */
export async function inFirefox<Argument>(
  machine: Machine,
  play: (argument: Argument, signal: Signal) => Promise<unknown>,
  argument: Argument,
  onSignal: () => unknown,
): Promise<unknown> {
  const script = `${library}
    (${play})(${JSON.stringify(argument)}, () => fetch("/signal"))
      .catch(String)
      .then((result) => fetch("/result", { method: "POST", body: JSON.stringify(result) }));`;
  const site = createServer(async (request, response) => {
    if (request.url === "/signal") await onSignal();
    if (request.url === "/result") site.emit("result", JSON.parse(await text(request)));
    response.setHeader("content-type", "text/html; charset=utf-8").end(`<script>${script}</script>`);
  });
  await once(site.listen(0, "127.0.0.1"), "listening");

  const url = `http://127.0.0.1:${(site.address() as AddressInfo).port}/`;
  const flags = ["--headless", "--no-remote", "--profile", mkdtempSync(machine.path("firefox-")), url];
  const firefox = spawn(process.env.FIREFOX ?? "firefox-esr", flags, { stdio: "ignore" });
  const ended = once(firefox, "close");
  try {
    const [result] = await Promise.race([once(site, "result"), ended]);
    return result;
  } finally {
    firefox.kill();
    await ended;
    site.close();
  }
}
