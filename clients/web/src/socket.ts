/** The little of a WebSocket that a link needs, and the browser's own. */

import { CaromError } from "./error.js";

export interface Socket {
  /** Rejects with the cause, as far as it is known. */
  readonly opened: Promise<void>;
  readonly closed: Promise<{ code: number; reason: string }>;
  /** Sets who gets the binary messages. Those that came before there was anybody are handed over first. */
  listen(handle: (message: Uint8Array) => void): void;
  send(message: Uint8Array<ArrayBuffer>): void;
  waitingBytes(): number;
  close(): void;
}

/** Keeps messages until somebody listens. */
export class Inbox {
  readonly #early: Uint8Array[] = [];
  #handle = (message: Uint8Array): void => void this.#early.push(message);

  push(message: Uint8Array): void {
    this.#handle(message);
  }

  listen(handle: (message: Uint8Array) => void): void {
    this.#handle = handle;
    for (const message of this.#early.splice(0)) this.push(message);
  }
}

export function openBrowserSocket(url: string): Socket {
  const socket = newWebSocket(url);
  const inbox = new Inbox();
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => inbox.push(new Uint8Array(data));
  const closed = new Promise<CloseEvent>((resolve) => socket.addEventListener("close", resolve));
  // Browsers keep the cause from pages, so that they cannot probe a network.
  const causes = "nothing serves WebSocket there, no authority vouches for it, or it does not allow this origin";
  return {
    opened: new Promise((resolve, reject) => {
      socket.onopen = () => resolve();
      socket.onerror = () => reject(new Error(causes));
    }),
    closed,
    listen: (handle) => inbox.listen(handle),
    send(message) {
      if (socket.readyState === WebSocket.OPEN) socket.send(message);
    },
    waitingBytes: () => socket.bufferedAmount,
    close: () => socket.close(),
  };
}

function newWebSocket(url: string): WebSocket {
  if (typeof WebSocket === "undefined") {
    throw new CaromError("unsupported", "there is no WebSocket here; Node must be 20.16, 22.3 or later");
  }
  try {
    return new WebSocket(url);
  } catch (error) {
    throw new CaromError("disconnected", `cannot connect to ${url}: ${(error as Error).message}`);
  }
}
