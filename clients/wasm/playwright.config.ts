import client from "../web/playwright.config.js";

// The long tests mostly wait for the clock, so two can share a machine.
export default { ...client, workers: 2, fullyParallel: true, projects: [{ name: "wasm", testDir: "test" }] };
