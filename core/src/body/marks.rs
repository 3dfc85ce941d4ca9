//! Sixteen bits for each slot. Scanning them finds the few bodies that need work without touching the many.

use core::ops::{BitOr, Range};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x32};

use crate::events::Flags;

/// How many slots are scanned at once.
const RUN: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks(pub u16);

impl Marks {
    pub const NONE: Self = Self(0);

    // What the body is.
    /// An upright box, whose bounds are its shape.
    pub const BOX: Self = Self(1 << 0);
    pub const BALL: Self = Self(1 << 4);
    pub const SOLID: Self = Self(1 << 5);
    /// Other bodies are attached to it.
    pub const PARENT: Self = Self(1 << 6);
    /// It is blocked by other bodies, pushes them or separates from them, or is pushed out of things.
    pub const CROWDS: Self = Self(1 << 15);

    // What became of it in the last step. These have the bits of the public flags.
    pub const WALL: Self = Self(Flags::WALL.0 as u16);
    pub const CEILING: Self = Self(Flags::CEILING.0 as u16);
    pub const CRUSHED: Self = Self(Flags::CRUSHED.0 as u16);
    pub const FLAGS: Self = Self(Self::WALL.0 | Self::CEILING.0 | Self::CRUSHED.0);

    // What has happened since.
    /// Its contacts may be different.
    pub const CHANGED: Self = Self(1 << 7);
    /// So may the set of bodies that it interacts with.
    pub const REFILTERED: Self = Self(1 << 8);
    pub const NEW: Self = Self(1 << 9);
    /// Removed, but its slot is held until the step has reported its exits.
    pub const GONE: Self = Self(1 << 10);
    pub const PLACED: Self = Self(1 << 11);
    /// It has moves waiting.
    pub const ASKED: Self = Self(1 << 12);
    /// It has a path in this step.
    pub const SWEPT: Self = Self(1 << 13);
    /// The step must write its `moved` record.
    pub const MOVED: Self = Self(1 << 14);
    pub const OF_ONE_STEP: Self = Self(0xff << 7);

    #[inline]
    pub fn any(self, marks: Self) -> bool {
        self.0 & marks.0 != 0
    }

    #[inline]
    pub fn only(self, marks: Self) -> Self {
        Self(self.0 & marks.0)
    }

    #[inline]
    pub fn set(&mut self, marks: Self, on: bool) {
        self.0 = if on { self.0 | marks.0 } else { self.0 & !marks.0 };
    }

    /// Every slot that has any of these marks, in order.
    #[inline]
    pub fn slots(self, all: &[Self]) -> impl Iterator<Item = u32> + Clone {
        self.slots_within(all, 0..all.len())
    }

    /// Those of the [`slots`](Self::slots) that are in a range.
    #[inline]
    pub fn slots_within(self, all: &[Self], range: Range<usize>) -> impl Iterator<Item = u32> + Clone {
        let (mut runs, mut next, mut found) = (all[range.clone()].chunks(RUN), range.start as u32, 0u32);
        core::iter::from_fn(
            #[inline(always)]
            move || {
                while found == 0 {
                    (found, next) = (self.among(runs.next()?), next + RUN as u32);
                }
                let place = found.trailing_zeros();
                found &= found - 1;
                Some(next - RUN as u32 + place)
            },
        )
    }

    /// How many of these slots have any of these marks.
    #[inline]
    pub fn count(self, slots: &[Self]) -> usize {
        slots.chunks(RUN).map(|run| self.among(run).count_ones() as usize).sum()
    }

    /// One bit for each of a run of slots that has any of these marks.
    #[inline]
    fn among(self, run: &[Self]) -> u32 {
        let Ok(run) = <&[Self; RUN]>::try_from(run) else {
            return run.iter().rfold(0, |bits, marks| bits << 1 | u32::from(marks.any(self)));
        };
        dispatch!(Level::baseline(), simd => {
            !(u16x32::from_fn(simd, |place| run[place].0) & self.0).simd_eq(0).to_bitmask() as u32
        })
    }
}

impl BitOr for Marks {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
