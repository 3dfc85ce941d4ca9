import { Client } from "./client.js";
import { completeWatch } from "./defaults.js";
import { Dialler, type Directions } from "./dial.js";
import { CaromError } from "./error.js";
import type { Transport } from "./link.js";
import type { Predictor } from "./prediction.js";
import { Session } from "./session.js";
import type { Role, Watch } from "./wire.js";

/** Where to connect, and as whom. */
export interface Options extends Directions {
  /** The room, `main` by default. With `null`, a backend gets a private stepped room. */
  room?: string | null | undefined;
  /** `player` by default. */
  role?: Role | undefined;
  /** A name for people. */
  name?: string | undefined;
  /** What to be sent every tick. By default that is all that is in sight, but for a player only its own events. */
  watch?: Partial<Watch> | undefined;
  /** Whether to download the level into `scene.level`, as it does by default. */
  level?: boolean | undefined;
  /** How far in the past `viewTime` is, before an allowance for jitter. 50 by default. */
  delayMs?: number | undefined;
  /** How long to keep trying after a connection is lost. 30 by default. */
  reconnectSeconds?: number | undefined;
  /** What `loadPredictor` of `carom-core/predictor` gives. With it, the client's own moves show at once. */
  predictor?: Predictor | undefined;
  /** The only transport to try. By default a browser prefers WebTransport, and Node uses WebSocket. */
  transport?: Transport | undefined;
  /**
   * Says where to go after a drain, and after each attempt to reconnect that fails: usually by asking the login
   * service again. It may throw, and is then asked again, all within `reconnectSeconds`.
   */
  rejoin?: ((error: CaromError) => Directions | Promise<Directions>) | undefined;
}

/** Joins a room. It resolves once the level and the first tick are there, and rejects with a `CaromError`. */
export async function connect(options: Options): Promise<Client> {
  const session = await sessionOf(options);
  await session.start();
  return new Client(session);
}

/** @internal */
export async function sessionOf(options: Options): Promise<Session> {
  const { room = "main", role = "player", name = "" } = options;
  const plan = {
    dialler: new Dialler({ ...options }, options.transport),
    rejoin: options.rejoin,
    identity: { room, role, name },
    watch: completeWatch(role, options.watch),
    wantsLevel: options.level ?? true,
    delayMs: options.delayMs ?? 50,
    reconnectMs: 1000 * (options.reconnectSeconds ?? 30),
  };
  return new Session(plan, await options.predictor?.start({ ...plan, errors: CaromError }));
}
