//! Triggers that change a ball's layers as it enters them, as at the foot of a pinball ramp.

use super::flying::Flying;
use crate::body::Filter;
use crate::geometry::Sweep;
use crate::math::{DVec, Rect};
use crate::motion::Sweeper;
use crate::motion::neighbours::Neighbours;
use crate::scene::{Part, Scene};
use crate::surface::Role;

impl Flying {
    /// The fraction of a move at which the ball first enters a trigger that changes its filter, and the new filter.
    #[inline(never)]
    pub fn next_filter(&self, scene: &Scene<'_>, by: DVec) -> Option<(f64, Filter)> {
        let (touch, mut first) = (scene.tolerance(self.at).touch, None::<(f64, Part, Filter)>);
        let Rect { min, max } = Rect::point(self.at).grown(self.radius);
        scene.visit_level_along((min, max), by, self.filter.level_mask(), |obstacle| {
            if obstacle.role == Role::Trigger {
                let (surface, old) = (scene.surface(obstacle.part), self.filter);
                let layer = surface.ball_layer.unwrap_or(old.layer);
                let filter = Filter { layer, mask: surface.ball_mask.unwrap_or(old.mask), ..old };
                if filter != old
                    && let Sweep::Enters(entry) =
                        obstacle.hull.grown_by_round(DVec::ZERO, self.radius).sweep(self.at, by, touch)
                    && first.is_none_or(|(t, part, _)| (entry.t, obstacle.part) < (t, part))
                {
                    first = Some((entry.t, obstacle.part, filter));
                }
            }
            1.0
        });
        first.map(|(t, _, filter)| (t, filter))
    }

    /// A sweeper that was made for this ball, or one in `room` if the ball's filter has changed since.
    #[inline(always)]
    pub fn current<'s, 'a>(&self, sweeper: &'s Sweeper<'a>, room: &'s mut Option<Sweeper<'a>>) -> &'s Sweeper<'a> {
        if sweeper.filter == self.filter {
            return sweeper;
        }
        room.insert(Sweeper { filter: self.filter, neighbours: Neighbours::UNKNOWN, ..*sweeper })
    }
}
