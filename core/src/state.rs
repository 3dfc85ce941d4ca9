//! Everything about a world that changes, and that its future depends on.

use alloc::vec::Vec;

use crate::Settings;
use crate::body::{Bodies, GameData, Marks, Move, MoveQueue};
use crate::codec::{ESSENTIAL, Reader, Sink, hash_of};
use crate::error::{Error, Result};
use crate::history::History;
use crate::level::{Level, LevelEdits};
use crate::math::{Aabb, DVec, Vec2};
use crate::path::Followers;
use crate::scene::Scene;
use crate::step::Contacts;

const BODY_OPTIONS: u16 = ESSENTIAL | 1;
const GRAVITY: u16 = ESSENTIAL | 2;
const GAME_DATA: u16 = ESSENTIAL | 3;
const PATHS: u16 = ESSENTIAL | 32;

/// What never changes.
#[derive(Debug)]
pub(crate) struct Fixed {
    pub level: Level,
    pub settings: Settings,
    /// `settings.up` at length 1.
    pub up: DVec,
}

#[derive(Debug)]
pub(crate) struct State {
    pub tick: u64,
    pub bodies: Bodies,
    pub moves: MoveQueue,
    pub followers: Followers,
    pub data: GameData,
    pub edits: LevelEdits,
    /// Around what has changed of the level since the last step.
    pub edited: Aabb,
    pub contacts: Contacts,
    pub history: History,
    /// If it is not that of the settings.
    pub gravity: Option<Vec2>,
}

impl Default for State {
    fn default() -> Self {
        Self {
            tick: 0,
            bodies: Bodies::default(),
            moves: MoveQueue::default(),
            followers: Followers::default(),
            data: GameData::default(),
            edits: LevelEdits::default(),
            edited: Aabb::EMPTY,
            contacts: Contacts::default(),
            history: History::default(),
            gravity: None,
        }
    }
}

const DAMAGED: Error = Error::BadData("the snapshot does not fit the level");

/// A snapshot's edits of the level's own tiles and statics.
pub(crate) struct SavedEdits {
    pub tiles: Vec<([i32; 2], u8)>,
    pub off: Vec<u32>,
}

impl SavedEdits {
    /// Makes them on the level that they were saved on.
    pub fn make(&self, level: &Level) -> Result<LevelEdits> {
        let mut edits = LevelEdits::default();
        for &(cell, kind) in &self.tiles {
            edits.tiles.set(level.tiles().ok_or(DAMAGED)?, cell, kind)?;
        }
        for &id in &self.off {
            level.statics().get(id as usize).ok_or(DAMAGED)?;
            edits.switches.set(id, false);
        }
        Ok(edits)
    }
}

impl Fixed {
    #[inline]
    pub fn scene<'a>(&'a self, bodies: &'a Bodies, edits: &'a LevelEdits) -> Scene<'a> {
        let tiles = edits.tiles(&self.level);
        Scene { level: &self.level, tiles, edits, bodies, up: self.up, unit: self.settings.unit.into() }
    }
}

impl State {
    #[inline]
    pub fn scene<'a>(&'a self, fixed: &'a Fixed) -> Scene<'a> {
        fixed.scene(&self.bodies, &self.edits)
    }

    /// Writes all that the first snapshot format has but the history, in a form that does not depend on the order of calls between bodies.
    pub fn write(&self, fixed: &Fixed, out: &mut impl Sink) {
        self.write_around_edits(fixed, out, |out| self.edits.tiles.write(fixed.level.tiles(), out));
    }

    /// A hash of all that [`write`](Self::write) and [`write_sections`](Self::write_sections) write.
    pub fn hash(&self, fixed: &Fixed) -> u64 {
        hash_of(|out| {
            self.write_around_edits(fixed, out, |out| self.edits.tiles.write_digest(out));
            self.edits.chunks.write_digest(out);
            self.write_sections(out);
        })
    }

    /// Writes a [section](Sink::section) for each feature that the first snapshot format lacks, if it is in use.
    pub fn write_sections(&self, out: &mut impl Sink) {
        let slots = self.bodies.with_later_options();
        if !slots.is_empty() {
            out.section(BODY_OPTIONS, |out| self.bodies.write_later_options(&slots, out));
        }
        if let Some(gravity) = self.gravity {
            out.section(GRAVITY, |out| out.vec2(gravity));
        }
        if !self.data.is_empty() {
            out.section(GAME_DATA, |out| self.data.write(out));
        }
        if !self.followers.is_empty() {
            out.section(PATHS, |out| self.followers.write(out));
        }
    }

    /// Adds what [`write_sections`](Self::write_sections) wrote to what was [`read`](Self::read).
    pub fn read_sections(&mut self, from: Reader<'_>) -> Result<()> {
        let [options, gravity, data, paths] = from.sections([BODY_OPTIONS, GRAVITY, GAME_DATA, PATHS])?;
        options.map(|from| from.whole(|from| self.bodies.read_later_options(from))).transpose()?;
        self.gravity = gravity.map(|from| from.whole(Reader::vec2)).transpose()?;
        self.gravity.map_or(Ok(()), |gravity| gravity.check("gravity"))?;
        if let Some(data) = data {
            self.data = data.whole(|from| GameData::read(from, &self.bodies))?;
        }
        if let Some(paths) = paths {
            self.followers = paths.whole(|from| Followers::read(from, &self.bodies))?;
        }
        Ok(())
    }

    fn write_around_edits<S: Sink>(&self, fixed: &Fixed, out: &mut S, write_edits: impl FnOnce(&mut S)) {
        out.u64(self.tick);
        self.bodies.write(fixed.settings.history > 0, out);

        let mut moves = self.moves.clone();
        moves.sort();
        out.list(&moves.by_body(0..u32::MAX).flatten().collect::<Vec<_>>(), |out, queued| {
            out.u32(queued.slot);
            out.vec2(queued.motion.by);
            out.f32(queued.motion.turn);
            out.u8(queued.motion.drop.into());
        });
        write_edits(out);
        out.list(&self.edits.switches.off().collect::<Vec<_>>(), |out, &id| out.u32(id));
        self.contacts.write(out);
    }

    /// The edits are left for the caller to make, since the level may not be the one that they were made on.
    pub fn read(from: &mut Reader<'_>) -> Result<(Self, SavedEdits)> {
        let mut state = Self { tick: from.u64()?, bodies: Bodies::read(from)?, ..Self::default() };
        if state.tick > 1 << 53 {
            return Err(DAMAGED);
        }
        for _ in 0..from.count()? {
            let (slot, motion) = (from.u32()?, Move::new(from.vec2()?).turn(from.f32()?).drop(from.bool()?));
            motion.check()?;
            if !state.bodies.is_alive(slot) {
                return Err(DAMAGED);
            }
            state.moves.push(slot, motion);
            state.bodies.mark(slot, Marks::ASKED);
        }
        let edits = SavedEdits { tiles: from.list(|from| Ok((from.cell()?, from.u8()?)))?, off: from.u32_list()? };
        state.contacts = Contacts::read(from, &state.bodies)?;
        Ok((state, edits))
    }
}
