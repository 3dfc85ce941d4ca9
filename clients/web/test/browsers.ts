/** Runs a function in a page of either browser. Playwright cannot drive Debian's Firefox, so the page reports back. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Page } from "@playwright/test";
import { library, type Machine, REPOSITORY } from "./support.js";

/** Runs in a page that has the client library. `signal` has the test do something, and waits until it has. */
type Play<Argument, Result> = (argument: Argument, signal: () => Promise<unknown>) => Promise<Result>;

/** Gives what `play` does. Its argument and result must survive JSON. */
export type Browser = <Argument, Result>(
  play: Play<Argument, Result>,
  argument: Argument,
  onSignal?: () => unknown,
) => Promise<Result>;

export function chromium(page: Page): Browser {
  return browserOf(async (url, done) => {
    await page.goto(url);
    await done;
  });
}

export function firefox(machine: Machine): Browser {
  return browserOf(async (url, done) => {
    const flags = ["--headless", "--no-remote", "--profile", mkdtempSync(machine.path("firefox-")), url];
    const child = spawn(process.env.FIREFOX ?? "firefox-esr", flags, { stdio: "ignore" });
    const ended = once(child, "close");
    await Promise.race([done, ended.then(() => Promise.reject(new Error("Firefox ended early")))]);
    child.kill();
    await ended;
  });
}

/** `visit` keeps a page open until it is `done`. The page finds the repository under `/files`. */
function browserOf(visit: (url: string, done: Promise<unknown>) => Promise<void>): Browser {
  return async (play, argument, onSignal) => {
    const script = `${library}
      (${play})(${JSON.stringify(argument)}, () => fetch("/signal"))
        .then((result) => ({ result }), (error) => ({ error: String(error) }))
        .then((outcome) => fetch("/outcome", { method: "POST", body: JSON.stringify(outcome) }));`;
    const site = createServer(async (request, response) => {
      const { pathname } = new URL(request.url ?? "/", "http://localhost");
      if (pathname.startsWith("/files/")) {
        response.setHeader("content-type", pathname.endsWith(".js") ? "text/javascript" : "application/wasm");
        response.end(await readFile(join(REPOSITORY, pathname.slice("/files".length))));
        return;
      }
      if (pathname === "/signal") await onSignal?.();
      if (pathname === "/outcome") site.emit("outcome", JSON.parse(await text(request)));
      response.setHeader("content-type", "text/html; charset=utf-8").end(`<script>${script}</script>`);
    });
    await once(site.listen(0, "127.0.0.1"), "listening");
    const done = once(site, "outcome");
    await visit(`http://127.0.0.1:${(site.address() as AddressInfo).port}/`, done).finally(() => site.close());
    const [{ result, error }] = await done;
    if (error) throw new Error(error);
    return result;
  };
}
