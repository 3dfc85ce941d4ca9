/** Which part of the world is on the stage. */

import type { Area, Vec2 } from "../src/index.js";

/** As far as coordinates go. */
export const WORLD: Area = { min: { x: -(2 ** 20), y: -(2 ** 20) }, max: { x: 2 ** 20, y: 2 ** 20 } };
const [LEAST_ZOOM, MOST_ZOOM] = [1e-4, 4096];
/** Room for the controls that lie over the stage. */
const MARGIN = { x: 20, y: 52 };

export class Camera {
  centre: Vec2 = { x: 0, y: 0 };
  /** CSS pixels to one unit of the world. */
  zoom = 1;
  width = 1;
  height = 1;

  toScreen({ x, y }: Vec2): Vec2 {
    return {
      x: (x - this.centre.x) * this.zoom + this.width / 2,
      y: (y - this.centre.y) * this.zoom + this.height / 2,
    };
  }

  toWorld({ x, y }: Vec2): Vec2 {
    return {
      x: (x - this.width / 2) / this.zoom + this.centre.x,
      y: (y - this.height / 2) / this.zoom + this.centre.y,
    };
  }

  /** What is in view, and `margin` pixels more on every side. */
  view(margin = 0): Area {
    return {
      min: this.toWorld({ x: -margin, y: -margin }),
      max: this.toWorld({ x: this.width + margin, y: this.height + margin }),
    };
  }

  fit({ min, max }: Area): void {
    this.centre = { x: (min.x + max.x) / 2, y: (min.y + max.y) / 2 };
    const across = Math.max(this.width - 2 * MARGIN.x, 1) / (max.x - min.x);
    this.#setZoom(Math.min(across, Math.max(this.height - 2 * MARGIN.y, 1) / (max.y - min.y)));
  }

  /** Moves the view so that `world` lies under `screen`. */
  hold(world: Vec2, screen: Vec2): void {
    const now = this.toWorld(screen);
    this.centre = { x: this.centre.x + world.x - now.x, y: this.centre.y + world.y - now.y };
  }

  zoomAt(screen: Vec2, factor: number): void {
    const world = this.toWorld(screen);
    this.#setZoom(this.zoom * factor);
    this.hold(world, screen);
  }

  /** Moves just enough to keep `target` in the middle of the stage, and along no axis where `bounds` all show. */
  follow(target: Vec2, bounds: Area): void {
    const view = this.view();
    for (const axis of ["x", "y"] as const) {
      if (view.min[axis] <= bounds.min[axis] && view.max[axis] >= bounds.max[axis]) continue;
      const slack = (view.max[axis] - view.min[axis]) / 6;
      this.centre[axis] = Math.min(Math.max(this.centre[axis], target[axis] - slack), target[axis] + slack);
    }
  }

  #setZoom(zoom: number): void {
    this.zoom = Math.min(Math.max(zoom, LEAST_ZOOM), MOST_ZOOM);
  }
}

/** Whether any of the square that reaches `reach` from `at` is in `area`. */
export function touches(area: Area, at: Vec2, reach: number): boolean {
  return (
    at.x + reach >= area.min.x && at.x - reach <= area.max.x && at.y + reach >= area.min.y && at.y - reach <= area.max.y
  );
}
