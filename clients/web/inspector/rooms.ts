/** Choosing a room, and staying connected to it. */

import { CaromError, type Client, type ClientEvent } from "../src/index.js";
import { byId, element } from "./dom.js";
import { sentence } from "./format.js";
import type { Inspector } from "./inspector.js";
import { Live } from "./live.js";
import { hideNotice, showNotice } from "./notice.js";
import { PlayButton } from "./play/button.js";
import { join, listRooms, type RoomSummary, token } from "./server.js";

const DEFAULT_ROOM = "main";
const REFRESH_MS = 2000;
const LISTED_ROOMS = 200;
/** After this the page starts over, since a server that restarted has another certificate. */
const RECONNECT_SECONDS = 5;

export class Rooms {
  readonly #play: PlayButton;
  #room: string | undefined;
  #client: Client | undefined;
  /** Whether to try joining, which is pointless while an attempt runs or until there is a token. */
  #shouldJoin = true;
  /** Counts the attempts, so that a slow one cannot win over a later choice. */
  #attempt = 0;

  constructor(readonly inspector: Inspector) {
    this.#play = new PlayButton(inspector);
  }

  start(): void {
    const address = new URL(location.href);
    const given = new URLSearchParams(address.hash.slice(1)).get("token");
    if (given) token.set(given);
    history.replaceState(null, "", address.pathname + address.search);
    this.#room = address.searchParams.get("room") ?? undefined;
    this.#play.isWanted = address.searchParams.has("play");

    byId("token-form", "form").addEventListener("submit", (event) => {
      event.preventDefault();
      token.set(byId("token", "input").value.trim());
      this.#choose(this.#room);
    });
    addEventListener("pagehide", () => this.#leave());
    setInterval(() => document.hidden || this.#refresh(), REFRESH_MS);
    this.#refresh();
  }

  #choose(room: string | undefined): void {
    this.#leave();
    this.#room = room;
    const address = new URL(location.href);
    if (room) address.searchParams.set("room", room);
    history.replaceState(null, "", address);
    this.#refresh();
  }

  #leave(): void {
    this.#play.detach();
    this.#client?.close();
    [this.#client, this.#shouldJoin] = [undefined, true];
    this.#attempt++;
  }

  async #refresh(): Promise<void> {
    const [attempt, isJoining] = [this.#attempt, this.#shouldJoin];
    this.#shouldJoin = false;
    try {
      const rooms = await listRooms();
      this.#room ??= (rooms.find(({ name }) => name === DEFAULT_ROOM) ?? rooms[0])?.name ?? DEFAULT_ROOM;
      this.#showRooms(rooms, this.#room);
      if (isJoining) await this.#join(this.#room, attempt);
    } catch (error) {
      if (isJoining && attempt === this.#attempt) this.#explain(error);
    }
  }

  async #join(room: string, attempt: number): Promise<void> {
    // The level comes first, and says where to look.
    const watch = { bodies: false, events: "none", hits: false } as const;
    const options = { room, name: "inspector", watch, reconnectSeconds: RECONNECT_SECONDS };
    const client = await join({ ...options, role: "backend" }).catch((error: unknown) => {
      if (error instanceof CaromError && error.code === "unauthorized") return join({ ...options, role: "spectator" });
      throw error;
    });
    if (attempt !== this.#attempt) return client.close();
    this.#client = client;
    hideNotice();
    this.inspector.show(new Live(client, (news) => client === this.#client && this.#hear(news)), room);
    this.#play.attach(room, client);
  }

  #hear(news: ClientEvent): void {
    if (news.type === "reconnecting") showNotice("The connection was lost. Reconnecting…");
    if (news.type === "reconnected") hideNotice();
    if (news.type === "closed") {
      this.#leave();
      this.#explain(news.error);
    }
  }

  #explain(error: unknown): void {
    const code = error instanceof CaromError ? error.code : undefined;
    this.#shouldJoin = code !== "unauthorized" && code !== "unsupported";
    if (code === "unsupported") showNotice(`${sentence(error)} The inspector needs it to reach the server.`);
    else if (code === "unauthorized") showNotice(sentence(error), true);
    else showNotice(`Not connected. ${sentence(error)} Trying again…`);
  }

  #showRooms(rooms: RoomSummary[], current: string): void {
    const listed = rooms.slice(0, LISTED_ROOMS).map(({ name }) => name);
    const buttons = [...new Set([...listed, current])].map((name) => {
      const button = element("button", name);
      button.ariaCurrent = String(name === current);
      button.addEventListener("click", () => this.#choose(name));
      return button;
    });
    const nav = byId("rooms", "nav");
    const isSame =
      buttons.length === nav.children.length && buttons.every((one, at) => one.isEqualNode(nav.children[at] ?? null));
    if (!isSame) nav.replaceChildren(...buttons);
  }
}
