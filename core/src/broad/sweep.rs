//! Finds the pairs within [`Rows`]: each entry is tested against those after it, eight at a time.

use core::ops::ControlFlow;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8, i32x8, u32x8};

use super::lanes::{LANES, load};
use super::row::{COPY, Row};
use super::{Rows, SimdLevel};

/// Pairs are handed over when about this many have gathered.
const BATCH: usize = 256;

/// From the right place on, this is negative in the lanes past a row's end, as the ids of two copies are together.
const IN_ROW: [i32; 2 * LANES] = [0, 0, 0, 0, 0, 0, 0, 0, -1, -1, -1, -1, -1, -1, -1, -1];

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
    let mut found = Found { firsts: [0; BATCH + LANES], seconds: [0; BATCH + LANES] };
    let mut count = 0;
    for row in rows {
        let [left, upper, right, lower, ids] = row.fields();
        // One flat loop, since an inner one would have to keep its vectors on the stack across the call of `take`.
        let (mut own, mut next) = (0, 1);
        while next < row.len {
            let others = next..next + LANES;
            let (own_id, other_ids) = (u32x8::splat(simd, ids[own]), u32x8::from_slice(simd, &ids[others.clone()]));
            let in_row = i32x8::from_slice(simd, &IN_ROW[LANES - (row.len - next).min(LANES)..][..LANES]);
            let meets = load(simd, &left[others.clone()]).simd_le(splat(simd, right[own]))
                & load(simd, &right[others.clone()]).simd_ge(splat(simd, left[own]))
                & load(simd, &upper[others.clone()]).simd_le(splat(simd, lower[own]))
                & load(simd, &lower[others]).simd_ge(splat(simd, upper[own]))
                & ((other_ids & own_id).bitcast::<i32x8<S>>() | in_row).simd_ge(0);
            (own_id & !COPY).store_slice(&mut found.firsts[count % BATCH..][..LANES]);
            (other_ids & !COPY).compress(meets).store_slice(&mut found.seconds[count % BATCH..][..LANES]);
            count += meets.to_bitmask().count_ones() as usize;
            if count >= BATCH {
                take(&found.firsts[..count], &found.seconds[..count])?;
                count = 0;
            }
            next += LANES;
            if next >= row.len || f32::from_bits(left[next - 1]) > f32::from_bits(right[own]) + row.disorder {
                (own, next) = (own + 1, own + 2);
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
