/** A client's requests, from being asked to being answered. */

import { asCaromError, CaromError } from "./error.js";
import { encode } from "./postcard.js";
import { checkRequest } from "./version.js";
import { ClientMessage, type Reply, type Request, type Result, type Section } from "./wire.js";

const MAX_OUTSTANDING = 16_384;
/** The requests that change the world. */
const CHANGES = ["command", "spawn", "spawnWith", "give"];

interface Asked {
  request: Request;
  onSections: ((sections: Section[]) => void) | undefined;
  resolve(reply: Reply): void;
  reject(error: CaromError): void;
}

interface Outlet {
  send(message: Uint8Array): void;
  version: number;
  messageBytes: number;
}

export class Requests {
  /** The number of the last request that a move must not overtake. */
  lastChange = 0;
  #lastNumber = 0;
  #outlet: Outlet | undefined;
  /** Asked for while there was no connection. */
  #waiting: Asked[] = [];
  readonly #inFlight = new Map<number, Asked>();

  /** `onSections` is given what came after the reply, before the promise settles. */
  ask(request: Request, onSections?: (sections: Section[]) => void): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.#waiting.length + this.#inFlight.size >= MAX_OUTSTANDING) {
        throw new CaromError("busy", `${MAX_OUTSTANDING} requests already await an answer`);
      }
      this.#send({ request, onSections, resolve, reject });
    });
  }

  /** Starts sending on a connection, with what has been waiting for one. */
  connect(outlet: Outlet): void {
    this.#outlet = outlet;
    for (const asked of this.#waiting.splice(0)) this.#send(asked);
  }

  /** Has new requests wait for the next `connect`. Those that were sent can still be answered. */
  hold(): void {
    this.#outlet = undefined;
  }

  answer(number: number, outcome: Result, sections: Section[] = []): void {
    const asked = this.#inFlight.get(number);
    if (!asked) throw new CaromError("malformed", `reply ${number} answers no request`);
    this.#inFlight.delete(number);
    asked.onSections?.(sections);
    if ("ok" in outcome) asked.resolve(outcome.ok);
    else asked.reject(new CaromError(outcome.err.code, outcome.err.message));
  }

  /** Fails what was sent on a connection that has ended. It is never sent again, since it may have run. */
  disconnect(error: CaromError): void {
    for (const asked of this.#inFlight.values()) asked.reject(error);
    this.#inFlight.clear();
    this.#outlet = undefined;
    this.#lastNumber = this.lastChange = 0;
  }

  /** Fails what is waiting, too. */
  close(error: CaromError): void {
    this.disconnect(error);
    for (const asked of this.#waiting.splice(0)) asked.reject(error);
  }

  /** A request that the server would close the connection for is refused here. */
  #send(asked: Asked): void {
    if (!this.#outlet) {
      this.#waiting.push(asked);
      return;
    }
    const [{ request }, number, limit] = [asked, this.#lastNumber + 1, this.#outlet.messageBytes];
    try {
      const message = encode(ClientMessage, { request: { number, request } });
      if (message.length > limit) {
        throw new CaromError("too_large", `a request of ${message.length} bytes is over the limit of ${limit}`);
      }
      checkRequest(this.#outlet.version, message);
      this.#outlet.send(message);
    } catch (error) {
      asked.reject(asCaromError(error, error instanceof RangeError ? "out_of_range" : "bad_command"));
      return;
    }
    this.#lastNumber = number;
    this.#inFlight.set(number, asked);
    if (typeof request === "object" && CHANGES.some((name) => name in request)) this.lastChange = number;
  }
}
