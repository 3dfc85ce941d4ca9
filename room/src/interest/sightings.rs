//! Bodies' states, each worked out and encoded once a tick however many viewers see it.

use carom_core::Handle;
use carom_proto::server::EncodedState;
use carom_proto::wire::State;

use crate::game::Game;

/// Counters by which a viewer notices that a body has changed. Only whether they differ has meaning.
#[derive(Clone, Copy, Default)]
pub(crate) struct Version {
    /// Changes to its state.
    pub stirs: u32,
    /// As in [`Marks`](crate::game::Marks).
    pub edits: u32,
    pub moves: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Sighting {
    round: u64,
    pub version: Version,
    pub encoded: EncodedState,
    pub state: State,
}

/// The last sighting of each slot.
#[derive(Default)]
pub(crate) struct Sightings {
    by_slot: Vec<Option<Sighting>>,
    round: u64,
}

impl Sightings {
    /// Takes every sighting so far as out of date.
    pub fn expire(&mut self) {
        self.round += 1;
    }

    /// A living body as it is now.
    #[inline]
    pub fn get(&mut self, game: &Game, body: Handle) -> Option<&Sighting> {
        let slot = body.slot() as usize;
        if !matches!(self.by_slot.get(slot), Some(Some(last)) if last.round == self.round) {
            self.renew(game, body)?;
        }
        self.by_slot[slot].as_ref()
    }

    /// The state of a body that [`get`](Self::get) has given in this round.
    pub fn encoded(&self, body: Handle) -> Option<&EncodedState> {
        Some(&self.by_slot.get(body.slot() as usize)?.as_ref()?.encoded)
    }

    fn renew(&mut self, game: &Game, body: Handle) -> Option<()> {
        let ((state, marks), slot) = (game.sighting(body)?, body.slot() as usize);
        self.by_slot.resize(self.by_slot.len().max(slot + 1), None);
        let last = &mut self.by_slot[slot];
        let stirs = last.as_ref().map_or(0, |last| last.version.stirs.wrapping_add((last.state != state).into()));
        let version = Version { stirs, edits: marks.edits, moves: marks.moves };
        *last = Some(Sighting { round: self.round, version, encoded: (&state).into(), state });
        Some(())
    }
}
