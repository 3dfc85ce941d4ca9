/** Members' corrections. The wire has them in sections after a room's statistics, and games find them on the member. */

import { contentsOf } from "./sections.js";
import type { Corrections, MemberStats, Section, ServerMessage } from "./wire.js";

/** A member's statistics, with what it has said of its corrections if it has had any. */
export type CorrectedMember = MemberStats & { corrections?: Corrections };

export function completeStats(message: ServerMessage, sections: Section[]): void {
  const reply = "reply" in message && "ok" in message.reply.result ? message.reply.result.ok : "done";
  if (typeof reply === "string" || !("stats" in reply)) return;
  const told = new Map(contentsOf(sections, "corrections"));
  const members: CorrectedMember[] = reply.stats.members;
  for (const member of members) {
    const corrections = told.get(member.member);
    if (corrections) member.corrections = corrections;
  }
}
