import client from "../web/playwright.config.js";

export default { ...client, projects: [{ name: "wasm", testDir: "test" }] };
