import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));

export default defineConfig({
  workers: 1,
  forbidOnly: true,
  // Generous, since a busy machine must not fail a test. None waits for a fixed time.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    // With no graphics card, an imitation of one is far slower than drawing in software.
    launchOptions: {
      args: ["--disable-gpu"],
      executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) ?? "chromium",
    },
  },
  projects: ["unit", "browser", "bench"].map((name) => ({ name, testDir: `test/${name}` })),
});
