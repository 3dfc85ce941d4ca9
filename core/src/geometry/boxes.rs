//! Two upright boxes, which need no hulls.

use core::hint::select_unpredictable;

use super::{Feature, Nearest};
use crate::math::DVec;

/// What [`Hull::overlap`](super::Hull::overlap) gives for a box and another that is `offset` from it, where `reach` is
/// the sum of their half sizes.
#[inline]
pub(crate) fn box_overlap(offset: DVec, reach: DVec, touch: f64) -> Option<Nearest> {
    const NORMALS: [DVec; 4] = [DVec::new(1.0, 0.0), DVec::new(0.0, 1.0), DVec::new(-1.0, 0.0), DVec::new(0.0, -1.0)];
    let mut best = (0, offset.x - reach.x);
    for (face, gap) in [(1, offset.y - reach.y), (2, -offset.x - reach.x), (3, -offset.y - reach.y)] {
        best = select_unpredictable(gap > best.1, (face, gap), best);
    }
    let (face, gap) = best;
    (gap < -touch).then_some(Nearest { gap, normal: NORMALS[face], feature: Feature::Face(face) })
}
