/** A link over one WebSocket. The first byte of each message says what it carries. */

import { CaromError } from "./error.js";
import { Outbox, Splitter } from "./frames.js";
import { CONNECT_MS, LEAVE_MS, type Link } from "./link.js";
import { isNode, openNodeSocket } from "./node-socket.js";
import { decode } from "./postcard.js";
import { openBrowserSocket, type Socket } from "./socket.js";
import { Code } from "./wire.js";

const [STREAM, DATAGRAM, FINISH] = [0, 1, 2];
/** The most of the stream that the server takes in one message. */
const PIECE_BYTES = 65_536;
/** A datagram that waits behind more than this is stale before it leaves. */
const MAX_WAITING_BYTES = 2048;
/** The server is heard every two seconds. Checks are counted, and not time, since this process may stall too. */
const [CHECK_MS, SILENT_CHECKS] = [1000, 10];
/** A closing code from here on is the protocol's, plus this. */
const FIRST_CLOSE_CODE = 4000;

/** Connects to `url`. Only Node can check `pins`; a browser trusts its authorities. */
export async function openWebSocket(url: string, pins: readonly string[]): Promise<Link> {
  const socket = isNode() ? openNodeSocket(url, pins) : openBrowserSocket(url);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const silence = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error("there was no answer")), CONNECT_MS);
  });
  try {
    await Promise.race([socket.opened, silence]);
    return linkOver(socket);
  } catch (error) {
    socket.close();
    throw new CaromError("disconnected", `cannot connect to ${url}: ${(error as Error).message}`);
  } finally {
    clearTimeout(timer);
  }
}

function linkOver(socket: Socket): Link {
  const send = (kind: number, bytes: Uint8Array): void => {
    const message = new Uint8Array(1 + bytes.length);
    message[0] = kind;
    message.set(bytes, 1);
    socket.send(message);
  };
  const outbox = new Outbox((bytes) => {
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) send(STREAM, bytes.subarray(at, at + PIECE_BYTES));
  });
  let leaving: ReturnType<typeof setTimeout> | undefined;
  const close = (): void => {
    clearTimeout(leaving);
    socket.close();
  };
  return {
    transport: "websocket",
    sendMessage: (message) => outbox.push(message),
    datagramSpace: () => (socket.waitingBytes() < MAX_WAITING_BYTES ? Number.POSITIVE_INFINITY : 0),
    sendDatagram: (datagram) => send(DATAGRAM, datagram),
    listen: (onMessage, onDatagram) => listen(socket, onMessage, onDatagram),
    leave() {
      outbox.flush();
      send(FINISH, new Uint8Array());
      leaving = setTimeout(close, LEAVE_MS);
    },
    close,
  };
}

function listen(socket: Socket, ...[onMessage, onDatagram]: Parameters<Link["listen"]>): Promise<never> {
  const splitter = new Splitter();
  let silentChecks = 0;
  let timer: ReturnType<typeof setInterval> | undefined;
  const ended = new Promise<never>((_, reject) => {
    timer = setInterval(() => {
      if (++silentChecks > SILENT_CHECKS) reject(new CaromError("disconnected", "the server went silent"));
    }, CHECK_MS);
    socket.closed.then(({ code, reason }) => reject(errorOf(code, reason)));
    socket.listen((message) => {
      silentChecks = 0;
      try {
        if (message[0] === DATAGRAM) onDatagram(message.subarray(1));
        else if (message[0] === STREAM) for (const whole of splitter.push(message.subarray(1))) onMessage(whole);
      } catch (error) {
        // Nothing after a goodbye or an error counts.
        socket.listen(() => {});
        reject(error);
      }
    });
  });
  return ended.finally(() => clearInterval(timer));
}

/** A server that refuses a connection before its hello says why only as it closes. */
function errorOf(code: number, reason: string): CaromError {
  const lost = new CaromError("disconnected", "the connection was lost");
  if (code < FIRST_CLOSE_CODE || code >= FIRST_CLOSE_CODE + 128) return lost;
  try {
    return new CaromError(decode(Code, Uint8Array.of(code - FIRST_CLOSE_CODE)), reason);
  } catch {
    return lost;
  }
}
