/** A WebSocket for Node, whose own is missing before version 22 and cannot pin a certificate. */

import type { Socket as Tcp } from "node:net";
import { BINARY, CLOSE, FrameReader, maskedFrame, PING, PONG } from "./node-frames.js";
import { Inbox, type Socket } from "./socket.js";

/** From RFC 6455. */
const ACCEPT_SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
const NO_CODE = { code: 1006, reason: "" };

/** Modules are asked of `process`, since an import would trouble every bundler that builds for browsers. */
export function isNode(): boolean {
  return typeof process !== "undefined" && typeof process.getBuiltinModule === "function";
}

export function openNodeSocket(address: string, pins: readonly string[]): Socket {
  const url = new URL(address);
  const { tcp, trusted } = dial(url, pins);
  const inbox = new Inbox();
  let [isOpen, ending] = [false, NO_CODE];
  const write = (opcode: number, payload: Uint8Array): void => {
    if (isOpen && tcp.writable) tcp.write(maskedFrame(opcode, payload));
  };
  const close = (): void => {
    write(CLOSE, new Uint8Array());
    tcp.destroy();
  };
  const frames = new FrameReader((opcode, payload) => {
    if (opcode === BINARY) inbox.push(payload);
    if (opcode === PING) write(PONG, payload);
    if (opcode !== CLOSE) return;
    const [high = 0, low = 0] = payload;
    ending = { code: 256 * high + low, reason: new TextDecoder().decode(payload.subarray(2)) };
    close();
  });
  const read = (chunk: Uint8Array): void => {
    if (!frames.push(chunk)) close();
  };
  // The close that follows an error is what counts.
  tcp.on("error", () => {});
  return {
    opened: trusted.then(async () => {
      const head = await upgrade(url, tcp);
      isOpen = true;
      tcp.setNoDelay(true);
      read(head);
      tcp.on("data", read);
    }),
    closed: new Promise((resolve) => tcp.once("close", () => resolve(ending))),
    listen: (handle) => inbox.listen(handle),
    send: (message) => write(BINARY, message),
    waitingBytes: () => tcp.writableLength,
    close,
  };
}

/** Nothing may be sent until `trusted` resolves. */
function dial(url: URL, pins: readonly string[]): { tcp: Tcp; trusted: Promise<unknown> } {
  const net = process.getBuiltinModule("node:net");
  const { once } = process.getBuiltinModule("node:events");
  const host = url.hostname.replace(/^\[|\]$/g, "");
  if (url.protocol === "ws:") {
    const tcp = net.connect({ host, port: Number(url.port || 80) });
    return { tcp, trusted: once(tcp, "connect") };
  }
  const name = net.isIP(host) ? {} : { servername: host };
  const options = { host, port: Number(url.port || 443), rejectUnauthorized: pins.length === 0, ...name };
  const tcp = process.getBuiltinModule("node:tls").connect(options);
  const trusted = once(tcp, "secureConnect").then(() => {
    const hash = tcp.getPeerCertificate().fingerprint256.replaceAll(":", "").toLowerCase();
    if (pins.length === 0 || pins.some((pin) => pin.toLowerCase() === hash)) return;
    throw new Error(`its certificate is not trusted, since its SHA-256 is ${hash}`);
  });
  return { tcp, trusted };
}

/** Runs the HTTP handshake, and gives the bytes that came after it. */
function upgrade(url: URL, tcp: Tcp): Promise<Uint8Array> {
  const { createHash, randomBytes } = process.getBuiltinModule("node:crypto");
  const key = randomBytes(16).toString("base64");
  const accept = createHash("sha1").update(`${key}${ACCEPT_SUFFIX}`).digest("base64");
  const headers = {
    Host: url.host,
    Connection: "Upgrade",
    Upgrade: "websocket",
    "Sec-WebSocket-Version": 13,
    "Sec-WebSocket-Key": key,
  };
  const options = { path: url.pathname + url.search, headers, createConnection: () => tcp };
  const request = process.getBuiltinModule("node:http").get(options);
  return new Promise((resolve, reject) => {
    request.on("error", reject);
    request.on("response", ({ statusCode }) => reject(new Error(`the answer was HTTP ${statusCode}`)));
    request.on("upgrade", (response, _, head) => {
      if (response.headers["sec-websocket-accept"] === accept) resolve(head);
      else reject(new Error("the answer was not WebSocket's"));
    });
  });
}
