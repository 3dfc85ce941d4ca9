/** The states of a crowd, which the server rounds and packs. */

import type { BodyState, Handle } from "./forms.js";
import { Reader, u8, u32 } from "./postcard.js";
import type { Sequel } from "./track.js";
import type { RoundedStates } from "./wire.js";

const ANGLE_STEPS_PER_DEGREE = 64;
const STILL = 1;
const TURNED = 2;

/** What a state says of a body that the client knows. */
export interface Rounded<Known> {
  body: Known;
  warps: number;
  now: BodyState;
  sequel: Sequel;
}

/** The states of the bodies that `inSlot` knows. One may be of another body in the same slot, and is then left out. */
export function* unpack<Known extends { handle: Handle; warps: number; state: BodyState }>(
  { centre, step, packed }: RoundedStates,
  inSlot: (slot: number) => Known | undefined,
): Generator<Rounded<Known>> {
  const reader = new Reader(packed);
  const word = (): number => u8.read(reader) | (u8.read(reader) << 8);
  const signed = (bits: number): number => (bits << 16) >> 16;
  const nearest = (along: number): number => {
    const steps = Math.round(along / step);
    return Math.fround((steps + signed(word() - steps)) * step);
  };
  for (let slot = 0; reader.left > 0; ) {
    const [head, marks] = [u32.read(reader), u8.read(reader)];
    const at = { x: nearest(centre.x), y: nearest(centre.y) };
    const angle = head & TURNED ? signed(word()) / ANGLE_STEPS_PER_DEGREE : 0;
    slot += head >>> 2;
    const body = inSlot(slot);
    if (!body || (Number(body.handle.split("v")[1]) & 3) !== ((marks >> 4) & 3)) continue;
    const warps = (body.warps + (((marks >> 6) - body.warps) & 3)) >>> 0;
    const has = (bit: number): boolean => (marks & bit) !== 0;
    const flags = { flags: marks & 15, grounded: has(1), wall: has(2), ceiling: has(4), crushed: has(8) };
    yield { body, warps, now: { ...body.state, at, angle, ...flags }, sequel: head & STILL ? "rest" : "later" };
  }
}
