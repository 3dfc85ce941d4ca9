/** The datagrams that a client sends: its moves until they are known to have arrived, and its acknowledgement. */

import { CaromError } from "./error.js";
import { encode } from "./postcard.js";
import { type Batch, ClientDatagram, PlayerMove, type Refusal } from "./wire.js";

const MAX_PENDING_MOVES = 512;
/** The protocol's limit. A link may have a lower one. */
const MAX_DATAGRAM = 1100;
/** The most that the fields before the moves can take. */
const HEADER_BYTES = 24;
/** A move is sent in this many rounds in a row, and from then on only in the repeats of all that has not arrived. */
const COPIES = 3;
/** How long to wait before a round that has no new move, and at least between repeats of all that has not arrived. */
const [ROUND_MS, REPEAT_MS] = [35, 100];
/** Bounds the bandwidth of those repeats when much is outstanding. */
const REPEAT_BYTES_PER_MS = 16;
/** How long to wait before sending a new acknowledgement alone, and before repeating that. */
const [ACK_MS, REPEAT_ACK_MS] = [100, 400];

interface Pending {
  move: PlayerMove;
  bytes: number;
  copiesSent: number;
}

export class Moves {
  /** The number of the last batch that has been dealt with. */
  ack = 0;
  #applied = 0;
  #received = 0;
  /** The `applied` of the last batch. */
  #answered = 0;
  /** The moves numbered from `#applied + 1`. Those that arrived are kept too, since a lost connection forgets them. */
  #pending: Pending[] = [];
  /** What the present round has yet to send, since it did not fit a datagram. */
  #round = { first: 0, moves: [] as Pending[] };
  #nextRepeatAt = 0;
  #last = { ack: 0, at: Number.NEGATIVE_INFINITY };

  /** Takes up a new connection. Unless it was `resumed`, the moves still pending were for bodies that are gone. */
  restart(applied: number, resumed: boolean): void {
    this.confirm(applied, applied);
    if (!resumed || this.#applied !== applied) this.#pending = [];
    for (const { move } of this.#pending) move.after = 0;
    this.#round.moves = [];
    this.#nextRepeatAt = 0;
    this.#applied = this.#received = applied;
    if (!resumed) this.#answered = applied;
    this.ack = this.#last.ack = 0;
  }

  /** Queues a move, and gives its number. */
  push(move: PlayerMove): number {
    if (this.#pending.length >= MAX_PENDING_MOVES) {
      throw new CaromError("busy", `${MAX_PENDING_MOVES} moves already await the server`);
    }
    this.#pending.push({ move, bytes: encode(PlayerMove, move).length, copiesSent: 0 });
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

  /** The next datagram that is due at `now`, of at most `space` bytes. */
  datagram(now: number, space: number): Uint8Array | undefined {
    if (space === 0) return undefined;
    if (this.#round.moves.length === 0) {
      if (now - this.#last.at < this.#wait()) return undefined;
      this.#startRound(now);
    }
    const { first, moves: rest } = this.#round;
    const sent = rest.splice(0, countFitting(rest, Math.min(space, MAX_DATAGRAM) - HEADER_BYTES));
    for (const pending of sent) pending.copiesSent++;
    this.#round.first += sent.length;
    this.#last = { ack: this.ack, at: now };
    return encode(ClientDatagram, { input: { ack: this.ack, first, moves: sent.map(({ move }) => move) } });
  }

  #wait(): number {
    if (this.#received === this.#applied + this.#pending.length) {
      return this.ack > this.#last.ack ? ACK_MS : REPEAT_ACK_MS;
    }
    return this.#pending.at(-1)?.copiesSent === 0 ? 0 : ROUND_MS;
  }

  #startRound(now: number): void {
    let moves = this.#pending.slice(this.#received - this.#applied);
    // The server drops what comes after a gap, which only a repeat from the oldest move can fill.
    if (now >= this.#nextRepeatAt) {
      const bytes = moves.reduce((sum, { bytes }) => sum + bytes, 0);
      this.#nextRepeatAt = now + Math.max(REPEAT_MS, bytes / REPEAT_BYTES_PER_MS);
    } else {
      moves = moves.filter(({ copiesSent }) => copiesSent < COPIES);
    }
    this.#round = { first: this.#applied + this.#pending.length - moves.length + 1, moves };
  }
}

/** How many of these moves fit in `space` bytes. It is never none, so that a round always ends. */
function countFitting(moves: Pending[], space: number): number {
  let used = 0;
  const over = moves.findIndex(({ bytes }) => {
    used += bytes;
    return used > space;
  });
  return over < 0 ? moves.length : Math.max(over, 1);
}
