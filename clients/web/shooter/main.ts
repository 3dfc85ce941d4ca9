/** `npm run shooter`: the server, the backend of its rooms, and a site with the page and a login route. */

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buildSync } from "esbuild";
import { type Directions, serveRooms } from "../src/index.js";
import { referee } from "./rules.js";
import { startServer } from "./server.js";
import { mint } from "./tokens.js";

// The predictor is built first, unless `CAROM_PREDICTOR` names its file.
if (!process.env.CAROM_PREDICTOR) execFileSync("../wasm/build", { stdio: ["ignore", "inherit", "inherit"] });
const predictor = readFileSync(process.env.CAROM_PREDICTOR || "../wasm/dist/wasm/src/predictor.wasm");

const server = await startServer();
const webSocket = `ws://${server.websocket}/carom`;
await serveRooms({ address: server.quic, webSocket, token: () => mint({ room: "*", role: "backend" }) }, referee);

/** A real game would check a password or a session here. */
async function logIn(player: string, room: string): Promise<Directions> {
  if (!/^[\w-]{1,16}$/.test(player)) throw new Error("a name is 1 to 16 letters, digits, - or _");
  if (!/^[\w-]{1,32}$/.test(room)) throw new Error("a room is 1 to 32 letters, digits, - or _");
  const { pins } = await (await fetch(`http://${server.http}/certificate`)).json();
  return { address: server.quic, pins, webSocket, token: mint({ room, role: "player", player }) };
}

const page = readFileSync("shooter/index.html");
const [script] = buildSync({ entryPoints: ["shooter/page.ts"], bundle: true, format: "esm", write: false }).outputFiles;
const site = createServer(async (request, response) => {
  try {
    const { pathname, searchParams } = new URL(request.url ?? "/", "http://localhost");
    if (pathname === "/login") {
      const directions = await logIn(searchParams.get("name") ?? "", searchParams.get("room") ?? "");
      response.setHeader("content-type", "application/json").end(JSON.stringify(directions));
    } else if (pathname === "/page.js") response.setHeader("content-type", "text/javascript").end(script?.text);
    else if (pathname === "/predictor.wasm") response.setHeader("content-type", "application/wasm").end(predictor);
    else response.setHeader("content-type", "text/html; charset=utf-8").end(page);
  } catch (error) {
    response.writeHead(400, { "content-type": "text/plain" }).end((error as Error).message);
  }
});
await once(site.listen(Number(process.env.PORT ?? 8080), "127.0.0.1"), "listening");
console.log(`Play at http://127.0.0.1:${(site.address() as AddressInfo).port}/ in two or more windows.`);
