import { Client } from "./client.js";
import { completeWatch } from "./defaults.js";
import { openLink } from "./link.js";
import { Session } from "./session.js";
import type { Role, Watch } from "./wire.js";

/** Where to connect, and as whom. */
export interface Options {
  /** The server's `HOST:PORT`. */
  address: string;
  /** The SHA-256 hashes, in hexadecimal, of the certificates to trust. With none, the browser's authorities are. */
  pins?: readonly string[] | undefined;
  /** The room, `main` by default. With `null`, a backend gets a private stepped room. */
  room?: string | null | undefined;
  /** `player` by default. */
  role?: Role | undefined;
  /** A name for people. */
  name?: string | undefined;
  /** A token, if the server wants one. */
  token?: string | undefined;
  /** What to be sent every tick. By default that is all that is in sight, but for a player only its own events. */
  watch?: Partial<Watch> | undefined;
  /** Whether to download the level into `scene.level`, as it does by default. */
  level?: boolean | undefined;
  /** How far in the past `viewTime` is, before an allowance for jitter. 50 by default. */
  delayMs?: number | undefined;
  /** How long to keep trying after a connection is lost. 30 by default. */
  reconnectSeconds?: number | undefined;
}

/** Joins a room. It resolves once the level and the first tick are there, and rejects with a `CaromError`. */
export async function connect(options: Options): Promise<Client> {
  const { address, pins = [], room = "main", role = "player", name = "", token = null } = options;
  const session = new Session({
    openLink: () => openLink(address, pins),
    identity: { room, role, name, token },
    watch: completeWatch(role, options.watch),
    wantsLevel: options.level ?? true,
    delayMs: options.delayMs ?? 50,
    reconnectMs: 1000 * (options.reconnectSeconds ?? 30),
  });
  await session.start();
  return new Client(session);
}
