/** What the client keeps between messages. */

import { expect, test } from "@playwright/test";
import { Clock } from "../../src/clock.js";
import { Backlog, MAX_QUEUED_OTHERS, MAX_QUEUED_TICKS } from "../../src/events.js";
import { type Contact, pairOf } from "../../src/index.js";
import { Moves } from "../../src/moves.js";
import { decode } from "../../src/postcard.js";
import { Mirror } from "../../src/scene.js";
import { Track } from "../../src/track.js";
import { type Batch, ClientDatagram } from "../../src/wire.js";

const ZERO = { x: 0, y: 0 };

function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

function contact(id: number): Contact {
  return { a: "0v1", aUser: 0n, b: { static: id, user: 0n }, normal: ZERO, depth: 0, t: 0 };
}

function batch(tick: number, fields: Partial<Batch>): Batch {
  const arrays = { refused: [], tiles: [], statics: [], appeared: [], settled: [], entered: [], exited: [] };
  return { number: tick, tick, applied: 0, resync: false, paused: false, ...arrays, hits: [], gone: [], ...fields };
}

function due(moves: Moves, now: number, space: number): Uint8Array[] {
  const datagram = moves.datagram(now, space);
  return datagram ? [datagram, ...due(moves, now, space)] : [];
}

test("enters and exits stay balanced through resyncs and long gaps between polls", () => {
  const random = seeded(1);
  const [mirror, backlog, told] = [new Mirror(), new Backlog(), new Set<string>()];
  let open: number[] = [];
  for (let tick = 1; tick <= 20_000; tick++) {
    const next = [0, 1, 2, 3, 4, 5].filter((id) => open.includes(id) !== random() < 0.1);
    const crossed = random() < 0.2 ? [9] : [];
    const entered = [...next.filter((id) => !open.includes(id)), ...crossed].map(contact);
    const exited = [...open.filter((id) => !next.includes(id)), ...crossed].map(contact);
    const fields = random() < 0.05 ? { resync: true, entered: next.map(contact) } : { entered, exited };
    backlog.push(mirror.applyBatch(batch(tick, fields)));
    open = next;
    if (random() > 0.005) continue;

    const ticks = backlog.take().filter((event) => event.type === "tick");
    expect(ticks.length).toBeLessThanOrEqual(MAX_QUEUED_TICKS);
    const balanced = ticks.every(({ entered, stayed, exited }) => {
      const ended = exited.map(pairOf);
      const goOn = [...told].filter((pair) => !ended.includes(pair));
      const staysAreRight = goOn.sort().join() === stayed.map(pairOf).sort().join();
      const entersAreNew = entered.map(pairOf).every((pair) => !told.has(pair) && told.add(pair));
      return staysAreRight && entersAreNew && ended.every((pair) => told.delete(pair));
    });
    expect(balanced, `by tick ${tick}`).toBe(true);
    expect(told).toEqual(new Set(open.map(contact).map(pairOf)));
  }
});

test("the oldest messages are dropped and counted when nobody polls", () => {
  const backlog = new Backlog();
  for (let tick = 0; tick < MAX_QUEUED_OTHERS + 5; tick++) {
    backlog.push({ type: "message", from: 1, tick, data: Uint8Array.of() });
  }
  expect(backlog.take().slice(0, 2)).toMatchObject([{ type: "dropped", count: 5 }, { tick: 5 }]);
  expect(backlog.take()).toEqual([]);
});

test("every move arrives once and in order over a link that loses half of everything", () => {
  const [random, moves, arrived] = [seeded(2), new Moves(), [] as number[]];
  for (let frame = 1; frame <= 1000; frame++) {
    for (let n = 0; frame % 100 === 1 && frame < 600 && n < 100; n++) {
      const tick = frame - 1 + n;
      moves.push({ tick, after: 0, body: "4000000v4000000000", warps: 0, motion: { by: ZERO, turn: 0, drop: false } });
    }
    const space = frame % 2 ? 1400 : 600;
    for (const datagram of due(moves, frame * 16, space).filter(() => random() < 0.5)) {
      expect(datagram.length).toBeLessThanOrEqual(Math.min(space, 1100));
      const { input } = decode(ClientDatagram, datagram) as Extract<ClientDatagram, { input: unknown }>;
      const known = arrived.length + 1 - input.first;
      if (known >= 0) arrived.push(...input.moves.slice(known).map(({ tick }) => tick));
    }
    if (random() < 0.5) moves.confirm(arrived.length, Math.max(arrived.length - 3, 0));
  }
  expect(arrived).toEqual([...Array(600).keys()]);
});

test("repeats take little bandwidth at 144 moves a second, however late the answers are", () => {
  for (const [lateMoves, most] of [
    [20, 16_000],
    [500, 28_000],
  ] as const) {
    const [moves, frames] = [new Moves(), 1440];
    let bytes = 0;
    for (let frame = 1; frame <= frames; frame++) {
      moves.push({ tick: 0, after: 0, body: "1v1", warps: 0, motion: { by: ZERO, turn: 0, drop: false } });
      for (const datagram of due(moves, frame / 0.144, 1200)) bytes += datagram.length;
      moves.confirm(0, Math.max(frame - lateMoves, 0));
    }
    expect(bytes / (frames / 144)).toBeLessThan(most);
  }
});

test("a refusal that is repeated after a resume is told once", () => {
  const moves = new Moves();
  const told = (applied: number, ...numbers: number[]) =>
    moves.answer({ applied, refused: numbers.map((number) => ({ number, code: "cancelled" })) }).map((it) => it.number);
  expect(told(2, 2)).toEqual([2]);
  moves.restart(5, true);
  expect(told(5, 2, 4)).toEqual([4]);
  moves.restart(0, false);
  expect(told(1, 1)).toEqual([1]);
});

test("interpolation bridges losses and takes the short way round, but not across rests and teleports", () => {
  const pose = (x: number, angle = 0) => ({ at: { x, y: 0 }, angle });
  const track = new Track(1, pose(0));
  track.push(10, pose(10, 170), false, "nextTick");
  track.push(12, pose(30, -170), false, "nextTick");
  track.push(13, pose(900), true, "nextTick");
  expect([0, 8, 9.5, 11, 12.9, 13, 99].map((time) => track.poseAt(time).at.x)).toEqual([0, 0, 5, 20, 30, 900, 900]);
  expect(track.poseAt(11).angle).toBe(180);
});

test("the view trails the newest tick, never runs backwards, and catches up after a sleep", () => {
  const [random, clock] = [seeded(3), new Clock(50, 40)];
  clock.reset(0, 0);
  let shown = 0;
  for (let tick = 1; tick <= 500; tick++) {
    const now = 20 * tick + 15 * random();
    clock.observe(tick, now);
    expect(clock.viewTime(now)).toBeGreaterThanOrEqual(shown);
    shown = clock.viewTime(now);
  }
  expect(shown).toBeCloseTo(497.6, -0.3);
  clock.observe(501, 90_000);
  expect(clock.viewTime(90_000)).toBeLessThan(500);
  clock.observe(4500, 90_001);
  expect(clock.viewTime(90_001)).toBeGreaterThan(4495);
});
