/** The state of the selected body. */

import type { Body, Handle, Scene } from "../../src/index.js";
import { byId, element, setText } from "../dom.js";
import { decimal, point } from "../format.js";
import { shapeName } from "../names.js";

const FLAGS = ["grounded", "wall", "ceiling", "crushed"] as const;

/** `owners` has the names of the room's members. */
export function showSelection(scene: Scene, handle: Handle | undefined, owners: Map<number, string>): void {
  const body = handle && scene.bodies.get(handle);
  setText(byId("selection-title", "h2"), handle ? `Body ${handle}` : "Body");
  const absent = handle ? "It is out of view, or was removed." : "Click a body to see its state.";
  const facts = body ? Object.entries(factsOf(body, owners)) : [];
  const rows = facts.flatMap(([name, value]) => (value ? [element("dt", name), element("dd", value)] : []));
  const list = byId("facts", "dl");
  const next = element("dl", ...(body ? rows : [element("dt", absent)]));
  if (next.textContent !== list.textContent) list.replaceChildren(...next.childNodes);
}

/** A fact that is false does not apply. */
function factsOf({ def, state, owner, attached }: Body, owners: Map<number, string>): Record<string, string | false> {
  const bits = (set: number): string => (set === 0xffff_ffff ? "all" : `0x${set.toString(16)}`);
  return {
    Shape: shapeName(def.shape),
    Response: def.response,
    Position: point(state.at) + (state.angle === 0 ? "" : ` at ${decimal(state.angle)}°`),
    Velocity: def.response === "ball" && `${point(state.velocity)}, spin ${decimal(state.spin)}`,
    Flags: FLAGS.filter((flag) => state[flag]).join(", ") || "none",
    Filter: `layer ${bits(def.layer)}, mask ${bits(def.mask)}${def.group === 0 ? "" : `, group ${def.group}`}`,
    Owner: owner !== 0 && (owners.get(owner) || `member ${owner}`),
    Follows: attached !== null && `body ${attached.parent}`,
    "User data": def.user !== 0n && String(def.user),
  };
}
