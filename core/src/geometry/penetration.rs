//! How deep two hulls overlap, and where.

use super::Hull;
use super::clip::{Points, contact_points};
use crate::math::DVec;

/// The normal out of `b`, the gap along it and the contact points, if the two overlap by more than `touch`.
#[inline]
pub(crate) fn penetration(a: &Hull<'_>, b: &Hull<'_>, touch: f64) -> Option<(DVec, f64, Points)> {
    let near = b.overlap(a, touch)?;
    Some((near.normal, near.gap, contact_points(a, b, near.normal)))
}
