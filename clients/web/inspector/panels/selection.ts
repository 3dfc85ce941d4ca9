/** What is known of the selected body, static or tile. */

import type { Body, Cell, Footing, Handle, Scene, StaticDef, Target } from "../../src/index.js";
import { byId, setText } from "../dom.js";
import { counted, decimal, point } from "../format.js";
import { roleName, scriptName, shapeName, targetName } from "../names.js";
import { findStatic, type Part, partOfCell, placed } from "../parts.js";
import { type Facts, showFacts } from "./facts.js";
import type { LevelNotes } from "./level.js";

const FLAGS = ["grounded", "wall", "ceiling", "crushed"] as const;

/** Where the facts come from. */
interface Known {
  scene: Scene;
  notes: LevelNotes | undefined;
  footing: Map<Handle, Footing>;
  nameOf(member: number): string;
}

export function showSelection(selected: Target | undefined, known: Known): void {
  const [title, facts] = selected ? describe(selected, known) : ["Selection", "Click a body, a tile or a static."];
  setText(byId("selection-title", "h2"), title);
  showFacts(byId("facts", "dl"), facts ?? "It is out of view, or was removed.");
}

function describe(target: Target, known: Known): [string, Facts | undefined] {
  if ("static" in target) return [`Static #${target.static}`, staticFacts(target.static, known)];
  if ("tile" in target) return ["Tile", tileFacts(target.cell, known)];
  const body = known.scene.bodies.get(target.body);
  return [`Body ${target.body}`, body && bodyFacts(body, known)];
}

function bodyFacts({ handle, def, state, owner, attached, path }: Body, { scene, footing, nameOf }: Known): Facts {
  const { ground, wallNormal } = footing.get(handle) ?? {};
  // These rows stay through a jump, or the log below them would hop up and down.
  const none = (def.response === "walk" || def.response === "slide") && "–";
  return {
    "In scripts": scriptName(handle),
    Shape: shapeName(def.shape),
    Response: def.response,
    Position: point(state.at) + (state.angle === 0 ? "" : ` at ${decimal(state.angle)}°`),
    Velocity: def.response === "ball" && `${point(state.velocity)}, spin ${decimal(state.spin)}`,
    Flags: FLAGS.filter((flag) => state[flag]).join(", ") || "none",
    Ground: ground ? targetName(scene, ground.b) : none,
    "Ground normal": ground ? point(ground.normal) : none,
    "Wall normal": wallNormal ? point(wallNormal) : none,
    Path: path !== null && `${counted(path.points.length, "waypoint")}${path.repeats ? ", repeating" : ""}`,
    Filter: `layer ${bits(def.layer)}, mask ${bits(def.mask)}${def.group === 0 ? "" : `, group ${def.group}`}`,
    Owner: owner !== 0 && nameOf(owner),
    Follows: attached !== null && `body ${attached.parent}`,
    "User data": def.user !== 0n && String(def.user),
  };
}

function staticFacts(id: number, { scene, notes }: Known): Facts | undefined {
  const found = findStatic(scene, id);
  if (!found) return undefined;
  const { part, def, label } = found;
  const layers = part.id === undefined ? notes?.staticLayers : undefined;
  return {
    Name: label?.name,
    Class: label?.class,
    Kind: label?.kind,
    ...materialFacts(def.material),
    "Map layer": layers?.filter(([first]) => first <= id).at(-1)?.[1],
    // A map's statics have their object's id as their user data.
    [label ? "Object id" : "User data"]: def.user !== 0n && String(def.user),
    Shape: shapeName(def.shape),
    Position: point(placed(part, def.pose.at)),
    Switched: !scene.isOn(id) && "off",
    Chunk: chunkName(part),
    Properties: label?.properties.map(([name, value]) => `${name} = ${value}`).join(", "),
  };
}

function tileFacts(cell: Cell, { scene, notes }: Known): Facts | undefined {
  const kind = scene.lattice?.kinds[scene.tileAt(cell.column, cell.row) - 1];
  if (!kind) return undefined;
  const part = partOfCell(scene, cell);
  const isOfMap = part !== undefined && part.id === undefined;
  const layers = Object.entries(notes?.tileLayers ?? {}).find(([name]) => name === kind.name)?.[1];
  return {
    Kind: kind.name,
    ...materialFacts(kind.material),
    Cell: `${cell.column}, ${cell.row}`,
    "Map layer": isOfMap && layers?.join(" or "),
    Chunk: part && chunkName(part),
  };
}

function materialFacts({ blocking, layer, surface }: StaticDef["material"]): Facts {
  return { Role: roleName(blocking), Filter: `layer ${bits(layer)}`, Kick: surface.kick > 0 && decimal(surface.kick) };
}

function chunkName({ id, at, isStatic }: Part): string | false {
  return id !== undefined && !isStatic && `${id}, at ${point(at)}`;
}

function bits(set: number): string {
  return set === 0xffff_ffff ? "all" : `0x${set.toString(16)}`;
}
