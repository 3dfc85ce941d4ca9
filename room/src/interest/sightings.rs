//! Bodies' states, each worked out and encoded once a tick however many viewers see it.

use carom_core::{Response, Vec2, ones};
use carom_proto::server::EncodedState;
use carom_proto::wire::{Rounded, State};

use super::slots::{BLOCK, place_of, slot_at};
use crate::game::{Game, Marks};

/// Rounded positions are multiples of this share of a pixel, or of a unit if that is smaller.
const ROUNDING: f32 = 1.0 / 16.0;
/// A body that has been still for this many ticks has its state sent once more, reliably, and then no more.
const SETTLE_TICKS: u64 = 8;
/// A change of velocity by one pixel a tick counts as this many ticks of waiting, up to the most.
const SWERVE_TICKS: f32 = 4.0;
const MOST_SWERVE_TICKS: f32 = 16.0;

#[derive(Clone, Copy)]
pub(super) struct Sighting {
    tick: u64,
    marks: Marks,
    /// The last ticks in which its state changed, and in which a move of its owner's was done with.
    stirred_at: u64,
    asked_at: u64,
    pub encoded: EncodedState,
    pub state: State,
    /// How far it went in the last tick.
    motion: Vec2,
    pub layer: u32,
    /// The layers of the other bodies that block it.
    pub blocked_by: u32,
}

/// Which of a block's bodies differ from their sightings before this round.
#[derive(Clone, Copy, Default)]
pub(super) struct Changes {
    /// It has been redefined, or is another body.
    pub edited: u64,
    pub stirred: u64,
    /// As in [`Marks::moves`].
    pub asked: u64,
}

/// What viewers read of a block of slots all at once.
#[derive(Clone)]
pub(super) struct Block {
    round: u64,
    /// The slots that have been sighted in that round.
    sighted: u64,
    changes: Changes,
    /// Those that have stirred, or been asked to, too lately to settle.
    pub stirred_lately: u64,
    pub asked_lately: u64,
    /// Solids and balls may not be rounded, since clients go on from their exact states.
    pub may_round: u64,
    pub turned: u64,
    pub x: [f32; BLOCK],
    pub y: [f32; BLOCK],
    pub rounded: [Rounded; BLOCK],
    /// How many ticks of waiting this one counts as for each body: more if it has changed course.
    pub urgencies: [i16; BLOCK],
}

impl Block {
    const EMPTY: Self = Self {
        round: 0,
        sighted: 0,
        changes: Changes { edited: 0, stirred: 0, asked: 0 },
        stirred_lately: 0,
        asked_lately: 0,
        may_round: 0,
        turned: 0,
        x: [0.0; BLOCK],
        y: [0.0; BLOCK],
        rounded: [Rounded::NONE; BLOCK],
        urgencies: [0; BLOCK],
    };
}

/// The last sighting of each slot. A *round* is one sending to the viewers, in a tick or between two.
#[derive(Default)]
pub(crate) struct Sightings {
    by_slot: Vec<Option<Sighting>>,
    blocks: Vec<Block>,
    round: u64,
    /// The size of a pixel.
    pub(super) unit: f32,
}

impl Sightings {
    /// Starts a round, which takes every sighting so far as out of date.
    pub(super) fn expire(&mut self, game: &Game) {
        self.round += 1;
        self.unit = game.settings().unit;
    }

    /// What rounded positions are multiples of.
    pub(super) fn step(&self) -> f32 {
        self.unit.min(1.0) * ROUNDING
    }

    /// Brings the sightings of some of a block's living bodies up to date.
    pub(super) fn renew(&mut self, game: &Game, index: usize, bodies: u64) {
        if index >= self.blocks.len() {
            self.blocks.resize(index + 1, Block::EMPTY);
            self.by_slot.resize((index + 1) * BLOCK, None);
        }
        let block = &mut self.blocks[index];
        if block.round != self.round {
            (block.round, block.sighted, block.changes) = (self.round, 0, Changes::default());
        }
        let unsighted = bodies & !block.sighted;
        block.sighted |= bodies;
        ones(unsighted).for_each(|place| self.sight(game, slot_at(index, place)));
    }

    pub(super) fn changes(&self, index: usize) -> Changes {
        self.blocks.get(index).filter(|block| block.round == self.round).map(|block| block.changes).unwrap_or_default()
    }

    /// A block that has been renewed.
    pub(super) fn block(&self, index: usize) -> &Block {
        &self.blocks[index]
    }

    /// The sighting of a slot that has been renewed.
    pub(super) fn of(&self, slot: u32) -> &Sighting {
        self.by_slot[slot as usize].as_ref().expect("what is in sight has been sighted")
    }

    #[inline(never)]
    fn sight(&mut self, game: &Game, slot: u32) {
        let (world, step) = (game.world(), self.step());
        let look = |body| Some((game.sighting(body)?, world.definition(body).ok()?));
        let ((state, marks), def) = world.body_in(slot).and_then(look).expect("what is in sight is alive");
        let (tick, (index, place)) = (world.tick(), place_of(slot));
        let (entry, block) = (&mut self.by_slot[slot as usize], &mut self.blocks[index]);
        let last = entry.as_ref().filter(|last| last.state.body == state.body);

        let (motion, urgency) = match last {
            Some(last) if last.tick == tick => (last.motion, block.urgencies[place]),
            Some(last) if last.tick + 1 == tick => {
                let motion = Vec2::from(state.now.pose.at) - Vec2::from(last.state.now.pose.at);
                let swerve = (motion - last.motion).length() / self.unit;
                (motion, 1 + (swerve * SWERVE_TICKS).min(MOST_SWERVE_TICKS).round() as i16)
            }
            _ => (Vec2::ZERO, 1),
        };
        let is_edited = last.is_none_or(|last| last.marks.edits != marks.edits);
        let has_stirred = last.is_some_and(|last| last.state != state);
        let was_asked = last.is_some_and(|last| last.marks.moves != marks.moves);
        let stirred_at = last.filter(|_| !has_stirred).map_or(tick, |last| last.stirred_at);
        let asked_at = last.filter(|_| !was_asked).map_or(tick, |last| last.asked_at);
        let rounded = Rounded::new(&state, step, !has_stirred);

        let set = |bits: &mut u64, is_set: bool| *bits = *bits & !(1 << place) | u64::from(is_set) << place;
        // A restore can turn the tick back, and what is then in the future counts as long ago.
        let is_recent = |then: u64| tick.wrapping_sub(then) < SETTLE_TICKS;
        set(&mut block.changes.edited, is_edited);
        set(&mut block.changes.stirred, has_stirred);
        set(&mut block.changes.asked, was_asked);
        set(&mut block.stirred_lately, is_recent(stirred_at));
        set(&mut block.asked_lately, is_recent(asked_at));
        set(&mut block.may_round, !matches!(def.response, Response::Solid | Response::Ball));
        set(&mut block.turned, rounded.is_turned());
        [block.x[place], block.y[place]] = state.now.pose.at;
        block.rounded[place] = rounded;
        block.urgencies[place] = urgency;

        let (encoded, layer, blocked_by) = ((&state).into(), def.layer, def.block_mask | def.push_mask);
        *entry = Some(Sighting { tick, marks, stirred_at, asked_at, encoded, state, motion, layer, blocked_by });
    }
}
