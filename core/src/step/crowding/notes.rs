//! What one step keeps on each body that others hold up or carry.

use alloc::vec::Vec;

use crate::body::Bodies;
use crate::buffer::bytes;
use crate::math::DVec;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Progress {
    /// Its path stands.
    #[default]
    Unhindered,
    /// Its path has been cut, and the rest of its moves waits.
    Held,
    /// It is waiting for another body to get out of its way.
    Resuming,
    Done,
}

/// Where a path was cut.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cut {
    pub time: f64,
    /// The body that was met, and the normal out of it.
    pub other: u32,
    pub normal: DVec,
    /// False if the path was taken back to its start, though the meeting came later.
    pub is_at_the_meeting: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Note {
    pub progress: Progress,
    pub cut: Option<Cut>,
    /// How often its path has been cut.
    pub cuts: u8,
    /// Where its path ended before that.
    pub goal: DVec,
    /// The body that it stood on when the step began, and how much of that one's displacement it has been given.
    pub carrier: Option<u32>,
    pub carried: DVec,
    /// Its hits since it was cut, among all such.
    pub hits: (u32, u32),
    is_listed: bool,
}

#[derive(Debug, Default)]
pub(super) struct Notes {
    by_slot: Vec<Note>,
    /// The slots whose notes say anything.
    pub listed: Vec<u32>,
}

impl Notes {
    pub fn restart(&mut self, bodies: &Bodies) {
        self.listed.drain(..).for_each(|slot| self.by_slot[slot as usize] = Note::default());
        self.by_slot.resize(bodies.marks.len(), Note::default());
    }

    #[inline]
    pub fn get(&self, slot: u32) -> &Note {
        &self.by_slot[slot as usize]
    }

    #[inline]
    pub fn edit(&mut self, slot: u32) -> &mut Note {
        let note = &mut self.by_slot[slot as usize];
        if !core::mem::replace(&mut note.is_listed, true) {
            self.listed.push(slot);
        }
        note
    }

    pub fn list_held_up(&self, slots: &mut Vec<u32>) {
        slots.extend_from_slice(&self.listed);
        slots.sort_unstable();
    }

    pub fn memory(&self) -> usize {
        bytes(&self.by_slot) + bytes(&self.listed)
    }
}
