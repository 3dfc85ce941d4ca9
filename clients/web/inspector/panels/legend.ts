/** What the colours of the tiles and statics that are there stand for. */

import { packedKind } from "../../src/chunks.js";
import type { Blocking, Scene, TileKind, Tiles } from "../../src/index.js";
import { byId, element, swatch } from "../dom.js";
import { staticColour } from "../draw/level.js";
import { materialColour } from "../draw/palette.js";
import { roleName } from "../names.js";
import { type Part, partsOf, staticLabel } from "../parts.js";

/** A level of up to so many cells is read again after each edit. A larger one is listed as its file has it. */
const MOST_REREAD = 2 ** 17;

export class Legend {
  #shown: { scene: Scene; version: number } | undefined;

  show(scene: Scene): void {
    if (this.#shown?.scene === scene && this.#shown.version === scene.levelVersion) return;
    this.#shown = { scene, version: scene.levelVersion };
    const entries = new Map<string, { colour: string; blocking: Blocking }>();
    const add = (name: string, blocking: Blocking, colour: string): void => {
      const text = name === "" || name === blocking ? roleName(blocking) : `${name} (${roleName(blocking)})`;
      entries.set(text, { colour, blocking });
    };
    for (const part of partsOf(scene)) {
      for (const { name, material } of kindsIn(scene, part)) {
        add(name, material.blocking, materialColour(material.blocking, name));
      }
      for (const [index, def] of part.level.level.statics.entries()) {
        const kind = staticLabel(part, index)?.kind ?? "";
        add(def.material.surface.kick > 0 ? "kicks" : kind, def.material.blocking, staticColour(def, kind));
      }
    }
    const items = [...entries].map(([text, { colour, blocking }]) => {
      const mark = swatch(colour);
      mark.classList.toggle("hatched", blocking === "trigger");
      return element("li", mark, text);
    });
    byId("legend", "ul").replaceChildren(...items);
  }
}

const unedited = new WeakMap<Tiles, TileKind[]>();

function kindsIn(scene: Scene, part: Part): TileKind[] {
  const { tiles } = part.level.level;
  if (!tiles) return [];
  const cells = tiles.columns * tiles.rows;
  if (part.id === undefined && cells <= MOST_REREAD) {
    const kindAt = (index: number) => scene.tileAt(index % tiles.columns, Math.floor(index / tiles.columns));
    return used(scene.lattice?.kinds ?? [], cells, kindAt);
  }
  const kinds = unedited.get(tiles) ?? used(tiles.kinds, cells, (index) => packedKind(tiles, index));
  unedited.set(tiles, kinds);
  return kinds;
}

function used(kinds: TileKind[], cells: number, kindAt: (index: number) => number): TileKind[] {
  const isUsed = new Uint8Array(256);
  for (let index = 0; index < cells; index++) isUsed[kindAt(index)] = 1;
  return kinds.filter((_, index) => isUsed[index + 1]);
}
