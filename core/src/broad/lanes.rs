//! Tests of single rectangles, with the SIMD instructions that every processor of the build's target has. They are too
//! short to repay choosing better ones at run time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4, f32x8, f64x2, u32x4, u32x8};

use crate::math::Aabb;

/// How many rectangles are tested at once.
pub(crate) const LANES: usize = 8;

/// The left, upper, right and lower edges.
#[inline(always)]
pub(super) fn edges<S: Simd>(simd: S, area: &Aabb) -> f32x4<S> {
    f32x4::from_slice(simd, &[area.min.x, area.min.y, area.max.x, area.max.y])
}

/// The nearest whole numbers, for values from 0 to 2²³. A cast would take several instructions more, to saturate.
#[inline(always)]
pub(super) fn whole<S: Simd>(values: f32x4<S>) -> u32x4<S> {
    const SHIFT: f32 = (1 << 23) as f32;
    (values + SHIFT).bitcast::<u32x4<S>>() - SHIFT.to_bits()
}

/// [`Aabb::holds`].
#[inline(always)]
pub(super) fn holds(outer: &Aabb, inner: &Aabb) -> bool {
    dispatch!(Level::baseline(), simd => {
        let (outer, inner): (f64x2<_>, f64x2<_>) = (edges(simd, outer).bitcast(), edges(simd, inner).bitcast());
        let (near, far): (f32x4<_>, f32x4<_>) = (outer.zip_low(inner.reverse()).bitcast(), inner.zip_low(outer.reverse()).bitcast());
        near.simd_le(far).all_true()
    })
}

/// The near and the far edges: two rectangles meet if no near edge is past its far one.
#[inline(always)]
fn facing<S: Simd>(simd: S, a: &Aabb, b: &Aabb) -> (f32x4<S>, f32x4<S>) {
    let (a, b): (f64x2<S>, f64x2<S>) = (edges(simd, a).bitcast(), edges(simd, b).bitcast());
    (a.zip_low(b).bitcast(), b.zip_high(a).bitcast())
}

/// [`Aabb::meets`].
#[inline(always)]
pub(crate) fn meet(a: &Aabb, b: &Aabb) -> bool {
    dispatch!(Level::baseline(), simd => {
        let (near, far) = facing(simd, a, b);
        near.simd_le(far).all_true()
    })
}

/// Whether two rectangles overlap by so much more than `least_depth` that no rounding or tolerance can matter.
#[inline(always)]
pub(crate) fn overlap_well(a: &Aabb, b: &Aabb, least_depth: f32) -> bool {
    dispatch!(Level::baseline(), simd => {
        let (near, far) = facing(simd, a, b);
        let sizes = near.abs() + far.abs();
        let sizes = sizes + sizes.rotate_elements_left::<2>();
        let margin = (sizes + sizes.rotate_elements_left::<1>()) * (2.0 * f32::EPSILON) + least_depth;
        (far - near).simd_gt(margin).all_true()
    })
}

/// The numbers whose bits these are.
#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, bits: &[u32]) -> f32x8<S> {
    u32x8::from_slice(simd, &bits[..LANES]).bitcast()
}

/// One bit for each of [`LANES`] rectangles that meets `area`, given the bits of their left, upper, right and lower edges.
#[inline(always)]
pub(crate) fn meeting([left, upper, right, lower]: [&[u32]; 4], area: &Aabb) -> u32 {
    dispatch!(Level::baseline(), simd => {
        let meets = load(simd, left).simd_le(area.max.x)
            & load(simd, upper).simd_le(area.max.y)
            & load(simd, right).simd_ge(area.min.x)
            & load(simd, lower).simd_ge(area.min.y);
        meets.to_bitmask() as u32
    })
}

/// One bit for each of up to 64 rectangles that meets `area`.
#[inline]
pub(crate) fn all_meeting(rectangles: &[Aabb], area: &Aabb) -> u64 {
    let (fours, rest) = rectangles.as_chunks::<4>();
    let last = rest.iter().rfold(0, |bits, rectangle| bits << 1 | u64::from(meet(rectangle, area)));
    dispatch!(Level::baseline(), simd => fours.iter().rfold(last, |bits, four| {
        let edges = four.map(|Aabb { min, max }| [min.x, min.y, max.x, max.y]);
        let [left, upper, right, lower] = f32x4::load_four_interleaved(simd, edges.as_flattened());
        let across = left.simd_le(area.max.x) & right.simd_ge(area.min.x);
        let down = upper.simd_le(area.max.y) & lower.simd_ge(area.min.y);
        bits << 4 | (across & down).to_bitmask()
    }))
}

/// The highest bit of each of [`LANES`] words.
#[inline(always)]
pub(super) fn top_bits(words: &[u32]) -> u32 {
    dispatch!(Level::baseline(), simd => u32x8::from_slice(simd, &words[..LANES]).cast_signed().simd_lt(0).to_bitmask() as u32)
}

/// The places of the bits that are set, lowest first.
#[inline(always)]
pub fn ones(bits: impl Into<u64>) -> impl Iterator<Item = usize> + Clone {
    let mut bits = bits.into();
    core::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(place)
    })
}
