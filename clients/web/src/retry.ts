/** When to try a server again. */

import type { ErrorCode } from "./error.js";

/** The ends of a connection after which another may work. */
export const PASSING: ErrorCode[] = ["disconnected", "lagging", "timeout", "expired"];
const [FIRST_RETRY_MS, LONGEST_RETRY_MS] = [100, 2000];

/** Waits that grow. */
export class Backoff {
  #ms = FIRST_RETRY_MS;

  async wait(): Promise<void> {
    // Chance keeps the clients of one server from all coming back at once.
    await new Promise((resolve) => setTimeout(resolve, this.#ms * (0.5 + Math.random())));
    this.#ms = Math.min(2 * this.#ms, LONGEST_RETRY_MS);
  }
}
