/** The server that this page came from. */

import { CaromError, type Client, connect, type Options } from "../src/index.js";
import type { LevelNotes } from "./panels/level.js";

/** The rooms that are open, and the levels by whose names more can be. */
export interface Directory {
  rooms: { name: string; bodies: number }[];
  levels: string[];
}

/** The token lasts as long as the tab, and is never in the address bar for longer than it takes to read it. */
export const token = {
  get: (): string | null => sessionStorage.getItem("token"),
  set: (value: string): void => sessionStorage.setItem("token", value),
};

export async function get(path: string): Promise<Response> {
  const headers = token.get() ? { Authorization: `Bearer ${encodeURIComponent(token.get() ?? "")}` } : {};
  const response = await fetch(path, { headers }).catch(() => {
    throw new CaromError("disconnected", "the server does not answer");
  });
  if (response.ok) return response;
  throw new CaromError(response.status === 401 ? "unauthorized" : "disconnected", (await response.text()).trim());
}

/** It leaves out the private rooms, which cannot be joined. */
export async function fetchDirectory(): Promise<Directory> {
  const { rooms, levels }: Directory = await (await get("/rooms")).json();
  return { rooms: rooms.filter(({ name }) => !name.startsWith("~")), levels };
}

export async function fetchLevelNotes(room: string): Promise<LevelNotes> {
  return (await get(`/level?${new URLSearchParams({ room })}`)).json();
}

export async function join(options: Omit<Options, "address" | "pins" | "token">): Promise<Client> {
  const { quic, pins, generated }: { quic: string; pins: string[]; generated: boolean } = await (
    await get("/certificate")
  ).json();
  const port = quic.slice(quic.lastIndexOf(":"));
  // The server cannot know how it is reached when it listens everywhere, nor what name its certificate has.
  const given = new URLSearchParams(location.search).get("server");
  const byName = given ?? location.hostname + port;
  const isEverywhere = ["0.0.0.0", "[::]"].includes(quic.slice(0, -port.length));
  const common = { ...options, token: token.get() ?? undefined };
  const pinned = (): Promise<Client> => connect({ ...common, address: given || isEverywhere ? byName : quic, pins });
  // An address from a link is trusted only with this server's own certificate, or the link could steal the token.
  return generated || given ? pinned() : connect({ ...common, address: byName }).catch(pinned);
}
