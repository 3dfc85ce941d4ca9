//! An obstacle as the origin of one moving shape meets it.

use crate::geometry::{Corner, Entry, Feature, Hull, Nearest, Tolerance};
use crate::math::DVec;
use crate::scene::Obstacle;

/// The places at which a shape would overlap an obstacle: their Minkowski difference.
#[derive(Clone, Copy)]
pub(super) struct Region<'a> {
    pub obstacle: Obstacle<'a>,
    pub hull: Hull<'a>,
    /// How the place where the move began lies to it. The whole region is behind the line that this gives, and most
    /// sweeps of one move are settled by that line alone.
    pub front: Nearest,
    /// Where that line is along its normal.
    offset: f64,
    /// Whether it is a solid body that moves in this step.
    pub moves: bool,
}

impl<'a> Region<'a> {
    #[inline(always)]
    pub fn new(obstacle: Obstacle<'a>, hull: Hull<'a>, seen_from: DVec, moves: bool) -> Self {
        let front = hull.nearest(seen_from);
        Self { obstacle, hull, front, offset: seen_from.dot(front.normal) - front.gap, moves }
    }

    #[inline]
    pub fn shifted(&self, by: DVec) -> Self {
        let obstacle = Obstacle { hull: self.obstacle.hull.placed(self.obstacle.hull.at + by), ..self.obstacle };
        let offset = self.offset + by.dot(self.front.normal);
        Self { obstacle, hull: self.hull.placed(self.hull.at + by), offset, ..*self }
    }

    /// A distance that a point is at least as far outside as.
    #[inline(always)]
    pub fn least_gap(&self, point: DVec) -> f64 {
        point.dot(self.front.normal) - self.offset
    }

    /// How a point lies to it, if it is in by more than `depth`.
    #[inline(always)]
    pub fn overlap(&self, point: DVec, depth: f64) -> Option<Nearest> {
        // Allowing for half the depth covers the rounding of the line's offset.
        if self.least_gap(point) >= -0.5 * depth {
            return None;
        }
        Some(self.hull.nearest(point)).filter(|near| near.gap < -depth)
    }

    /// False if a path surely gets no deeper than a touch by the fraction `wanted`.
    #[inline(always)]
    pub fn may_meet(&self, from: DVec, by: DVec, wanted: f64, touch: f64) -> bool {
        let (start, change) = (self.least_gap(from), by.dot(self.front.normal));
        let gets_in = (start < -0.5 * touch) | (start + change < -0.5 * touch);
        gets_in & ((start < touch) | (start + change * wanted < touch))
    }

    /// Where a path enters the front face, if it is beyond doubt that it does so well away from both its ends.
    #[inline(always)]
    pub fn enter_front(&self, from: DVec, by: DVec, Tolerance { touch, seam, .. }: Tolerance) -> Option<Entry> {
        let Feature::Face(face) = self.front.feature else { return None };
        let (hull, Corner { at, normal }) = (&self.hull, self.hull.corners[face]);
        let (start, change) = ((from - hull.at - at).dot(normal) - hull.radius, by.dot(normal));
        if (start < -0.5 * touch) | (start + change >= -touch) {
            return None;
        }
        let t = if start > 0.0 { start / -change } else { 0.0 };
        let (previous, next) = (hull.previous(face), hull.next(face));
        let is_well_within = |point: DVec| {
            let (from_start, from_end) = hull.margins(face, point);
            (from_start > 0.0)
                & (from_end > 0.0)
                & (hull.height(previous, point) < -seam)
                & (hull.height(next, point) < -seam)
        };
        let (on_outline, below_it) = (from + by * t, from + by * ((start + touch) / -change));
        (is_well_within(on_outline) & is_well_within(below_it)).then_some(Entry {
            t,
            normal,
            feature: Feature::Face(face),
        })
    }
}
