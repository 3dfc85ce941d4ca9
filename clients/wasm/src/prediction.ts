/** Carries bytes and the time to `modules/predictor`, where all the logic is. */

import type { Link } from "../../web/src/link.js";
import { bool, bytes, count, f64, list, option, tuple, u32 } from "../../web/src/postcard.js";
import type { Prediction, PredictionPlan } from "../../web/src/prediction.js";
import { BodyState, Corrections, Footing, Handle, Move, Overlap, Pose, Watch } from "../../web/src/wire.js";
import { type Instance, nothing } from "./instance.js";

function callsOf(instance: Instance) {
  const [timed, bodyAt, messages] = [tuple(bytes, f64), tuple(Handle, f64), list(bytes)];
  return {
    open: instance.bind("open", tuple(Watch, f64, bool), nothing),
    send: instance.bind("send", bytes, nothing),
    receive: instance.bind("receive", timed, messages),
    receiveDatagram: instance.bind("receive_datagram", timed, nothing),
    flush: instance.bind("flush", tuple(u32, f64), tuple(messages, messages, messages)),
    disconnected: instance.bind("disconnected", nothing, nothing),
    move: instance.bind("move_by", tuple(Handle, Move, f64), count),
    advance: instance.bind("advance", f64, f64),
    state: instance.bind("state", bodyAt, option(BodyState)),
    pose: instance.bind("pose", bodyAt, option(Pose)),
    triggers: instance.bind("triggers", bodyAt, list(Overlap)),
    footing: instance.bind("footing", bodyAt, option(Footing)),
    corrections: instance.bind("corrections", f64, Corrections),
  };
}

export class HostedPrediction implements Prediction {
  readonly #calls: ReturnType<typeof callsOf>;
  #link: Link | undefined;
  #toPage: (message: Uint8Array) => void = () => {};

  constructor(instance: Instance, { watch, delayMs, wantsLevel }: PredictionPlan) {
    this.#calls = callsOf(instance);
    this.#calls.open([watch, delayMs, wantsLevel]);
  }

  carry(link: Link): Link {
    this.#link = link;
    return {
      transport: link.transport,
      sendMessage: (message) => this.#send(message),
      datagramSpace: () => link.datagramSpace(),
      sendDatagram: (datagram) => link.sendDatagram(datagram),
      listen: (onMessage, onDatagram) => this.#listen(link, onMessage, onDatagram),
      leave: () => {
        this.flush();
        link.leave();
      },
      close: () => {
        link.close();
        if (this.#link !== link) return;
        this.#link = undefined;
        this.#calls.disconnected([]);
      },
    };
  }

  flush(): void {
    const link = this.#link;
    if (!link) return;
    // A WebSocket's space is infinite, which the codec refuses.
    const space = Math.min(link.datagramSpace(), 2 ** 32 - 1);
    const [messages, datagrams, replies] = this.#calls.flush([space, performance.now()]);
    for (const message of messages) link.sendMessage(message);
    for (const datagram of datagrams) link.sendDatagram(datagram);
    for (const reply of replies) this.#toPage(reply);
  }

  move(body: Handle, motion: Move): number {
    return this.#calls.move([body, motion, performance.now()]);
  }

  advance(): number {
    return this.#calls.advance(performance.now());
  }

  state(body: Handle): BodyState | null {
    return this.#calls.state([body, performance.now()]);
  }

  pose(body: Handle, time: number): Pose | null {
    return this.#calls.pose([body, time]);
  }

  triggers(body: Handle): Overlap[] {
    return this.#calls.triggers([body, performance.now()]);
  }

  footing(body: Handle): Footing | null {
    return this.#calls.footing([body, performance.now()]);
  }

  corrections(): Corrections {
    return this.#calls.corrections(performance.now());
  }

  #send(message: Uint8Array): void {
    this.#calls.send(message);
    // A refusal must not reach the page before it has noted its request.
    queueMicrotask(() => this.flush());
  }

  #listen(link: Link, ...[onMessage, onDatagram]: Parameters<Link["listen"]>): Promise<never> {
    this.#toPage = onMessage;
    return link.listen(
      (message) => {
        if (this.#link !== link) return;
        for (const passed of this.#calls.receive([message, performance.now()])) onMessage(passed);
        this.flush();
      },
      (datagram) => {
        if (this.#link !== link) return;
        this.#calls.receiveDatagram([datagram, performance.now()]);
        onDatagram(datagram);
      },
    );
  }
}
