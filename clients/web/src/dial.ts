/** Chooses a transport: WebTransport where it works, and WebSocket where it does not. */

import { CaromError } from "./error.js";
import type { Link, Transport } from "./link.js";
import { isNode } from "./node-socket.js";
import { openWebSocket } from "./websocket.js";
import { openWebTransport } from "./webtransport.js";

/** How long WebTransport has to itself. A network that blocks UDP says nothing, so only time tells. */
const HEAD_START_MS = 2000;

/** Where a server is, and what lets a client in. */
export interface Directions {
  /** The server's `HOST:PORT`. */
  address: string;
  /** The SHA-256 hashes, in hexadecimal, of the certificates to trust. With none, the system's authorities are. */
  pins?: readonly string[] | undefined;
  /**
   * The server's WebSocket, such as `wss://play.example/carom`, if that is not at `address`. A browser cannot check
   * `pins` there, so with pins and off loopback it falls back to WebSocket only if this is given.
   */
  webSocket?: string | undefined;
  /** A token, if the server wants one. */
  token?: string | undefined;
}

/** Opens links to one server. */
export class Dialler {
  /** What carried the first link. */
  #first: Transport | undefined;

  constructor(
    public directions: Directions,
    readonly only: Transport | undefined,
  ) {}

  async open(): Promise<Link> {
    const link = await this.#open();
    this.#first ??= link.transport;
    return link;
  }

  /** The lobby is only on WebSocket. */
  openLobby(): Promise<Link> {
    return this.#openWebSocket("/lobby");
  }

  async #open(): Promise<Link> {
    const { address, pins = [], webSocket } = this.directions;
    // Where WebTransport has never worked, waiting for it would only lengthen each reconnection.
    const only = this.only ?? (this.#first === "websocket" || isNode() ? "websocket" : undefined);
    if (only === "websocket") return this.#openWebSocket();
    const preferred = openWebTransport(address, pins);
    if (only === "webtransport" || !this.#mayUseWebSocket()) return preferred;

    const early = await within(HEAD_START_MS, preferred).catch((error: CaromError) => {
      // A quick refusal may mean that the certificate is not the pinned one, which must not be got round.
      const isDistrusted = error.code === "disconnected" && pins.length > 0 && webSocket === undefined;
      if (isDistrusted || error.code === "bad_command") throw error;
    });
    return early ?? firstOf([preferred, this.#openWebSocket()]);
  }

  /** Whether the server would be as sure to be the one that was meant. */
  #mayUseWebSocket(): boolean {
    const { address, pins = [], webSocket } = this.directions;
    return webSocket !== undefined || pins.length === 0 || isNode() || isLoopback(address);
  }

  async #openWebSocket(suffix = ""): Promise<Link> {
    const { address, pins = [], webSocket } = this.directions;
    if (!this.#mayUseWebSocket()) {
      throw new CaromError("unsupported", "a browser cannot check `pins` on WebSocket: give `webSocket`, or no pins");
    }
    const isPlain = isLoopback(address) && !(isNode() && pins.length > 0);
    const url = parse(webSocket ?? `${isPlain ? "ws" : "wss"}://${address}/carom`);
    if (!url || !["ws:", "wss:"].includes(url.protocol)) {
      const problem = webSocket
        ? `${webSocket} should look like wss://HOST/carom`
        : `${address} should look like HOST:PORT`;
      throw new CaromError("bad_command", `the address ${problem}`);
    }
    url.pathname += suffix;
    return openWebSocket(url.href, pins);
  }
}

function parse(url: string): URL | undefined {
  try {
    return new URL(url);
  } catch {
    return undefined;
  }
}

function isLoopback(address: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(parse(`ws://${address}`)?.hostname ?? "");
}

/** What `work` gives, or nothing if it takes too long. */
export function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    // A longer wait overflows, and is no wait at all.
    const timer = setTimeout(() => resolve(undefined), Math.min(ms, 2 ** 31 - 1));
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** The first link to open. Any other is closed. */
async function firstOf(attempts: Promise<Link>[]): Promise<Link> {
  const winner = await Promise.any(attempts).catch(({ errors }: AggregateError) => {
    const code = errors.every((error) => error.code === "unsupported") ? "unsupported" : "disconnected";
    throw new CaromError(code, errors.map((error) => error.message).join("; "));
  });
  for (const attempt of attempts) attempt.then((link) => link === winner || link.close()).catch(() => {});
  return winner;
}
