/** Reading and driving the inspector's page, and asking the server the same through `carom run`. */

import { expect, type Locator, type Page } from "@playwright/test";
import type { Machine, Program, Server } from "../support.js";

export function fact(page: Page, name: string, list = "facts"): Locator {
  return page.locator(`#${list} dt:text-is("${name}") + dd`);
}

export async function tickShown(page: Page): Promise<number> {
  await expect(page.locator("#tick")).toContainText("tick");
  return Number((await page.locator("#tick").innerText()).replace(/.*tick|,/g, ""));
}

export function waitForTick(page: Page, tick: number): Promise<void> {
  return expect.poll(() => tickShown(page)).toBe(tick);
}

/** Where a point is on the screen while its level is fitted to the stage. The corridor is 320 by 80. */
export async function screenPoint(page: Page, x: number, y: number): Promise<{ x: number; y: number }> {
  const [width, height] = [320, 80];
  const stage = (await page.locator("#stage").boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
  const zoom = Math.min((stage.width - 40) / width, (stage.height - 104) / height);
  return {
    x: stage.x + stage.width / 2 + (x - width / 2) * zoom,
    y: stage.y + stage.height / 2 + (y - height / 2) * zoom,
  };
}

export async function pointAt(page: Page, x: number, y: number): Promise<void> {
  const at = await screenPoint(page, x, y);
  await page.mouse.move(at.x, at.y);
}

export type Pair = [number, number];

export async function drag(page: Page, from: Pair, to = from): Promise<void> {
  await pointAt(page, ...from);
  await page.mouse.down();
  await pointAt(page, ...to);
  await page.mouse.up();
}

/** A point as the page writes it. */
export function written(point: number[]): string {
  return point.map((axis) => Math.round(axis * 100) / 100 + 0).join(", ");
}

/** The log's lines, oldest first. */
export async function logOf(page: Page): Promise<string[]> {
  const lines = await page
    .locator("#events li")
    .evaluateAll((items) => items.map((item) => [...item.children].map((part) => part.textContent).join(" ")));
  return lines.reverse();
}

/** Notes what a page writes on each canvas since that was last cleared, since it cannot be read back from pixels. */
export function watchLabels(page: Page): Promise<unknown> {
  return page.addInitScript(() => {
    const { fillText, reset } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.reset = function () {
      this.canvas.title = "";
      reset.apply(this);
    };
    CanvasRenderingContext2D.prototype.fillText = function (...args) {
      this.canvas.title += (this.canvas.title && "|") + args[0];
      fillText.apply(this, args);
    };
  });
}

/** The ticks in the trace that the page exports. */
export async function tracedTicks(page: Page): Promise<number[]> {
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export trace" }).click();
  const chunks = await (await (await download).createReadStream()).toArray();
  const spans: { name: string; args: { tick: number } }[] = JSON.parse(chunks.join("")).traceEvents;
  return spans.filter(({ name }) => name === "tick").map(({ args }) => args.tick);
}

export function upTo(last: number): number[] {
  return Array.from({ length: last }, (_, index) => index + 1);
}

export function connecting({ address, pins }: Server): string[] {
  return ["--connect", address, "--cert-sha256", `${pins}`];
}

/** The backend of a room, whose answers are what the page is held to. */
export class Script {
  readonly program: Program;

  constructor(machine: Machine, server: Server, room = "main") {
    this.program = machine.start("carom", "run", ...connecting(server), "--room", room, "-");
  }

  /** Gives the answers to some commands, none of which may fail. */
  async run(...commands: object[]) {
    const lines = () => this.program.stdout.split("\n").slice(0, -1);
    const before = lines().length;
    this.program.child.stdin.write(commands.map((command) => `${JSON.stringify(command)}\n`).join(""));
    await expect.poll(() => lines().length, { intervals: [10] }).toBe(before + commands.length);
    const answers = lines().map((line) => JSON.parse(line));
    expect(answers.filter((answer) => "error" in answer)).toEqual([]);
    return answers.slice(before);
  }

  async ask(command: object) {
    return (await this.run(command))[0];
  }
}
