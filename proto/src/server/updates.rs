//! Updates made from states that were encoded once, however many clients are sent them.

use crate::wire::{ServerDatagram, State, Update};
use crate::{MAX_DATAGRAM, frame};

/// The most that a [`State`] can take.
const STATE_BYTES: usize = 45;

/// A body's [`State`] as it is on the wire.
#[derive(Clone, Copy, Debug)]
pub struct EncodedState {
    length: u8,
    bytes: [u8; STATE_BYTES],
}

impl From<&State> for EncodedState {
    fn from(state: &State) -> Self {
        let mut bytes = [0; STATE_BYTES];
        let length = postcard::to_slice(state, &mut bytes).expect("a state has a greatest size").len() as u8;
        Self { length, bytes }
    }
}

/// Adds one datagram to `out`: `header`, which has no states, with as many of `states` as fit before the
/// encoded `sections`. Gives how many did.
pub fn append_update<'a>(
    header: &Update,
    states: impl IntoIterator<Item = &'a EncodedState>,
    sections: &[u8],
    out: &mut Vec<u8>,
) -> usize {
    let end = out.len() + MAX_DATAGRAM - sections.len();
    frame::write(&ServerDatagram::Update(Update { states: Vec::new(), ..*header }), out);
    // The count comes last. Fewer than 128 states fit, so it stays one byte.
    let count_at = out.len() - 1;
    for state in states {
        let length = out.len() + usize::from(state.length);
        if length > end {
            break;
        }
        // A copy of a fixed size is the quicker.
        out.extend_from_slice(&state.bytes);
        out.truncate(length);
        out[count_at] += 1;
    }
    out.extend_from_slice(sections);
    out[count_at].into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire::{BodyState, Flight, Handle};

    #[test]
    fn the_smallest_and_largest_states_make_ordinary_updates() {
        for (number, flight) in [(0, None), (u32::MAX, Some(Flight::default()))] {
            let now = BodyState { flags: number, flight, ..BodyState::default() };
            let state = State { body: Handle { slot: number, generation: number }, warps: number, now };
            let (mut update, mut out) = (Update { batch: 7, tick: 300, ..Update::default() }, vec![9]);
            let count = append_update(&update, &[EncodedState::from(&state); 200], &[], &mut out);
            update.states = vec![state; count];
            assert_eq!(out[1..], frame::encode(&ServerDatagram::Update(update)));
            assert!((MAX_DATAGRAM - frame::size(&state) + 1..=MAX_DATAGRAM).contains(&(out.len() - 1)));
        }
    }
}
