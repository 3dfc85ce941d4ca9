//! Push-out: moving a body out of what it is inside.

use super::penetration::Penetration;
use super::travel::Schedule;
use super::{Known, Mover, Sweeper};
use crate::geometry::{Corners, Escape, Hull, Sweep, Union};
use crate::math::{DVec, Frame, Rect};
use crate::motion::region::Region;
use crate::surface::Role;

/// How far a way out is looked for, in pixels.
const REACH: f64 = 512.0;

impl Sweeper<'_> {
    fn visit_solid_regions(&self, places: Rect, mut visit: impl FnMut(&Region<'_>)) {
        self.visit((places.min + places.max) * 0.5, 0.5 * places.size().longest(), |region| {
            if region.obstacle.role == Role::Solid {
                visit(region);
            }
        });
    }
}

impl Union for Sweeper<'_> {
    fn visit(&self, places: Rect, visit: &mut dyn FnMut(&Hull<'_>)) {
        self.visit_solid_regions(places, |region| visit(&region.hull));
    }

    /// The way out may lead on through a thing that the shape is in, and through no other.
    fn allows(&self, from: DVec, by: DVec) -> bool {
        let (touch, mut is_barred) = (self.tolerance.touch, false);
        self.visit_solid_regions(Rect::between(from, from + by), |crossed| {
            if !is_barred && matches!(crossed.hull.sweep(from, by, touch), Sweep::Enters(_)) {
                is_barred = true;
                self.visit_solid_regions(Rect::point(from), |holder| {
                    let is_same_thing = holder.obstacle.part.is_same_thing(crossed.obstacle.part);
                    is_barred &= !(is_same_thing && holder.overlap(from, touch).is_some());
                });
            }
        });
        !is_barred
    }
}

impl Mover<'_, '_> {
    /// Moves the body by at most `most` along the shortest way out that has room. Says whether that has freed it.
    pub fn push_out(&mut self, most: f64, schedule: Schedule) -> bool {
        let (start, mut room) = (self.pose.at.wide(), Corners::new());
        let sweeper = self.sweeper(Frame::new(start, self.angle), &mut room);
        let mut deepest = None;
        sweeper.visit_solid_regions(Rect::point(start), |region| {
            let own = region
                .overlap(start, sweeper.tolerance.touch)
                .map(|near| (near.gap, region.obstacle.part, near.normal));
            deepest = own.into_iter().chain(deepest).min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        });
        let escape = Escape { union: &sweeper, from: start, tolerance: sweeper.tolerance };
        let Some(by) = deepest.and_then(|(_, _, normal)| escape.shortest(normal, self.up, REACH * self.scene.unit))
        else {
            return false;
        };
        let is_freed = by.length() <= most;
        let end = start + if is_freed { by } else { by * (most / by.length()) };
        let penetration = if is_freed { Penetration::NONE } else { sweeper.penetration_at(end) };
        let Some(rounded) = Sweeper { penetration, ..sweeper }.round(end) else { return false };
        self.keyframe(schedule.time(0.0), start);
        self.keyframe(schedule.time(1.0), end);
        (self.pose.at, self.known) = (rounded, Known::default());
        is_freed
    }
}
