/** The stage and the panels around it, fed from one source. */

import type { Area, Handle } from "../src/index.js";
import { touches, WORLD } from "./camera.js";
import { Controls } from "./controls.js";
import { byId, setText } from "./dom.js";
import { forgetTriggerColours } from "./draw/palette.js";
import { count, decimal, point, sentence } from "./format.js";
import { memberName, targetName } from "./names.js";
import { Legend } from "./panels/legend.js";
import { type LevelNotes, showLevelNotes } from "./panels/level.js";
import { EventLog } from "./panels/log.js";
import { Profiler } from "./panels/profiler.js";
import { showRay } from "./panels/ray.js";
import { showSelection } from "./panels/selection.js";
import type { Source } from "./source.js";
import { Stage } from "./stage.js";

const [PANELS_MS, STATS_MS, CONTACTS_MS, RAY_MS, HIDDEN_MS] = [150, 250, 80, 30, 500];
/** Bodies this many pixels outside the stage are fetched too, so that they are there when it pans. */
const LOOK_AHEAD = 160;
/** Half of what a spectator may ask about in a tick. */
const MOST_FOOTINGS = 32;
const HINT = matchMedia("(pointer: coarse)").matches
  ? "Drag to pan · pinch to zoom"
  : "Drag to pan · scroll to zoom · Shift-drag for a ray";

export class Inspector {
  readonly stage = new Stage();
  /** Replaces the usual hint. */
  hint: string | undefined;
  /** The member that this page plays as. */
  player: number | undefined;
  #source: Source | undefined;
  #notes: LevelNotes | undefined;
  readonly #controls = new Controls(() => this.stage.fit());
  readonly #legend = new Legend();
  readonly #log = new EventLog();
  readonly #profiler = new Profiler();
  #drawn = 0;
  /** When each repeated job is next due, which is never while it runs. */
  readonly #due = new Map<string, number>();

  constructor() {
    const frame = (): void => {
      requestAnimationFrame(frame);
      if (this.#source) this.#frame(this.#source);
    };
    frame();
    // A hidden tab has no frames, but must keep its log, and leave a server that shuts down.
    setInterval(() => this.#source && this.#takeNews(this.#source), HIDDEN_MS);
  }

  show(source: Source): void {
    const isSameRoom = source.room === this.#source?.room;
    this.#source = source;
    this.#controls.source = source;
    forgetTriggerColours();
    this.#legend.show(source.scene);
    this.stage.show(source);
    if (!isSameRoom) this.stage.fit();
    this.#log.clear();
    this.#profiler.reset(source);
    document.title = `${source.room} · Carom`;
  }

  showNotes(notes: LevelNotes): void {
    this.#notes = notes;
    showLevelNotes(notes);
  }

  /** Every request hangs on the frame, so a hidden tab asks the server for nothing. */
  #frame(source: Source): void {
    this.#takeNews(source);
    this.#drawn = this.stage.draw();
    this.#every("panels", PANELS_MS, async () => this.#showPanels(source));
    this.#every("stats", STATS_MS, () => this.#profiler.update((member) => this.#nameOf(member)));
    this.#every("contacts", CONTACTS_MS, () => this.#fetchContacts(source));
    this.#every("footing", CONTACTS_MS, () => this.#fetchFooting(source));
    this.#every("ray", RAY_MS, () => this.#castRay(source));
  }

  #takeNews(source: Source): void {
    const { startsOver, happened, struck } = source.poll();
    if (startsOver) this.#log.clear();
    for (const tick of happened) this.#log.add(tick);
    for (const tick of struck) this.stage.add(tick);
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
    const [{ scene }, { stage }] = [source, this];
    source.look(this.#area(LOOK_AHEAD));
    const known = {
      scene,
      notes: this.#notes,
      footing: stage.footing,
      nameOf: (member: number) => this.#nameOf(member),
    };
    showSelection(stage.selected, known);
    showRay(scene, stage.ray);
    this.#log.show(scene, stage.selectedBody);
    this.#legend.show(scene);
    this.#controls.show();
    setText(byId("tick", "span"), `${count(this.#drawn)} in view · tick ${count(scene.tick)}`);
    const crowdHint = source.isCrowded && this.#drawn > 0 ? "Zoom in to see contacts and events" : undefined;
    setText(byId("hint", "p"), this.hint ?? crowdHint ?? this.#controls.obstacle ?? HINT);
    this.#showPointer(scene);
  }

  #showPointer(scene: Source["scene"]): void {
    const at = this.stage.pointer;
    const under = at && this.stage.thingAt(at);
    setText(byId("pointer", "p"), [at && point(at), under && targetName(scene, under)].filter(Boolean).join(" · "));
  }

  #nameOf(member: number): string {
    const known = this.#profiler.members.get(member);
    if (member === this.player) return "you";
    return known ? memberName(known) : `member ${member}`;
  }

  async #fetchContacts(source: Source): Promise<void> {
    const contacts = byId("show-contacts", "input").checked ? await source.contacts(this.#area(0)) : [];
    // A new list has the stage drawn again.
    if (contacts.length + this.stage.contacts.length > 0) this.stage.contacts = contacts;
  }

  async #fetchFooting(source: Source): Promise<void> {
    const [area, selected] = [this.#area(0), this.stage.selectedBody];
    const wanted = new Set<Handle>(selected && source.scene.bodies.has(selected) ? [selected] : []);
    for (const { handle, state } of byId("show-normals", "input").checked ? source.scene.bodies.values() : []) {
      if (wanted.size === MOST_FOOTINGS) break;
      if (state.grounded && touches(area, state.at, 0)) wanted.add(handle);
    }
    if (wanted.size > 0) this.stage.footing = await source.footing([...wanted]);
    else if (this.stage.footing.size > 0) this.stage.footing = new Map();
  }

  /** The ray is cast again and again, so that it shows bodies crossing it. */
  async #castRay(source: Source): Promise<void> {
    if (!this.stage.ray) return;
    const { from, to } = this.stage.ray;
    const answer = await source.ray(from, to, byId("ray-triggers", "input").checked).then(
      (hit) => ({ hit, label: hit ? `${targetName(source.scene, hit.b)} at t = ${decimal(hit.t)}` : "clear" }),
      (error: unknown) => ({ hit: null, label: sentence(error) }),
    );
    this.stage.ray &&= { ...this.stage.ray, ...answer };
  }

  #area(margin: number): Area {
    const { min, max } = this.stage.camera.view(margin);
    const within = (value: number): number => Math.min(Math.max(value, WORLD.min.x), WORLD.max.x);
    return { min: { x: within(min.x), y: within(min.y) }, max: { x: within(max.x), y: within(max.y) } };
  }
}
