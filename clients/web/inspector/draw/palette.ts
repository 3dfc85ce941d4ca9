/** What the colours mean. */

import type { Blocking } from "../../src/index.js";

export const COLOURS = {
  line: "#273145",
  quiet: "#8b98b1",
  text: "#dce3f0",
  backdrop: "#111724",
  selected: "#ffc857",
  player: "#5cc8ff",
  unowned: "#7ee0c3",
  solidBody: "#c9a2ff",
  ball: "#f2f5fa",
  enter: "#6fdc8c",
  exit: "#ff8597",
  hit: "#ffb066",
  contact: "#ff6ad5",
  ray: "#ffe9a8",
  ground: "#6fdc8c",
  note: "#8b98b1",
} as const;

const SOLID = "#64789f";
const ONE_WAY = "#5fd0a5";
/** Far in hue from each other, and from solid and one-way things. */
const TRIGGERS = ["#c58cf5", "#f0934f", "#5cd6e6", "#a3d160", "#ff8fd0", "#e6c35c", "#58a6ff", "#ff6b7d"];
const PHASES = ["#5cc8ff", "#7ee0c3", "#a3d160", "#ffc857", "#ff9d66", "#ff7fae", "#c9a2ff", "#7f96ff", "#8b98b1"];
/** Triggers whose names say what colour people expect. */
const FAMILIAR: [RegExp, string][] = [
  [/hazard|lava|spike|drain|kill/i, "#ff6b7d"],
  [/water/i, "#58a6ff"],
  [/coin|goal|ladder/i, "#e6c35c"],
];

/** By name, in the order in which they were first asked for. */
const triggerColours = new Map<string, string>();

export function forgetTriggerColours(): void {
  triggerColours.clear();
}

/** The colour of a tile kind or a static. No two kinds of trigger share one. */
export function materialColour(blocking: Blocking, name: string): string {
  if (blocking !== "trigger") return blocking === "solid" ? SOLID : ONE_WAY;
  const colour = triggerColours.get(name) ?? freeColour(name);
  triggerColours.set(name, colour);
  return colour;
}

function freeColour(name: string): string {
  const taken = new Set(triggerColours.values());
  const familiar = FAMILIAR.filter(([pattern]) => pattern.test(name)).map(([, colour]) => colour);
  return [...familiar, ...TRIGGERS].find((colour) => !taken.has(colour)) ?? spreadColour(triggerColours.size);
}

/** Steps of the golden angle around the hues never come back to one. */
function spreadColour(index: number): string {
  const channel = (third: number) => Math.round(175 + 75 * Math.cos(2.39996 * index + (2 * Math.PI * third) / 3));
  return `#${[0, 1, 2].map((third) => channel(third).toString(16)).join("")}`;
}

export function phaseColour(index: number): string {
  return PHASES[index % PHASES.length] ?? SOLID;
}

/** The same colour, seen through. */
export function faded(colour: string, opacity: number): string {
  const alpha = Math.round(opacity * 255).toString(16);
  return colour + alpha.padStart(2, "0");
}

const PIXELS = new Map<string, number>();

/** A colour as one word of an `ImageData`. */
export function asPixel(colour: string): number {
  let word = PIXELS.get(colour);
  if (word === undefined) {
    const bytes = Uint8Array.from(colour.padEnd(9, "f").match(/\w\w/g) ?? [], (pair) => Number.parseInt(pair, 16));
    word = new Uint32Array(bytes.buffer)[0] ?? 0;
    PIXELS.set(colour, word);
  }
  return word;
}
