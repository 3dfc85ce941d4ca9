//! Finds the pairs within [`Rows`]: each entry is tested against those after it, eight at a time.

use core::ops::{ControlFlow, Range};

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8, i32x8, u32x8};

use super::SimdLevel;
use super::rows::{COPY, LANES, Rows};
use crate::math::Aabb;

/// Pairs are handed over when about this many have gathered.
const BATCH: usize = 512;

/// The ids of pairs, each in either order.
struct Found {
    firsts: [u32; BATCH + LANES],
    seconds: [u32; BATCH + LANES],
}

/// Takes a batch of pairs, and may end the sweep.
pub(crate) type Take<'a> = &'a mut dyn FnMut(&[u32], &[u32]) -> ControlFlow<()>;

impl Rows {
    /// Hands over each pair of rectangles that meet, once. Their order is the same at every level; the batches are not.
    pub(crate) fn pairs(&self, simd: SimdLevel, take: Take<'_>) -> ControlFlow<()> {
        match simd.level {
            Some(level) => dispatch!(level, simd => self.sweep_wide(simd, take)),
            None => self.rows().try_for_each(|row| self.sweep_scalar(row, take)),
        }
    }

    fn sweep_scalar(&self, row: Range<usize>, take: Take<'_>) -> ControlFlow<()> {
        let bounds = |at: usize| Aabb::new([self.left[at], self.upper[at]], [self.right[at], self.lower[at]]);
        for own in row.clone() {
            for other in (own + 1..row.end).take_while(|&other| self.left[other] <= self.right[own] + self.disorder) {
                // Two copies have both been in the row above, and were reported there.
                if bounds(own).meets(&bounds(other)) && self.ids[own] & self.ids[other] & COPY == 0 {
                    take(&[self.ids[own] & !COPY], &[self.ids[other] & !COPY])?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// [`sweep_scalar`](Self::sweep_scalar), with no branch that depends on whether a pair meets.
    #[inline(always)]
    fn sweep_wide<S: Simd>(&self, simd: S, take: Take<'_>) -> ControlFlow<()> {
        // Slices of one length share one bounds check.
        let len = self.ids.len();
        let (ids, left, right) = (&self.ids[..len], &self.left[..len], &self.right[..len]);
        let (upper, lower) = (&self.upper[..len], &self.lower[..len]);
        let lane = i32x8::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7]);
        let mut found = Found { firsts: [0; BATCH + LANES], seconds: [0; BATCH + LANES] };
        let mut count = 0;
        for row in self.rows() {
            for own in row.start..row.end.saturating_sub(1) {
                let (own_id, own_copy) = (u32x8::splat(simd, ids[own] & !COPY), u32x8::splat(simd, ids[own] & COPY));
                let (own_left, own_right) = (f32x8::splat(simd, left[own]), f32x8::splat(simd, right[own]));
                let (own_upper, own_lower) = (f32x8::splat(simd, upper[own]), f32x8::splat(simd, lower[own]));
                let stop = right[own] + self.disorder;
                let mut next = own + 1;
                loop {
                    if count > BATCH {
                        take(&found.firsts[..count], &found.seconds[..count])?;
                        count = 0;
                    }
                    let others = next..next + LANES;
                    let other_ids = u32x8::from_slice(simd, &ids[others.clone()]);
                    let meets = f32x8::from_slice(simd, &left[others.clone()]).simd_le(own_right)
                        & f32x8::from_slice(simd, &right[others.clone()]).simd_ge(own_left)
                        & f32x8::from_slice(simd, &upper[others.clone()]).simd_le(own_lower)
                        & f32x8::from_slice(simd, &lower[others]).simd_ge(own_upper)
                        & (other_ids & own_copy).simd_eq(0)
                        & lane.simd_lt((row.end - next) as i32);
                    own_id.store_slice(&mut found.firsts[count..count + LANES]);
                    (other_ids & !COPY).compress(meets).store_slice(&mut found.seconds[count..count + LANES]);
                    count += meets.to_bitmask().count_ones() as usize;
                    next += LANES;
                    if (next >= row.end) | (left[next - 1] > stop) {
                        break;
                    }
                }
            }
        }
        take(&found.firsts[..count], &found.seconds[..count])
    }
}
