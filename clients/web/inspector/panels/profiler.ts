/** Where a room's time, memory and bandwidth go. */

import type { CorrectedMember } from "../../src/corrections.js";
import type { MemberStats, Stats, TickProfile } from "../../src/index.js";
import { byId, element, setText, swatch } from "../dom.js";
import { phaseColour } from "../draw/palette.js";
import { count, counted, duration, size } from "../format.js";
import type { Source } from "../source.js";
import { chromeTrace, KEPT_TICKS, totalNanos } from "../trace.js";
import { drawChart } from "./chart.js";

const AVERAGED_TICKS = 60;
const LISTED_CLIENTS = 100;
/** The server counts bytes once a second, so a rate over less than a few would jump about. */
const RATE_WINDOW_MS = 4000;

/** A client's byte counts, and when they were first seen. */
interface Reading {
  at: number;
  link: MemberStats["link"];
}

export class Profiler {
  /** The room's members, by number. */
  members = new Map<number, MemberStats>();
  #source: Source | undefined;
  #phases: string[] = [];
  #ticks: TickProfile[] = [];
  #readings = new Map<number, Reading[]>();

  constructor() {
    byId("export", "button").addEventListener("click", () => this.#export());
  }

  reset(source: Source): void {
    this.#source = source;
    this.#readings.clear();
    this.#ticks = [];
  }

  async update(nameOf: (member: number) => string): Promise<void> {
    const [source, last] = [this.#source, this.#ticks.at(-1)];
    if (!source) return;
    // The last known tick is asked for again. If it is gone or has run anew, a restore has abandoned it and maybe more.
    let stats = await source.stats(last ? last.tick - 1 : 0);
    if (last && stats.ticks[0]?.startUs !== last.startUs) stats = await source.stats(0);
    if (source !== this.#source) return;
    const earlier = this.#ticks.filter(({ tick }) => tick < (stats.ticks[0]?.tick ?? 0));
    this.#ticks = [...earlier, ...stats.ticks].slice(-KEPT_TICKS);
    this.members = new Map(stats.members.map((member) => [member.member, member]));
    this.#showTimes(stats);
    this.#showClients(stats.members, nameOf);
  }

  #showTimes(stats: Stats): void {
    this.#phases = stats.phases;
    const budget = 1e9 / stats.rate;
    const mean = this.#mean(totalNanos);
    const totals = [
      `${duration(mean / 1000)}, ${((100 * mean) / budget).toFixed(1)}% of budget`,
      counted(stats.bodies, "body", "bodies"),
      counted(stats.contacts, "contact"),
      size(stats.memoryBytes),
    ];
    setText(byId("totals", "span"), totals.join("  ·  "));
    drawChart(byId("chart", "canvas"), this.#ticks, budget);
    this.#showPhases();
  }

  #mean(measure: (profile: TickProfile) => number): number {
    const latest = this.#ticks.slice(-AVERAGED_TICKS);
    return latest.reduce((sum, profile) => sum + measure(profile), 0) / Math.max(latest.length, 1);
  }

  #showPhases(): void {
    const rows = this.#phases.map((name, index) => {
      const mean = (field: "nanos" | "work"): number => this.#mean((tick) => tick.phases[index]?.[field] ?? 0);
      return row([swatch(phaseColour(index)), name], duration(mean("nanos") / 1000), count(mean("work")));
    });
    byId("phases", "tbody").replaceChildren(...rows);
  }

  #showClients(members: CorrectedMember[], nameOf: (member: number) => string): void {
    this.#readings = new Map(
      members.map(({ member, link }) => [member, withReading(this.#readings.get(member), link)]),
    );
    // Of very many clients, those with the worst connections are of most interest.
    const slowestFirst = [...members].sort((a, b) => b.link.roundTripUs - a.link.roundTripUs);
    const listed = slowestFirst.slice(0, LISTED_CLIENTS).sort((a, b) => b.member - a.member);
    const rows = listed.map(({ member, link, corrections }) => {
      const rate = (field: "bytesSent" | "bytesReceived"): string => rateOf(this.#readings.get(member) ?? [], field);
      const rates = [rate("bytesSent"), rate("bytesReceived")];
      return row([nameOf(member)], duration(link.roundTripUs), ...rates, correctionsCell(corrections));
    });
    byId("clients", "tbody").replaceChildren(...rows);
  }

  #export(): void {
    const link = element("a");
    const trace = chromeTrace(this.#source?.room ?? "", this.#phases, this.#ticks);
    link.href = URL.createObjectURL(new Blob([trace], { type: "application/json" }));
    link.download = "carom-trace.json";
    link.click();
    URL.revokeObjectURL(link.href);
  }
}

function withReading(readings: Reading[] | undefined, link: Reading["link"]): Reading[] {
  const at = performance.now();
  // Counts that are higher than today's were those of an earlier connection.
  const recent = (readings ?? []).filter((old) => at - old.at < RATE_WINDOW_MS && old.link.bytesSent <= link.bytesSent);
  return recent.at(-1)?.link.bytesSent === link.bytesSent ? recent : [...recent, { at, link }];
}

function rateOf(readings: Reading[], field: "bytesSent" | "bytesReceived"): string {
  const [first, last] = [readings[0], readings.at(-1)];
  if (!first || !last || first === last) return "–";
  return `${size((1000 * (last.link[field] - first.link[field])) / (last.at - first.at))}/s`;
}

function correctionsCell(corrections: CorrectedMember["corrections"]): Node | string {
  if (!corrections) return "–";
  const [mean, largest] = [corrections.distance / corrections.count, corrections.largest].map((by) =>
    Number(by.toPrecision(3)),
  );
  const cell = element("span", `${count(corrections.count)} ≤ ${largest}`);
  cell.title = `${counted(corrections.count, "correction")}, by ${mean} on average and ${largest} at most`;
  return cell;
}

function row(head: (Node | string)[], ...cells: (Node | string)[]): HTMLElement {
  return element("tr", element("td", ...head), ...cells.map((cell) => element("td", cell)));
}
