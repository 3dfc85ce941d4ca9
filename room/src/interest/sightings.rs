//! Bodies' states, each worked out and encoded once a tick however many viewers see it.

use carom_core::{Handle, Response, Vec2};
use carom_proto::server::EncodedState;
use carom_proto::wire::{Rounded, State};

use crate::game::Game;

/// Rounded positions are multiples of this share of a pixel, or of a unit if that is smaller.
const ROUNDING: f32 = 1.0 / 16.0;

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
    tick: u64,
    pub version: Version,
    pub encoded: EncodedState,
    pub state: State,
    /// Solids and balls have none, since clients go on from their exact states.
    pub rounded: Option<Rounded>,
    /// How far it went in the last tick, and by how many pixels that differs from the tick before.
    motion: Vec2,
    pub swerve: f32,
    pub layer: u32,
    /// The layers of the other bodies that block it.
    pub blocked_by: u32,
}

/// The last sighting of each slot.
#[derive(Default)]
pub(crate) struct Sightings {
    by_slot: Vec<Option<Sighting>>,
    round: u64,
    /// The size of a pixel.
    pub unit: f32,
}

impl Sightings {
    /// Takes every sighting so far as out of date.
    pub fn expire(&mut self, game: &Game) {
        self.round += 1;
        self.unit = game.settings().unit;
    }

    /// What rounded positions are multiples of.
    pub fn step(&self) -> f32 {
        self.unit.min(1.0) * ROUNDING
    }

    /// A living body as it is now.
    #[inline]
    pub fn get(&mut self, game: &Game, body: Handle) -> Option<&Sighting> {
        if self.last(body).is_none_or(|last| last.round != self.round) {
            self.renew(game, body)?;
        }
        self.last(body)
    }

    /// What [`get`](Self::get) last gave for a body's slot.
    #[inline]
    pub fn last(&self, body: Handle) -> Option<&Sighting> {
        self.by_slot.get(body.slot() as usize)?.as_ref()
    }

    #[inline(never)]
    fn renew(&mut self, game: &Game, body: Handle) -> Option<()> {
        let ((state, marks), def) = (game.sighting(body)?, game.world().definition(body).ok()?);
        let (tick, last) = (game.world().tick(), self.last(body));
        let has_stirred = last.is_some_and(|last| last.state != state);
        let stirs = last.map_or(0, |last| last.version.stirs.wrapping_add(has_stirred.into()));
        let (motion, swerve) = match last {
            Some(last) if last.tick == tick => (last.motion, last.swerve),
            Some(last) if last.tick + 1 == tick => {
                let motion = Vec2::from(state.now.pose.at) - Vec2::from(last.state.now.pose.at);
                (motion, (motion - last.motion).length() / self.unit)
            }
            _ => Default::default(),
        };
        let may_round = !matches!(def.response, Response::Solid | Response::Ball);
        let sighting = Sighting {
            round: self.round,
            tick,
            version: Version { stirs, edits: marks.edits, moves: marks.moves },
            encoded: (&state).into(),
            state,
            rounded: may_round.then(|| Rounded::new(&state, self.step(), !has_stirred)),
            motion,
            swerve,
            layer: def.layer,
            blocked_by: def.block_mask | def.push_mask,
        };
        let slot = body.slot() as usize;
        self.by_slot.resize(self.by_slot.len().max(slot + 1), None);
        self.by_slot[slot] = Some(sighting);
        Some(())
    }
}
