/** What a client needs of a connection, whatever carries it. */

/** How a client reaches its server. */
export type Transport = "webtransport" | "websocket";

/** Browsers wait far longer for a silent server than a player will. */
export const CONNECT_MS = 5000;
/** How long a goodbye has to reach the server before the connection is closed under it. */
export const LEAVE_MS = 1000;

/** A stream of messages, and datagrams. */
export interface Link {
  readonly transport: Transport;
  /** Messages that are sent in one go, with no `await` between them, travel together. */
  sendMessage(message: Uint8Array): void;
  /** The size of the largest datagram that can be sent now: zero while earlier ones have yet to leave. */
  datagramSpace(): number;
  sendDatagram(datagram: Uint8Array): void;
  /** Hands over what arrives. It rejects with the reason that the link ended, or with what a handler threw. */
  listen(onMessage: (message: Uint8Array) => void, onDatagram: (datagram: Uint8Array) => void): Promise<never>;
  /** Tells the server that the client has left for good, and closes. */
  leave(): void;
  /** Closes, and keeps the client's place. */
  close(): void;
}
