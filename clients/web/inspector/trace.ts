/** Tick profiles in Chrome's trace event format, which Perfetto opens. */

import type { TickProfile } from "../src/index.js";

/** A minute at the default rate, which is what an exported trace covers. */
export const KEPT_TICKS = 3600;

export function chromeTrace(room: string, phases: string[], ticks: TickProfile[]): string {
  const thread = { pid: 1, tid: 1 };
  const traceEvents: object[] = [{ ...thread, ph: "M", name: "thread_name", args: { name: room } }];
  const span = (name: string, start: number, nanos: number, args: object): void => {
    traceEvents.push({ ...thread, ph: "X", name, ts: start / 1000, dur: nanos / 1000, args });
  };
  let end = 0;
  for (const profile of ticks) {
    // Spans on one thread may nest but not overlap, which a start rounded to microseconds could make them.
    end = Math.max(end, profile.startUs * 1000);
    span("tick", end, totalNanos(profile), { tick: profile.tick });
    for (const [index, { nanos, work }] of profile.phases.entries()) {
      span(phases[index] ?? "", end, nanos, { work });
      end += nanos;
    }
  }
  return JSON.stringify({ displayTimeUnit: "ns", traceEvents });
}

export function totalNanos(profile: TickProfile): number {
  return profile.phases.reduce((sum, phase) => sum + phase.nanos, 0);
}
