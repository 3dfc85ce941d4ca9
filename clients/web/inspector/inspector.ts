/** The stage and the panels around it, fed from one source. */

import type { Area } from "../src/index.js";
import { byId, onKey, setText } from "./dom.js";
import { count, decimal, sentence } from "./format.js";
import { targetName } from "./names.js";
import { showLegend } from "./panels/legend.js";
import { EventLog } from "./panels/log.js";
import { Profiler } from "./panels/profiler.js";
import { showSelection } from "./panels/selection.js";
import type { Source } from "./source.js";
import { Stage } from "./stage.js";

const [PANELS_MS, STATS_MS, CONTACTS_MS, RAY_MS] = [150, 250, 80, 30];
/** Bodies this many pixels outside the stage are fetched too, so that they are there when it pans. */
const LOOK_AHEAD = 160;
const WORLD_LIMIT = 2 ** 20;
const HINT = "Drag to pan · scroll to zoom · Shift-drag for a ray";

export class Inspector {
  readonly stage = new Stage();
  /** Replaces the usual hint. */
  hint: string | undefined;
  #source: Source | undefined;
  readonly #log = new EventLog();
  readonly #profiler = new Profiler();
  #owners = new Map<number, string>();
  #lastTick = 0;
  #drawn = 0;
  /** When each repeated job is next due, which is never while it runs. */
  readonly #due = new Map<string, number>();

  constructor() {
    const buttons = { KeyP: byId("pause", "button"), Period: byId("step", "button"), KeyF: byId("fit", "button") };
    buttons.KeyP.addEventListener("click", () => this.#source?.pause(!this.#source.paused).catch(console.warn));
    buttons.Period.addEventListener("click", () => this.#source?.step().catch(console.warn));
    buttons.KeyF.addEventListener("click", () => this.stage.fit());
    const shortcuts = new Map(Object.entries(buttons));
    onKey((code, down) => {
      if (down) shortcuts.get(code)?.click();
      return shortcuts.has(code);
    });
    const frame = (): void => {
      requestAnimationFrame(frame);
      if (this.#source) this.#frame(this.#source);
    };
    frame();
  }

  show(source: Source, room: string): void {
    this.#source = source;
    this.stage.show(source);
    this.#log.clear();
    this.#profiler.reset(room);
    showLegend(source.scene.level);
    document.title = `${room} · Carom`;
  }

  /** Everything hangs on the frame, so a hidden tab asks the server for nothing. */
  #frame(source: Source): void {
    for (const tick of source.poll()) {
      if (tick.tick < this.#lastTick) {
        this.#log.clear();
        this.#profiler.rewind();
      }
      this.#lastTick = tick.tick;
      this.#log.add(tick);
      this.stage.add(tick);
    }
    this.#drawn = this.stage.draw();
    this.#every("panels", PANELS_MS, async () => this.#showPanels(source));
    this.#every("stats", STATS_MS, () => this.#fetchStats(source));
    this.#every("contacts", CONTACTS_MS, () => this.#fetchContacts(source));
    this.#every("ray", RAY_MS, () => this.#castRay(source));
  }

  #every(job: string, milliseconds: number, run: () => Promise<void>): void {
    if (performance.now() < (this.#due.get(job) ?? 0)) return;
    this.#due.set(job, Number.POSITIVE_INFINITY);
    // A job fails when the connection does, and there is a notice for that.
    run()
      .catch(() => {})
      .finally(() => this.#due.set(job, performance.now() + milliseconds));
  }

  #showPanels(source: Source): void {
    source.look(this.#area(LOOK_AHEAD));
    showSelection(source.scene, this.stage.selected, this.#owners);
    this.#log.show(source.scene, this.stage.selected);
    setText(byId("tick", "span"), `${count(this.#drawn)} in view · tick ${count(source.scene.tick)}`);
    setText(
      byId("hint", "p"),
      this.hint ?? (source.isCrowded && this.#drawn > 0 ? "Zoom in to see contacts and events" : HINT),
    );
    setText(byId("pause", "button"), source.paused ? "Resume" : "Pause");
    byId("pause", "button").disabled = !source.mayControl;
    byId("step", "button").disabled = !source.mayControl || !source.paused;
  }

  async #fetchStats(source: Source): Promise<void> {
    const stats = await source.stats(this.#profiler.since);
    if (source !== this.#source) return;
    this.#owners = new Map(stats.members.map(({ member, name }) => [member, name]));
    this.#profiler.show(stats);
  }

  async #fetchContacts(source: Source): Promise<void> {
    const contacts = byId("show-contacts", "input").checked ? await source.contacts(this.#area(0)) : [];
    // A new list has the stage drawn again.
    if (contacts.length + this.stage.contacts.length > 0) this.stage.contacts = contacts;
  }

  /** The ray is cast again and again, so that it shows bodies crossing it. */
  async #castRay(source: Source): Promise<void> {
    if (!this.stage.ray) return;
    const answer = await source.ray(this.stage.ray.from, this.stage.ray.to).then(
      (hit) => ({ hit, label: hit ? `${targetName(source.scene, hit.b)} at t = ${decimal(hit.t)}` : "clear" }),
      (error: unknown) => ({ hit: null, label: sentence(error) }),
    );
    this.stage.ray &&= { ...this.stage.ray, ...answer };
  }

  #area(margin: number): Area {
    const { min, max } = this.stage.camera.view(margin);
    const within = (value: number): number => Math.min(Math.max(value, -WORLD_LIMIT), WORLD_LIMIT);
    return { min: { x: within(min.x), y: within(min.y) }, max: { x: within(max.x), y: within(max.y) } };
  }
}
