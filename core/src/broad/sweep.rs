//! Finds the pairs within [`Rows`]: each entry is tested against those after it, eight at a time.

use core::ops::ControlFlow;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8, i32x8, u32x8};

use super::lanes::{LANES, load};
use super::row::{COPY, Row};
use super::{Rows, SimdLevel};

/// Pairs are handed over when about this many have gathered.
const BATCH: usize = 256;

/// The ids of pairs, each in either order.
struct Found {
    firsts: [u32; BATCH + LANES],
    seconds: [u32; BATCH + LANES],
}

/// Takes a batch of pairs, and may end the sweep.
pub(crate) type Take<'a> = &'a mut dyn FnMut(&[u32], &[u32]) -> ControlFlow<()>;

impl Rows {
    /// See [`sweep`].
    pub(crate) fn pairs(&self, simd: SimdLevel, take: Take<'_>) -> ControlFlow<()> {
        sweep(&mut self.rows(), simd, take)
    }
}

/// Hands over each pair of rectangles that meet, once. Their order is the same at every level; the batches are not.
pub(super) fn sweep(mut rows: &mut dyn Iterator<Item = Row<'_>>, simd: SimdLevel, take: Take<'_>) -> ControlFlow<()> {
    match simd.level {
        Some(level) => dispatch!(level, simd => sweep_wide(rows, simd, take)),
        None => (&mut rows).try_for_each(|row| sweep_scalar(row, take)),
    }
}

/// [`sweep_scalar`], with no branch that depends on whether a pair meets.
#[inline(always)]
fn sweep_wide<S: Simd>(rows: &mut dyn Iterator<Item = Row<'_>>, simd: S, take: Take<'_>) -> ControlFlow<()> {
    let lane = i32x8::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7]);
    let mut found = Found { firsts: [0; BATCH + LANES], seconds: [0; BATCH + LANES] };
    let mut count = 0;
    for row in rows {
        let [left, upper, right, lower, ids] = row.fields();
        for own in 0..row.len.saturating_sub(1) {
            let (own_id, own_copy) = (u32x8::splat(simd, ids[own] & !COPY), u32x8::splat(simd, ids[own] & COPY));
            let (own_left, own_right) = (splat(simd, left[own]), splat(simd, right[own]));
            let (own_upper, own_lower) = (splat(simd, upper[own]), splat(simd, lower[own]));
            let stop = f32::from_bits(right[own]) + row.disorder;
            let mut next = own + 1;
            loop {
                if count > BATCH {
                    take(&found.firsts[..count], &found.seconds[..count])?;
                    count = 0;
                }
                let others = next..next + LANES;
                let other_ids = u32x8::from_slice(simd, &ids[others.clone()]);
                let meets = load(simd, &left[others.clone()]).simd_le(own_right)
                    & load(simd, &right[others.clone()]).simd_ge(own_left)
                    & load(simd, &upper[others.clone()]).simd_le(own_lower)
                    & load(simd, &lower[others]).simd_ge(own_upper)
                    & (other_ids & own_copy).simd_eq(0)
                    & lane.simd_lt((row.len - next) as i32);
                own_id.store_slice(&mut found.firsts[count..count + LANES]);
                (other_ids & !COPY).compress(meets).store_slice(&mut found.seconds[count..count + LANES]);
                count += meets.to_bitmask().count_ones() as usize;
                next += LANES;
                if (next >= row.len) | (f32::from_bits(left[next - 1]) > stop) {
                    break;
                }
            }
        }
    }
    take(&found.firsts[..count], &found.seconds[..count])
}

#[inline(always)]
fn splat<S: Simd>(simd: S, bits: u32) -> f32x8<S> {
    f32x8::splat(simd, f32::from_bits(bits))
}

fn sweep_scalar(row: Row<'_>, take: Take<'_>) -> ControlFlow<()> {
    for index in 0..row.len {
        let (own, own_id) = row.get(index);
        let after = (index + 1..row.len).map(|index| row.get(index));
        for (other, id) in after.take_while(|(other, _)| other.min.x <= own.max.x + row.disorder) {
            // Two copies have both been in the row above, and were reported there.
            if own.meets(&other) && own_id & id & COPY == 0 {
                take(&[own_id & !COPY], &[id & !COPY])?;
            }
        }
    }
    ControlFlow::Continue(())
}
