//! The statics of a world's chunks: their ids, their switches, and searches among them.

use core::ops::Range;

use super::Chunks;
use crate::error::{Error, Result};
use crate::level::{Beam, Chunk, Piece};
use crate::limits::ADDED_STATIC_IDS;
use crate::math::{Aabb, DVec};

impl Chunks {
    #[inline]
    pub fn has_statics(&self) -> bool {
        !self.with_statics.is_empty()
    }

    /// The chunk that has a static.
    pub fn of_static(&self, id: u32) -> Option<&Chunk> {
        self.last_with_statics_among(id..id.saturating_add(1))
    }

    pub(super) fn last_with_statics_among(&self, ids: Range<u32>) -> Option<&Chunk> {
        let (_, chunk) = self.by_static.range(..ids.end).next_back()?;
        (!ids.is_empty() && chunk.static_ids().end > ids.start).then_some(chunk)
    }

    /// The first of so many ids in a row that are not in use. They count up, and start over once they have run out.
    pub(super) fn free_static_ids(&self, count: u32) -> Result<u32> {
        let Range { start, end } = ADDED_STATIC_IDS;
        for mut first in [start + self.list.statics_issued, start] {
            while count < end - first {
                match self.last_with_statics_among(first..first + count) {
                    Some(chunk) => first = chunk.static_ids().end,
                    None => return Ok(first),
                }
            }
        }
        Err(Error::TooMany { what: "statics in chunks", limit: (end - start).into() })
    }

    pub fn switch(&mut self, id: u32, on: bool) {
        self.joined_statics = Default::default();
        if on {
            self.list.off.remove(&id);
        } else {
            self.list.off.insert(id);
        }
    }

    /// Notes that a static which is off, of a chunk or of the level, can never be on again.
    pub fn retire(&mut self, id: u32) {
        self.list.removed.insert(id);
    }

    #[inline]
    fn sees(&self, chunk: &Chunk, piece: &Piece, mask: u32) -> bool {
        piece.layer & mask != 0 && !self.list.off.contains(&(chunk.static_ids().start + piece.owner))
    }

    /// Visits each piece on these layers that is on, and whose bounds may meet `area`, with its index in its chunk.
    #[inline]
    pub fn visit_pieces<'a>(&'a self, area: &Aabb, mask: u32, mut visit: impl FnMut(&'a Chunk, u32, &Piece)) {
        self.with_statics.visit(area, |chunk| {
            chunk.level().static_grid().visit(&chunk.localize(area), |index, piece| {
                if self.sees(chunk, piece, mask) {
                    visit(chunk, index, piece);
                }
            });
        });
    }

    /// Visits such pieces near a ray, some more than once. `visit` answers with the fraction of the ray that is still of
    /// interest, which starts as `wanted`.
    #[inline]
    pub fn visit_pieces_along<'a>(
        &'a self,
        (from, by, touch): (DVec, DVec, f64),
        mask: u32,
        mut wanted: f64,
        mut visit: impl FnMut(&'a Chunk, u32, &Piece) -> f64,
    ) {
        self.with_statics.visit_along((from, by, touch), wanted, |chunk, enters| {
            // The pieces' bounds were rounded in the chunk's coordinates, which may be the coarser.
            let from = from - chunk.at().wide();
            let touch = touch + from.longest() * f64::from(f32::EPSILON);
            let (beam, share) = (Beam::new(from, by, touch), (wanted - enters).max(f64::MIN_POSITIVE));
            let (start, margin, mut last_tested) = (from + by * enters, Beam::margin(by, touch), None);
            chunk.level().static_grid().visit_ray(start, by * share, margin, |index, piece| {
                if beam.reaches(&piece.bounds, wanted).is_some()
                    && last_tested.replace(index) != Some(index)
                    && self.sees(chunk, piece, mask)
                {
                    wanted = visit(chunk, index, piece);
                }
                (wanted - enters) / share
            });
            wanted
        });
    }
}
