//! Finds the pairs that are near each other among some of the bodies.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use crate::SimdLevel;
use crate::broad::{Rows, RowsScratch};
use crate::buffer::bytes;
use crate::math::Aabb;

/// The step's SIMD level, and its memory for building rows.
pub(in crate::step) type Tools<'a> = (SimdLevel, &'a mut RowsScratch);

/// Its bodies are known by their ranks.
#[derive(Debug, Default)]
pub(super) struct Neighbourhood {
    pub slots: Vec<u32>,
    bounds: Vec<Aabb>,
    rows: Rows,
}

impl Neighbourhood {
    /// Takes these bodies, each with how far it reaches.
    #[inline]
    pub fn fill(&mut self, members: impl Iterator<Item = (u32, Aabb)>, scratch: &mut RowsScratch) {
        self.slots.clear();
        self.bounds.clear();
        for (slot, bounds) in members {
            self.slots.push(slot);
            self.bounds.push(bounds);
        }
        self.rows.build(&self.bounds, 0..self.slots.len() as u32, scratch);
    }

    /// Visits the ranks of each two whose bounds meet, until `visit` breaks.
    #[inline]
    pub fn visit_pairs(&self, simd: SimdLevel, mut visit: impl FnMut([u32; 2]) -> ControlFlow<()>) {
        let _ = self
            .rows
            .pairs(simd, &mut |firsts, seconds| firsts.iter().zip(seconds).try_for_each(|(&a, &b)| visit([a, b])));
    }

    pub fn memory(&self) -> usize {
        bytes(&self.slots) + bytes(&self.bounds) + self.rows.memory()
    }
}
