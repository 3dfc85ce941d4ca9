//! Where the results of moves go.

use alloc::vec::Vec;

use super::Keyframe;
use crate::buffer::{bytes, push};
use crate::events::{Flags, Hit};
use crate::math::{DVec, Vec2};

pub(crate) struct Log<'a> {
    pub keyframes: &'a mut Vec<Keyframe>,
    pub hits: Option<&'a mut Hits>,
    pub flags: Flags,
    /// The normal of the last wall.
    pub wall: Vec2,
}

impl<'a> Log<'a> {
    #[inline(always)]
    pub fn new(keyframes: &'a mut Vec<Keyframe>, hits: Option<&'a mut Hits>) -> Self {
        Self { keyframes, hits, flags: Flags::default(), wall: Vec2::ZERO }
    }

    /// Notes a surface that has blocked a move, with its [flags](super::surface_flags).
    #[inline(always)]
    pub(super) fn flag(&mut self, flags: Flags, normal: DVec) {
        self.flags.0 |= flags.0;
        if flags == Flags::WALL {
            self.wall = normal.narrow();
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Hits {
    pub list: Vec<Hit>,
    /// When in the step the last few of them happened: at least those of the body that is moving.
    pub times: Vec<f64>,
}

impl Hits {
    #[inline(always)]
    pub fn push(&mut self, time: f64, hit: Hit) {
        self.times.push(time);
        push(&mut self.list, hit);
    }

    pub fn clear(&mut self) {
        self.list.clear();
        self.times.clear();
    }

    /// Those whose times are known, the last first.
    pub fn latest(&self) -> impl Iterator<Item = (f64, &Hit)> {
        self.times.iter().copied().rev().zip(self.list.iter().rev())
    }

    pub fn memory(&self) -> usize {
        bytes(&self.list) + bytes(&self.times)
    }
}
