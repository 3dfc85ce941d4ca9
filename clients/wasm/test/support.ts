/** The built package, as a game would load it. */

import { join } from "node:path";
import { type openLibrary, REPOSITORY, test } from "../../web/test/support.js";

export { test };
export const expect: typeof test.expect = test.expect;
export type Page = Parameters<typeof openLibrary>[0];

export type Core = typeof import("../src/index.js");
export type Levels = typeof import("../src/levels.js");
export type Predictors = typeof import("../src/predictor.js");

export const HERO = { shape: { box: { x: 12, y: 14 } }, response: "walk" } as const;
/** Where the hero's centre is on the corridor's floor, and against its far wall. */
export const [FLOOR, WALL] = [57, 298];

export const DIST = join(REPOSITORY, "clients/wasm/dist");

export const core: Core = await import(join(DIST, "wasm/src/index.js"));
export const levels: Levels = await import(join(DIST, "wasm/src/levels.js"));
export const predictors: Predictors = await import(join(DIST, "wasm/src/predictor.js"));

/** Serves the package under `/dist` of any origin, and the repository under `/files`. Gives the paths fetched. */
export async function servePackage(page: Page): Promise<string[]> {
  const fetched: string[] = [];
  for (const [prefix, folder] of Object.entries({ dist: DIST, files: REPOSITORY })) {
    await page.route(`**/${prefix}/**`, (route) => {
      const { pathname } = new URL(route.request().url());
      fetched.push(pathname);
      return route.fulfill({ path: join(folder, pathname.slice(prefix.length + 1)) });
    });
  }
  return fetched;
}

/** Opens an empty page that no server is behind. */
export async function openBlank(page: Page): Promise<void> {
  await page.route("http://localhost/", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto("http://localhost/");
}
