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
} as const;

const SOLID = "#64789f";
const ONE_WAY = "#5fd0a5";
const TRIGGERS = ["#58a6ff", "#e6c35c", "#c58cf5", "#5cd6d6", "#f0934f", "#a3d160"];
const PHASES = ["#5cc8ff", "#7ee0c3", "#a3d160", "#ffc857", "#ff9d66", "#ff7fae", "#c9a2ff", "#7f96ff", "#8b98b1"];
/** Triggers whose names say what colour people expect. */
const FAMILIAR: [RegExp, string][] = [
  [/hazard|lava|spike|drain|kill/i, "#ff6b7d"],
  [/water/i, "#58a6ff"],
  [/coin|goal|ladder/i, "#e6c35c"],
];

/** The colour of a tile kind or a static. A trigger's follows from its name, and so is the same in every level. */
export function materialColour(blocking: Blocking, name: string): string {
  if (blocking !== "trigger") return blocking === "solid" ? SOLID : ONE_WAY;
  const hash = [...name].reduce((sum, letter) => sum + letter.charCodeAt(0), 0);
  return FAMILIAR.find(([pattern]) => pattern.test(name))?.[1] ?? TRIGGERS[hash % TRIGGERS.length] ?? SOLID;
}

export function phaseColour(index: number): string {
  return PHASES[index % PHASES.length] ?? SOLID;
}

/** The same colour, seen through. */
export function faded(colour: string, opacity: number): string {
  const alpha = Math.round(opacity * 255).toString(16);
  return colour + alpha.padStart(2, "0");
}

/** How strongly the inside of a tile or a static is coloured. */
export function tintOf(blocking: Blocking): number {
  return blocking === "one_way" ? 0.14 : 0.3;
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
