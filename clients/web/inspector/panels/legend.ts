/** What the colours of a level's tiles and statics stand for. */

import type { Description } from "../../src/index.js";
import { byId, element, swatch } from "../dom.js";
import { staticColour } from "../draw/level.js";
import { materialColour } from "../draw/palette.js";
import { staticLabel } from "../names.js";

export function showLegend(description: Description | undefined): void {
  const colours = new Map<string, string>();
  for (const { name, material } of description?.level.tiles?.kinds ?? []) {
    colours.set(name, materialColour(material.blocking, name));
  }
  for (const [id, def] of description?.level.statics.entries() ?? []) {
    const kind = staticLabel(description, id)?.kind;
    colours.set(def.material.surface.kick > 0 ? "kicks" : kind || def.material.blocking, staticColour(def, kind));
  }
  byId("legend", "ul").replaceChildren(...[...colours].map(([name, colour]) => element("li", swatch(colour), name)));
}
