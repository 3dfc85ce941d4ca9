//! Tests between convex shapes.
//!
//! Every shape is a [`Hull`]: a convex ring of corners, grown by a radius. A test between two hulls becomes a test of
//! one point against [`Hull::grown_by`], their Minkowski difference. Its faces are exactly the axes that the
//! separating axis test tries, so overlap and time of impact have closed forms, and agree with each other.
//!
//! Polygons of up to eight corners have short cuts in SIMD lanes, which tests hold to those answers.

mod axes;
mod boxes;
mod circles;
mod clip;
mod eight;
mod escape;
mod gap;
mod gjk;
mod hull;
mod octagon;
mod penetration;
mod sum;
mod sweep;
#[cfg(test)]
mod tests;
mod tolerance;
mod turning;

pub(crate) use axes::{Approach, Axes, Placed};
pub(crate) use boxes::box_overlap;
pub(crate) use circles::{circle_entry, circle_overlap};
pub(crate) use clip::{contact_point, contact_points};
pub(crate) use escape::{Escape, Union, compass};
pub(crate) use gap::Gap;
pub(crate) use gjk::closest_points;
pub(crate) use hull::{Corner, Corners, Feature, Hull, Nearest};
pub(crate) use octagon::Octagon;
pub(crate) use penetration::penetration;
pub(crate) use sum::SumCorners;
pub(crate) use sweep::{Entry, Sweep};
pub(crate) use tolerance::Tolerance;
pub(crate) use turning::{Placement, Separator, first_impact};
