/** Choosing a room, and staying connected to it. */

import { CaromError, type Client, type ClientEvent } from "../src/index.js";
import { byId, setText } from "./dom.js";
import { sentence } from "./format.js";
import type { Inspector } from "./inspector.js";
import { firstWatch, Live } from "./live.js";
import { hideNotice, showNotice } from "./notice.js";
import { PlayButton } from "./play/button.js";
import { revealCurrent, showRoomList } from "./room-list.js";
import { type Directory, fetchDirectory, fetchLevelNotes, join, token } from "./server.js";

const DEFAULT_ROOM = "main";
const REFRESH_MS = 2000;
/** After this the page starts over, since a server that restarted has another certificate. */
const RECONNECT_SECONDS = 5;
const DRAINING = "The server is shutting down, so the inspector has left. It joins again when the server is back.";

export class Rooms {
  readonly #play: PlayButton;
  readonly #role = byId("role", "button");
  #room: string | undefined;
  /** Whether the room is known not to be a slip of the keyboard. Joining a room makes it. */
  #isMeant = false;
  #client: Client | undefined;
  /** Whether to try joining, which is pointless while an attempt runs or until there is a token. */
  #shouldJoin = true;
  /** Whether the server said that it would close, which explains the failures after that. */
  #wasDrained = false;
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
    this.#room = address.searchParams.get("room") || undefined;
    this.#play.isWanted = address.searchParams.has("play");

    byId("token-form", "form").addEventListener("submit", (event) => {
      event.preventDefault();
      token.set(byId("token", "input").value.trim());
      byId("token-form", "form").reset();
      this.#rejoin();
    });
    this.#role.addEventListener("click", () => {
      showNotice("Connect with another token.", { token: true, action: { label: "Cancel", run: hideNotice } });
      byId("token", "input").focus();
    });
    new ResizeObserver(revealCurrent).observe(byId("rooms", "nav"));
    addEventListener("pagehide", () => this.#leave());
    setInterval(() => document.hidden || this.#refresh(), REFRESH_MS);
    this.#refresh();
  }

  #choose(room: string): void {
    this.#room = room;
    this.#isMeant = true;
    const address = new URL(location.href);
    address.searchParams.set("room", room);
    history.replaceState(null, "", address);
    this.#rejoin();
  }

  #rejoin(): void {
    this.#leave();
    this.#refresh();
  }

  #leave(): void {
    this.#play.detach();
    this.#client?.close();
    this.#client = undefined;
    this.#role.hidden = true;
    this.#shouldJoin = true;
    this.#attempt++;
  }

  async #refresh(): Promise<void> {
    const [attempt, isJoining] = [this.#attempt, this.#shouldJoin];
    this.#shouldJoin = false;
    try {
      const directory = await fetchDirectory();
      this.#room ??= firstRoom(directory);
      const room = this.#room;
      showRoomList(directory, room, (chosen) => this.#choose(chosen));
      const notes = await fetchLevelNotes(room);
      if (attempt !== this.#attempt) return;
      this.#isMeant ||= isOnOffer(directory, room);
      if (!this.#isMeant) return this.#askToMake(room, notes.name);
      this.inspector.showNotes(notes);
      if (isJoining) await this.#join(room, directory.rooms.find(({ name }) => name === room)?.bodies ?? 0, attempt);
    } catch (error) {
      if (isJoining && attempt === this.#attempt) this.#explain(error);
    }
  }

  /** The page goes on looking meanwhile, and joins the room if somebody else makes it. */
  #askToMake(room: string, level: string): void {
    this.#shouldJoin = true;
    const action = { label: `Make it, on the level ${level}`, run: () => this.#choose(room) };
    showNotice(`There is no room or map called “${room}”.`, { action });
  }

  async #join(room: string, bodies: number, attempt: number): Promise<void> {
    const options = { room, name: "inspector", watch: firstWatch(bodies), reconnectSeconds: RECONNECT_SECONDS };
    const client = await join({ ...options, role: "backend" }).catch((error: unknown) => {
      if (error instanceof CaromError && error.code === "unauthorized") return join({ ...options, role: "spectator" });
      throw error;
    });
    if (attempt !== this.#attempt) return client.close();
    this.#client = client;
    this.#wasDrained = false;
    hideNotice();
    setText(this.#role, client.role);
    this.#role.hidden = false;
    this.inspector.show(new Live(room, client, bodies, (news) => client === this.#client && this.#hear(news)));
    this.#play.attach(room, client);
  }

  #hear(news: ClientEvent): void {
    if (news.type === "reconnecting") showNotice("The connection was lost. Reconnecting…");
    if (news.type === "reconnected") hideNotice();
    if (news.type === "draining") {
      // The server waits for its clients to go.
      this.#leave();
      this.#wasDrained = true;
      showNotice(DRAINING);
    }
    if (news.type === "closed") {
      this.#leave();
      this.#explain(news.error);
    }
  }

  #explain(error: unknown): void {
    const code = error instanceof CaromError ? error.code : undefined;
    this.#shouldJoin = code !== "unauthorized" && code !== "unsupported";
    if (code === "unsupported") showNotice(`${sentence(error)} The inspector needs it to reach the server.`);
    else if (code === "unauthorized") showNotice(sentence(error), { token: true });
    else showNotice(this.#wasDrained ? DRAINING : `Not connected. ${sentence(error)} Trying again…`);
  }
}

function firstRoom({ rooms, levels }: Directory): string {
  const names = [...rooms.map(({ name }) => name), ...levels];
  return names.includes(DEFAULT_ROOM) ? DEFAULT_ROOM : (names[0] ?? DEFAULT_ROOM);
}

/** The room `arena/2` is on the map `arena`. */
function isOnOffer({ rooms, levels }: Directory, room: string): boolean {
  return room === DEFAULT_ROOM || rooms.some(({ name }) => name === room) || levels.includes(room.split("/")[0] ?? "");
}
