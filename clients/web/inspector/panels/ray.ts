/** The ray's ends and its answer. */

import type { Scene } from "../../src/index.js";
import { byId } from "../dom.js";
import type { Ray } from "../draw/overlays.js";
import { decimal, point } from "../format.js";
import { targetName } from "../names.js";
import { showFacts } from "./facts.js";

export function showRay(scene: Scene, ray: Ray | undefined): void {
  byId("ray", "section").hidden = !ray;
  if (!ray) return;
  const { from, to, hit, label } = ray;
  showFacts(byId("ray-facts", "dl"), {
    From: point(from),
    To: point(to),
    Meets: hit ? targetName(scene, hit.b) + (hit.inside ? ", from inside" : "") : label,
    Point: hit !== null && point(hit.point),
    Normal: hit !== null && point(hit.normal),
    Distance: hit !== null && decimal(hit.t * Math.hypot(to.x - from.x, to.y - from.y)),
  });
}
