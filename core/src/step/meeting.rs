//! How two things met, and the exact test of two bodies.

use crate::body::{Bodies, Body, Marks, Response};
use crate::geometry::{Corners, Nearest, box_overlap, circle_overlap};
use crate::math::DVec;
use crate::motion::{Paths, first_overlap};
use crate::scene::Scene;
use crate::surface::Role;

/// How two things met in a step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Meeting {
    pub normal: DVec,
    /// None if they no longer overlap at the end of the step.
    pub depth: Option<f64>,
    pub time: f64,
}

/// How two bodies overlap now or, given their paths, did on the way.
#[inline]
pub(super) fn meet(scene: &Scene<'_>, paths: Option<&Paths>, a: u32, b: u32) -> Option<Meeting> {
    let bodies = scene.bodies;
    let touch = scene.tolerance(DVec::new(bodies.at(a).wide().longest(), bodies.at(b).wide().longest())).touch;
    let now = overlap(bodies, a, b, touch);
    let on_the_way = paths.and_then(|paths| overlap_on_the_way(bodies, paths, a, b, touch));
    let time = on_the_way.map_or(if paths.is_some() { 1.0 } else { 0.0 }, |(time, _)| time);
    match now {
        Some(now) => Some(Meeting { normal: now.normal, depth: Some(-now.gap), time }),
        None => on_the_way.map(|(_, normal)| Meeting { normal, depth: None, time }),
    }
}

#[inline]
fn overlap(bodies: &Bodies, a: u32, b: u32, touch: f64) -> Option<Nearest> {
    if bodies.has(a, Marks::BOX) && bodies.has(b, Marks::BOX) {
        let reach = bodies.extent(b).max.wide() + bodies.extent(a).max.wide();
        return box_overlap(bodies.at(a).wide() - bodies.at(b).wide(), reach, touch);
    }
    if let Some(reach) = bodies.get(a).shape.reach_of_circles(&bodies.get(b).shape) {
        return circle_overlap(bodies.at(a).wide() - bodies.at(b).wide(), reach, touch);
    }
    bodies.hull(b, &mut Corners::new()).overlap(&bodies.hull(a, &mut Corners::new()), touch)
}

fn overlap_on_the_way(bodies: &Bodies, paths: &Paths, a: u32, b: u32, touch: f64) -> Option<(f64, DVec)> {
    let (body_a, body_b) = (bodies.get(a), bodies.get(b));
    if kept_apart(bodies, paths, body_a, body_b) || kept_apart(bodies, paths, body_b, body_a) {
        return None;
    }
    let (mut still_a, mut still_b) = (None, None);
    let (path_a, path_b) = (paths.of_any(bodies, a, &mut still_a), paths.of_any(bodies, b, &mut still_b));
    first_overlap((&body_a.shape, path_a), (&body_b.shape, path_b), touch)
}

/// Whether one body blocks the other. They did not move at the same time, so their paths cannot be compared.
fn kept_apart(bodies: &Bodies, paths: &Paths, blocker: &Body, blocked: &Body) -> bool {
    let bounce = blocker.extra().ball.hits_balls && blocked.extra().ball.hits_balls;
    let blocks =
        blocker.role() == Role::Solid || (blocker.role() == Role::OneWay && bodies.has(blocker.slot, Marks::SWEPT));
    // A body that is not blocked itself can still pass through one that it blocks, unless it held that one up.
    let was_out_of_time = || {
        blocked.response == Response::Ball
            || bodies.is_blocked_by(blocker.slot, blocked.slot)
            || paths.held_up.binary_search(&blocked.slot).is_ok()
            || paths.held_up.binary_search(&blocker.slot).is_ok()
    };
    bounce
        || (blocks && blocked.is_blocked())
        || (bodies.is_blocked_by(blocked.slot, blocker.slot) && was_out_of_time())
}
