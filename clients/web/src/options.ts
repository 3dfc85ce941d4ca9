/** A body's options. The wire keeps those that came after release 1 apart from its definition, and games do not. */

import { contentsOf } from "./sections.js";
import { BODY_OPTIONS, type BodyDef, type BodyOption, type Section, type ServerMessage } from "./wire.js";

/** Every option, by its name. */
export type BodyOptions = { [Option in BodyOption as keyof Option]?: Option[keyof Option] };

/** The options that are given and that `plain`, a definition with nothing added, has no field for. */
export function optionsBeyond(plain: object, given: BodyOptions): BodyOption[] {
  const isBeyond = ([name, value]: [string, unknown]) =>
    value !== undefined && BODY_OPTIONS.includes(name) && !(name in plain);
  return Object.entries(given)
    .filter(isBeyond)
    .map(([name, value]) => ({ [name]: value }) as BodyOption);
}

/** Puts the options that a message's sections hold into its definitions. */
export function completeDefinitions(message: ServerMessage, sections: Section[]): void {
  const definitions = sections.length > 0 ? definitionsIn(message) : [];
  for (const { index, option } of contentsOf(sections, "bodyOption")) Object.assign(definitions[index] ?? {}, option);
}

function definitionsIn(message: ServerMessage): BodyDef[] {
  if ("batch" in message) return message.batch.appeared.map(({ def }) => def);
  const reply = "reply" in message && "ok" in message.reply.result ? message.reply.result.ok : "done";
  if (typeof reply === "string") return [];
  if ("spawned" in reply) return [reply.spawned.def];
  return "definitions" in reply ? reply.definitions : [];
}
