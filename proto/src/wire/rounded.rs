//! The states of a crowd, in a third of the bytes.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{BodyState, Handle, Pose, State, Vec2};
use crate::{Fault, frame};

const ANGLE_STEPS_PER_DEGREE: f32 = 64.0;
/// A position is sent as its lowest 16 bits. This keeps clear of where those could mean either of two places.
const REACH_IN_STEPS: f32 = 32_000.0;
const STILL: u32 = 1;
const TURNED: u32 = 2;

/// States of other people's bodies, with their positions and angles rounded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoundedStates {
    /// A place that they are all near.
    pub centre: Vec2,
    /// What positions are multiples of.
    pub step: f32,
    /// The states in order of slot, packed as the protocol's page says under "Crowds".
    pub packed: Bytes,
}

/// One rounded state. It is the same for every viewer.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rounded {
    pub slot: u32,
    /// Whether the body did not move in this tick.
    pub is_still: bool,
    /// Four bits of flags, and then the lowest two of the generation and of the warps.
    marks: u8,
    at: [u16; 2],
    angle: i16,
}

impl Rounded {
    pub const NONE: Self = Self { slot: 0, is_still: false, marks: 0, at: [0; 2], angle: 0 };

    pub fn new(state: &State, step: f32, is_still: bool) -> Self {
        let State { body, warps, now: BodyState { pose, flags, .. } } = *state;
        let marks = (flags & 15 | (body.generation & 3) << 4 | (warps & 3) << 6) as u8;
        let at = pose.at.map(|along| in_steps(along, step) as u16);
        let angle = (pose.angle % 360.0 * ANGLE_STEPS_PER_DEGREE).round() as i16;
        Self { slot: body.slot, is_still, marks, at, angle }
    }

    /// How far from the centre, along each axis, a state can be sent.
    pub fn reach(step: f32) -> f32 {
        REACH_IN_STEPS * step
    }

    pub fn is_turned(&self) -> bool {
        self.angle != 0
    }

    /// The bytes that so many states take, of which some are turned, if their slots are near each other.
    pub fn size_of(all: usize, turned: usize) -> usize {
        6 * all + 2 * turned
    }
}

fn in_steps(along: f32, step: f32) -> i64 {
    (f64::from(along) / f64::from(step)).round() as i64
}

#[doc(hidden)]
impl RoundedStates {
    /// Packs states that are in order of slot.
    pub fn new(centre: Vec2, step: f32, states: impl ExactSizeIterator<Item = Rounded>) -> Self {
        let (mut packed, mut last_slot) = (Vec::with_capacity(8 * states.len()), 0);
        for Rounded { slot, is_still, marks, at, angle } in states {
            let gap = slot - std::mem::replace(&mut last_slot, slot);
            let head = gap << 2 | if angle == 0 { 0 } else { TURNED } | if is_still { STILL } else { 0 };
            // Nearly every head is one byte, and a call of the encoder for each is a tenth of sending to a crowd.
            match u8::try_from(head) {
                Ok(byte @ ..0x80) => packed.push(byte),
                _ => frame::write(&head, &mut packed),
            }
            let [[x0, x1], [y0, y1]] = at.map(u16::to_le_bytes);
            packed.extend([marks, x0, x1, y0, y1]);
            if angle != 0 {
                packed.extend(angle.to_le_bytes());
            }
        }
        Self { centre, step, packed: packed.into() }
    }

    /// # Errors
    /// If the last is cut short.
    pub fn unpack(&self) -> Result<Vec<Rounded>, Fault> {
        let (mut states, mut rest, mut slot) = (Vec::with_capacity(self.packed.len() / 6), &self.packed[..], 0u32);
        while !rest.is_empty() {
            let (head, marks, at): (u32, u8, [[u8; 2]; 2]) = take(&mut rest)?;
            let angle = if head & TURNED == 0 { 0 } else { i16::from_le_bytes(take(&mut rest)?) };
            slot = slot.wrapping_add(head >> 2);
            states.push(Rounded { slot, is_still: head & STILL != 0, marks, at: at.map(u16::from_le_bytes), angle });
        }
        Ok(states)
    }

    /// The whole state, given the body that the client has in that slot and its warps, unless it is another body's.
    pub fn complete(&self, rounded: Rounded, body: Handle, warps: u32) -> Option<State> {
        let marks = u32::from(rounded.marks);
        let nearest = |centre: f32, low_bits: u16| {
            let centre = in_steps(centre, self.step);
            let offset = low_bits.wrapping_sub(centre as u16).cast_signed();
            ((centre as f64 + f64::from(offset)) * f64::from(self.step)) as f32
        };
        let at = [0, 1].map(|axis| nearest(self.centre[axis], rounded.at[axis]));
        let pose = Pose { at, angle: f32::from(rounded.angle) / ANGLE_STEPS_PER_DEGREE };
        let warps = warps.wrapping_add((marks >> 6).wrapping_sub(warps) & 3);
        let state = State { body, warps, now: BodyState { pose, flags: marks & 15, flight: None } };
        (marks >> 4 & 3 == body.generation & 3).then_some(state)
    }
}

fn take<T: serde::de::DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, Fault> {
    let (value, rest) = postcard::take_from_bytes(bytes).map_err(frame::unreadable)?;
    *bytes = rest;
    Ok(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn state(slot: u32, at: Vec2, angle: f32, warps: u32) -> State {
        let now = BodyState { pose: Pose { at, angle }, flags: 5, flight: None };
        State { body: Handle { slot, generation: 7 }, warps, now }
    }

    #[test]
    fn states_come_back_to_half_a_step_anywhere_within_reach() {
        let (centre, step) = ([-70_000.3, 4095.0], 1.0 / 16.0);
        let sent = [state(3, [-71_999.97, 6094.99], 0.0, 9), state(4_000_000, [-68_001.0, 2096.02], -450.3, 11)];
        let section = RoundedStates::new(centre, step, sent.iter().map(|state| Rounded::new(state, step, false)));
        let expected = [state(3, [-72_000.0, 6095.0], 0.0, 9), state(4_000_000, [-68_001.0, 2096.0], -90.296_875, 11)];
        let unpacked = section.unpack().unwrap();
        for (rounded, expected) in unpacked.iter().zip(expected) {
            assert_eq!(rounded.slot, expected.body.slot);
            assert_eq!(section.complete(*rounded, expected.body, 9), Some(expected));
            assert_eq!(section.complete(*rounded, Handle { generation: 6, ..expected.body }, 9), None);
        }
        assert_eq!((unpacked.len(), section.packed.len()), (2, 6 + 11));
        assert!(RoundedStates { packed: section.packed.slice(..16), ..section }.unpack().is_err());
    }
}
