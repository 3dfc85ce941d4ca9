/** The datagrams that a client sends: its moves until they are known to have arrived, and its acknowledgement. */

import { CaromError } from "./error.js";
import { encode } from "./postcard.js";
import { type Batch, ClientDatagram, PlayerMove, type Refusal } from "./wire.js";

const MAX_PENDING_MOVES = 512;
/** What a datagram of 1,100 bytes has left for moves. */
const MOVE_BYTES = 1076;
/** Bounds a burst when much is outstanding. The rest follows as these arrive. */
const DATAGRAMS_AT_ONCE = 4;
/** How long to wait before repeating moves, before sending a new acknowledgement alone, and before repeating that. */
const [REPEAT_MOVES_MS, ACK_MS, REPEAT_ACK_MS] = [35, 100, 400];

export class Moves {
  /** The number of the last batch that has been dealt with. */
  ack = 0;
  #applied = 0;
  #received = 0;
  /** The `applied` of the last batch. */
  #answered = 0;
  /** The moves numbered from `#applied + 1`. Those that arrived are kept too, since a lost connection forgets them. */
  #pending: { move: PlayerMove; bytes: number }[] = [];
  #hasNewMove = false;
  #last = { ack: 0, at: Number.NEGATIVE_INFINITY };

  /** Takes up a new connection. Unless it was `resumed`, the moves still pending were for bodies that are gone. */
  restart(applied: number, resumed: boolean): void {
    this.confirm(applied, applied);
    if (!resumed || this.#applied !== applied) this.#pending = [];
    for (const { move } of this.#pending) move.after = 0;
    this.#applied = this.#received = applied;
    if (!resumed) this.#answered = applied;
    this.ack = this.#last.ack = 0;
  }

  /** Queues a move, and gives its number. */
  push(move: PlayerMove): number {
    if (this.#pending.length >= MAX_PENDING_MOVES) {
      throw new CaromError("busy", `${MAX_PENDING_MOVES} moves already await the server`);
    }
    this.#pending.push({ move, bytes: encode(PlayerMove, move).length });
    this.#hasNewMove = true;
    return this.#applied + this.#pending.length;
  }

  /** Takes the server's word of which moves have arrived and which are done with. */
  confirm(received: number, applied: number): void {
    this.#applied += this.#pending.splice(0, applied - this.#applied).length;
    const sent = this.#applied + this.#pending.length;
    this.#received = Math.min(Math.max(this.#received, received, this.#applied), sent);
  }

  /** Takes a batch's word, and gives those of its refusals that are news: after a resume, some come again. */
  answer({ applied, refused }: Pick<Batch, "applied" | "refused">): Refusal[] {
    this.confirm(applied, applied);
    const news = refused.filter(({ number }) => number > this.#answered);
    this.#answered = applied;
    return news;
  }

  /** The datagrams that are due at `now`. */
  datagrams(now: number): Uint8Array[] {
    if (now - this.#last.at < this.#wait()) return [];
    this.#hasNewMove = false;
    this.#last = { ack: this.ack, at: now };

    const datagrams: Uint8Array[] = [];
    let next = this.#received - this.#applied;
    do {
      const moves = this.#fitting(next);
      datagrams.push(encode(ClientDatagram, { input: { ack: this.ack, first: this.#applied + next + 1, moves } }));
      next += moves.length;
    } while (next < this.#pending.length && datagrams.length < DATAGRAMS_AT_ONCE);
    return datagrams;
  }

  #wait(): number {
    if (this.#hasNewMove) return 0;
    if (this.#received < this.#applied + this.#pending.length) return REPEAT_MOVES_MS;
    return this.ack > this.#last.ack ? ACK_MS : REPEAT_ACK_MS;
  }

  #fitting(from: number): PlayerMove[] {
    const moves: PlayerMove[] = [];
    let space = MOVE_BYTES;
    for (const { move, bytes } of this.#pending.slice(from)) {
      space -= bytes;
      if (space < 0) break;
      moves.push(move);
    }
    return moves;
  }
}
