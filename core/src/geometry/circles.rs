//! Two circles, which need no hulls. `offset` leads from one centre to the other, and `reach` is the sum of the radii.

use super::{Feature, Nearest};
use crate::math::{DVec, sqrt};

/// What [`Hull::overlap`](super::Hull::overlap) gives.
#[inline(always)]
pub(crate) fn circle_overlap(offset: DVec, reach: f64, touch: f64) -> Option<Nearest> {
    let distance = offset.length();
    let gap = distance - reach;
    (gap < -touch).then(|| Nearest { gap, normal: direction(offset, distance), feature: Feature::Corner(0) })
}

/// The fraction of a change in the offset at which the two touch, and the normal then, if they go on to overlap.
#[inline(always)]
pub(crate) fn circle_entry(offset: DVec, by: DVec, reach: f64, touch: f64) -> Option<(f64, DVec)> {
    let (speed_squared, deep) = (by.dot(by), reach - touch.min(0.5 * reach));
    let closest = if speed_squared > 0.0 { -offset.dot(by) / speed_squared } else { 0.0 };
    let (nearest, miss) = (offset + by * closest.clamp(0.0, 1.0), offset + by * closest);
    if nearest.dot(nearest) >= deep * deep {
        return None;
    }
    // Working from the closest approach avoids the cancellation in the quadratic formula.
    let entry = || closest - sqrt((reach * reach - miss.dot(miss)) / speed_squared);
    let t = if offset.dot(offset) > reach * reach { entry().max(0.0) } else { 0.0 };
    Some((t, direction(offset + by * t, (offset + by * t).length())))
}

#[inline(always)]
fn direction(offset: DVec, distance: f64) -> DVec {
    if distance > 0.0 { offset * (1.0 / distance) } else { DVec::new(0.0, -1.0) }
}
