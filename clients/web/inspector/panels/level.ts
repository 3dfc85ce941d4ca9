/** The level's name, and what its import had doubts about. */

import { byId, element, setText } from "../dom.js";
import { counted } from "../format.js";

/** See `server/src/ops/level_notes.rs`. */
export interface LevelNotes {
  name: string;
  warnings: string[];
  tileLayers: Record<string, string[]>;
  staticLayers: [firstId: number, layer: string][];
}

export function showLevelNotes({ name, warnings }: LevelNotes): void {
  const panel = byId("level-notes", "details");
  panel.hidden = false;
  panel.classList.toggle("warns", warnings.length > 0);
  setText(byId("level-name", "summary"), `Level ${name} · ${counted(warnings.length, "warning")}`);
  const list = byId("warnings", "ul");
  if (list.textContent !== warnings.join("")) list.replaceChildren(...warnings.map((line) => element("li", line)));
}
