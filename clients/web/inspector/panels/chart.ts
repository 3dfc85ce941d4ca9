/** Tick time as stacked bars, one for each tick, against the tick's budget. */

import type { TickProfile } from "../../src/index.js";
import { prepare } from "../dom.js";
import { COLOURS, phaseColour } from "../draw/palette.js";
import { duration } from "../format.js";
import { totalNanos } from "../trace.js";

const BAR_WIDTH = 3;
const AXIS_WIDTH = 48;
const TOP = 8;

export function drawChart(canvas: HTMLCanvasElement, history: TickProfile[], budgetNanos: number): void {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const context = prepare(canvas, width, height);
  const ticks = history.slice(-Math.floor((width - AXIS_WIDTH) / BAR_WIDTH));
  const ceiling = ceilingFor(ticks.map(totalNanos));
  const scale = (height - TOP) / ceiling;

  context.font = "11px Inter, system-ui, sans-serif";
  context.textBaseline = "middle";
  for (const nanos of [ceiling / 2, ceiling]) {
    context.fillStyle = COLOURS.line;
    context.fillRect(AXIS_WIDTH, height - nanos * scale, width, 1);
    context.fillStyle = COLOURS.quiet;
    context.fillText(duration(nanos / 1000), 0, height - nanos * scale);
  }
  for (const [column, profile] of ticks.entries()) {
    let top = height;
    for (const [index, { nanos }] of profile.phases.entries()) {
      top -= nanos * scale;
      context.fillStyle = phaseColour(index);
      context.fillRect(width - (ticks.length - column) * BAR_WIDTH, top, BAR_WIDTH - 1, nanos * scale);
    }
  }
  drawBudget(context, width, height - budgetNanos * scale, budgetNanos);
}

/** A round number above most of the totals, so that a few slow ticks do not flatten the others. */
function ceilingFor(totals: number[]): number {
  const typical = totals.sort((a, b) => a - b)[Math.floor(totals.length * 0.85)] ?? 0;
  const least = Math.max(typical * 1.4, 10_000);
  const decade = 10 ** Math.floor(Math.log10(least));
  return decade * ([2, 3, 5].find((step) => step * decade >= least) ?? 10);
}

/** A budget far above the bars is only named, at the top. */
function drawBudget(context: CanvasRenderingContext2D, width: number, y: number, nanos: number): void {
  const label = `budget ${duration(nanos / 1000)}${y < TOP ? " ↑" : ""}`;
  const [labelWidth, labelY] = [context.measureText(label).width + 12, Math.max(y, TOP)];
  context.fillStyle = COLOURS.exit;
  if (y >= TOP) context.fillRect(AXIS_WIDTH, y, width, 1);
  context.clearRect(AXIS_WIDTH, labelY - 8, labelWidth, 16);
  context.fillText(label, AXIS_WIDTH + 6, labelY);
}
