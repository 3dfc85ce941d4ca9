/** The picture of a source, and what the pointer does in it. */

import type { Area, Body, Contact, Footing, Handle, Hit, Scene, Target, Tick, Vec2 } from "../src/index.js";
import { Camera } from "./camera.js";
import { byId } from "./dom.js";
import { drawBodies, highlight } from "./draw/bodies.js";
import { drawLevel, highlightInLevel } from "./draw/level.js";
import { drawContacts, drawGround, drawHits, drawPaths, drawRay, type Ray } from "./draw/overlays.js";
import { startDrawing, type View } from "./draw/view.js";
import { listenForGestures } from "./gestures.js";
import { sceneBounds } from "./parts.js";
import { thingAt } from "./pick.js";
import type { Source } from "./source.js";

/** How many ticks a body's hits stay in the picture, unless it has newer ones. */
const HIT_TICKS = 8;
/** Where to look when there is no level. */
const NOWHERE: Area = { min: { x: -320, y: -240 }, max: { x: 320, y: 240 } };

export class Stage {
  readonly camera = new Camera();
  selected: Target | undefined;
  /** Whether the view keeps the selected body in it, until it is dragged. */
  following = false;
  ray: Ray | undefined;
  contacts: Contact[] = [];
  footing = new Map<Handle, Footing>();
  #source: Source | undefined;
  /** Where on the screen the pointer is, if it is over the stage. */
  #hover: Vec2 | undefined;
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
        this.selected = this.thingAt(at);
        [this.ray, this.following] = [undefined, false];
      },
      hover: (screen) => {
        this.#hover = screen;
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

  get selectedBody(): Handle | undefined {
    return this.selected && "body" in this.selected ? this.selected.body : undefined;
  }

  /** Where in the world the pointer is. */
  get pointer(): Vec2 | undefined {
    return this.#hover && this.camera.toWorld(this.#hover);
  }

  thingAt(at: Vec2): Target | undefined {
    return this.#source && this.#view && thingAt(this.#view, this.#source.scene, this.#source.time(), at);
  }

  /** It leaves the camera where it is. */
  show(source: Source): void {
    this.#source = source;
    [this.selected, this.ray, this.contacts, this.#hits, this.#levelDrawn] = [undefined, undefined, [], [], ""];
    this.footing = new Map();
    this.#bodiesDrawn.from = [];
  }

  fit(): void {
    this.camera.fit(this.#bounds());
    this.#isFitted = true;
  }

  /** Selects a body and follows it, close enough to make it out. */
  closeIn(body: Handle, leastZoom: number): void {
    this.selected = { body, user: 0n };
    this.following = true;
    this.#isFitted &&= this.camera.zoom >= leastZoom;
    this.camera.zoom = Math.max(this.camera.zoom, leastZoom);
  }

  add(tick: Pick<Tick, "tick" | "hits">): void {
    // Bodies are drawn a little in the past, so hits are kept for longer than they show.
    const kept = this.#hits.filter((old) => old.tick <= tick.tick && old.tick > tick.tick - 3 * HIT_TICKS);
    // A paused room has many batches of one tick, and only the first has its hits.
    this.#hits = kept.at(-1)?.tick === tick.tick ? kept : [...kept, tick];
  }

  /** Draws one frame, and says how many bodies are in it. */
  draw(): number {
    if (!this.#source) return 0;
    const [scene, time] = [this.#source.scene, this.#source.time()];
    const selected = this.selectedBody && scene.bodies.get(this.selectedBody);
    if (selected && this.following) this.camera.follow(selected.poseAt(time).at, this.#bounds());
    this.#drawLevel(scene);

    const layers = ["contacts", "normals", "paths"].map(isOn);
    const from = [this.#levelDrawn, time, this.selected, this.#hits, this.contacts, this.footing, this.ray, ...layers];
    if (from.some((part, at) => part !== this.#bodiesDrawn.from[at])) {
      this.#bodiesDrawn = { from, count: this.#drawBodies(scene, time, selected) };
    }
    return this.#bodiesDrawn.count;
  }

  #drawBodies(scene: Scene, time: number, selected: Body | undefined): number {
    const view = startDrawing(this.#canvases.bodies, this.camera);
    const drawn = drawBodies(view, scene, time);
    if (isOn("paths")) drawPaths(view, scene);
    if (selected) highlight(view, selected, time);
    else if (this.selected) highlightInLevel(view, scene, this.selected);
    if (isOn("contacts")) drawContacts(view, scene, time, this.contacts, isOn("normals"));
    if (isOn("normals")) drawHits(view, this.#hitsAt(time));
    if (isOn("normals")) drawGround(view, scene, time, this.footing);
    if (this.ray) drawRay(view, this.ray);
    this.#view = view;
    return drawn;
  }

  #drawLevel(scene: Scene): void {
    const layers = { markers: isOn("markers"), grid: isOn("grid"), chunks: isOn("chunks") };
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
    return (this.#source && sceneBounds(this.#source.scene)) ?? NOWHERE;
  }
}

function isOn(layer: string): boolean {
  return byId(`show-${layer}`, "input").checked;
}
