/** The picture of a source, and what the pointer does in it. */

import type { Area, Body, Contact, Handle, Hit, Scene, Tick } from "../src/index.js";
import { Camera } from "./camera.js";
import { byId } from "./dom.js";
import { bodyAt, drawBodies, highlight } from "./draw/bodies.js";
import { drawLevel } from "./draw/level.js";
import { drawContacts, drawHits, drawRay, type Ray } from "./draw/overlays.js";
import { startDrawing, type View } from "./draw/view.js";
import { listenForGestures } from "./gestures.js";
import type { Source } from "./source.js";

/** How many ticks a body's hits stay in the picture, unless it has newer ones. */
const HIT_TICKS = 8;
/** Where to look when there is no level. */
const NOWHERE: Area = { min: { x: -320, y: -240 }, max: { x: 320, y: 240 } };

export class Stage {
  readonly camera = new Camera();
  selected: Handle | undefined;
  /** Whether the view keeps the selected body in it, until it is dragged. */
  following = false;
  ray: Ray | undefined;
  contacts: Contact[] = [];
  #source: Source | undefined;
  /** Recent ticks that had hits, oldest first. */
  #hits: Pick<Tick, "tick" | "hits">[] = [];
  /** What the level's canvas shows, which is drawn again only when this changes. */
  #levelDrawn = "";
  #view: View | undefined;
  /** Likewise for the bodies' canvas, with how many are on it. */
  #bodiesDrawn = { from: [] as unknown[], count: 0 };
  /** Whether to fit the level again when the stage changes size. */
  #isFitted = false;
  readonly #canvases = { level: byId("level", "canvas"), bodies: byId("bodies", "canvas") };

  constructor() {
    const stage = byId("stage", "main");
    const measure = (): void => {
      [this.camera.width, this.camera.height] = [stage.clientWidth, stage.clientHeight];
      if (this.#isFitted) this.fit();
    };
    measure();
    new ResizeObserver(measure).observe(stage);
    listenForGestures(this.#canvases.bodies, this.camera, {
      wantsRay: () => byId("ray-tool", "input").checked,
      click: (at) => {
        this.selected =
          this.#source && this.#view && bodyAt(this.#view, this.#source.scene, this.#source.time(), at)?.handle;
        [this.ray, this.following] = [undefined, false];
      },
      ray: (from, to) => {
        this.ray = { hit: null, label: "", ...this.ray, from, to };
      },
      pan: () => {
        this.following = this.#isFitted = false;
      },
      zoom: () => {
        this.#isFitted = false;
      },
    });
  }

  show(source: Source): void {
    this.#source = source;
    [this.selected, this.ray, this.contacts, this.#hits, this.#levelDrawn] = [undefined, undefined, [], [], ""];
    this.fit();
  }

  fit(): void {
    this.camera.fit(this.#bounds());
    this.#isFitted = true;
  }

  /** Selects a body and follows it, close enough to make it out. */
  closeIn(body: Handle, leastZoom: number): void {
    [this.selected, this.following] = [body, true];
    this.#isFitted &&= this.camera.zoom >= leastZoom;
    this.camera.zoom = Math.max(this.camera.zoom, leastZoom);
  }

  add(tick: Tick): void {
    // Bodies are drawn a little in the past, so hits are kept for longer than they show.
    const kept = this.#hits.filter((old) => old.tick < tick.tick && old.tick > tick.tick - 3 * HIT_TICKS);
    this.#hits = [...kept, tick];
  }

  /** Draws one frame, and says how many bodies are in it. */
  draw(): number {
    if (!this.#source) return 0;
    const [scene, time] = [this.#source.scene, this.#source.time()];
    const selected = this.selected && scene.bodies.get(this.selected);
    if (selected && this.following) this.camera.follow(selected.poseAt(time).at, this.#bounds());
    this.#drawLevel(scene);

    const layers = [isOn("contacts"), isOn("normals")];
    const from = [this.#levelDrawn, time, selected, this.#hits, this.contacts, this.ray, ...layers];
    if (from.some((part, at) => part !== this.#bodiesDrawn.from[at])) {
      this.#bodiesDrawn = { from, count: this.#drawBodies(scene, time, selected) };
    }
    return this.#bodiesDrawn.count;
  }

  #drawBodies(scene: Scene, time: number, selected: Body | undefined): number {
    const view = startDrawing(this.#canvases.bodies, this.camera);
    const drawn = drawBodies(view, scene, time);
    if (selected) highlight(view, selected, time);
    if (isOn("contacts")) drawContacts(view, scene, time, this.contacts, isOn("normals"));
    if (isOn("normals")) drawHits(view, this.#hitsAt(time));
    if (this.ray) drawRay(view, this.ray);
    this.#view = view;
    return drawn;
  }

  #drawLevel(scene: Scene): void {
    const layers = { markers: isOn("markers"), grid: isOn("grid") };
    const wanted = JSON.stringify([this.camera, devicePixelRatio, layers, scene.levelVersion]);
    if (wanted !== this.#levelDrawn) drawLevel(startDrawing(this.#canvases.level, this.camera), scene, layers);
    this.#levelDrawn = wanted;
  }

  /** The hits of each body's last tick that had any. */
  #hitsAt(time: number): Hit[] {
    const shown = this.#hits.filter(({ tick }) => tick < time + 1 && tick > time - HIT_TICKS);
    const lastTick = new Map(shown.flatMap(({ tick, hits }) => hits.map(({ a }) => [a, tick])));
    return shown.flatMap(({ tick, hits }) => hits.filter(({ a }) => lastTick.get(a) === tick));
  }

  #bounds(): Area {
    return this.#source?.scene.level?.bounds ?? NOWHERE;
  }
}

function isOn(layer: string): boolean {
  return byId(`show-${layer}`, "input").checked;
}
