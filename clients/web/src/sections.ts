/** Picks out the sections of one kind from those that follow a message. */

import type { Section } from "./wire.js";

/** What each kind of section holds, for the kinds that hold something. */
type Contents = { [One in Exclude<Section, string> as keyof One]: One[keyof One] };

export function contentsOf<Kind extends keyof Contents>(sections: Section[], kind: Kind): Contents[Kind][] {
  return sections.flatMap((it) => (typeof it === "object" && kind in it ? [(it as Contents)[kind]] : []));
}
