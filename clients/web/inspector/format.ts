/** Numbers and names as people read them. */

import type { Vec2 } from "../src/index.js";

const grouping = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

export function count(value: number): string {
  return grouping.format(value);
}

/** A number with its noun. */
export function counted(value: number, one: string, many = `${one}s`): string {
  return `${count(value)} ${value === 1 ? one : many}`;
}

export function decimal(value: number): string {
  return String(Math.round(value * 100) / 100);
}

export function point({ x, y }: Vec2): string {
  return `${decimal(x)}, ${decimal(y)}`;
}

export function duration(microseconds: number): string {
  return scaled(microseconds, 1000, ["µs", "ms", "s"]);
}

export function size(bytes: number): string {
  return scaled(bytes, 1024, ["B", "KiB", "MiB", "GiB"]);
}

function scaled(value: number, step: number, units: string[]): string {
  const power = Math.min(Math.floor(Math.log(Math.max(value, 1)) / Math.log(step)), units.length - 1);
  const shown = value / step ** power;
  return `${Number(shown.toFixed(shown < 100 ? 1 : 0))} ${units[power]}`;
}

/** An error's message as a sentence. */
export function sentence(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return `${message.charAt(0).toUpperCase()}${message.slice(1)}${message.endsWith(".") ? "" : "."}`;
}
