//! What a body stands on.

use super::block::Profile;
use super::{Block, Grade, Sweeper};
use crate::body::{Body, Response};
use crate::geometry::{Corners, Hull, contact_point};
use crate::math::{DVec, Frame, Vec2};
use crate::scene::{Part, Scene};
use crate::shape::Shape;
use crate::surface::Role;

/// A normal with less of `up` in it than this, either way, belongs to an upright wall.
pub(super) const UPRIGHT: f64 = 0.02;
/// Ground that is steeper than this cosine is looked for no further down than if it were this steep.
pub(super) const LEAST_FLATNESS: f64 = 0.25;
/// Rounding leaves a wedged body a touch or two from a steep face, which is this many touches straight down.
const WEDGE_TOUCHES: f64 = 16.0;

impl Sweeper<'_> {
    /// Whether a body can stand on a surface.
    #[inline]
    pub(super) fn is_ground(&self, body: &Body, block: &Block) -> bool {
        self.is_ground_within(body, block, body.extra().step_up.max(body.extra().snap))
    }

    /// Like [`is_ground`](Self::is_ground), where a step's edge counts if it is at most `step` above a round walker's feet.
    #[inline]
    pub(super) fn is_ground_within(&self, body: &Body, block: &Block, step: f32) -> bool {
        let upness = block.normal.dot(self.up);
        // A round walker on the edge of a low step leans on it steeply, but it is the step's top that it stands on.
        let is_on_a_step = || match block.profile {
            Profile::Rim { at, top } if body.response == Response::Walk && upness > UPRIGHT => {
                let is_low = self.hull.radius * (1.0 - upness) <= f64::from(step) + self.tolerance.touch;
                top >= body.flatness() && (is_low || self.is_a_stair(body, at, block.normal))
            }
            _ => false,
        };
        block.grade != Grade::Graze && (upness >= body.flatness() || is_on_a_step())
    }

    /// Whether there is a tread within `step_up` below an edge. On stairs a round walker's feet hang below the tread that
    /// it stands on, so the next edge is higher above them than it is above that tread.
    #[cold]
    fn is_a_stair(&self, body: &Body, edge: DVec, normal: DVec) -> bool {
        let (up, seam, mut room) = (self.up, self.tolerance.seam, Corners::new());
        let Some(outward) = normal.along(up).unit().filter(|_| body.extra().step_up > 0.0) else { return false };
        let from = edge + outward * (2.0 * seam);
        let probe = Sweeper::new(self.scene, &Shape::Point, Frame::new(from, 0.0), self.filter, &mut room);
        let tread = probe.cast(from, up * -(f64::from(body.extra().step_up) + seam));
        tread.is_some_and(|tread| tread.normal.dot(up) >= body.flatness())
    }

    /// How far straight down a body looks for the ground that it stands on: further than the tolerance, for a slope.
    #[inline]
    pub(super) fn ground_reach(&self, body: &Body) -> f64 {
        self.tolerance.ground / body.flatness().max(LEAST_FLATNESS) + WEDGE_TOUCHES * self.tolerance.touch
    }

    /// What a body stands on at `at`: ground, or the second of two steep surfaces between which it cannot fall.
    #[inline(always)]
    pub(super) fn ground(&self, body: &Body, at: DVec) -> Option<Block> {
        let down = self.up * -self.ground_reach(body);
        let first = self.cast(at, down)?;
        if self.is_ground(body, &first) {
            return (-(down * first.t).dot(first.normal) <= self.tolerance.ground).then_some(first);
        }
        self.ground_beside(body, at, down, &first)
    }

    /// Something steep may hold a body a hair above the ground, or wedge it.
    fn ground_beside(&self, body: &Body, at: DVec, down: DVec, steep: &Block) -> Option<Block> {
        let (from, by) = (at + down * steep.t + steep.normal * steep.lift, down.along(steep.normal));
        let next = self.cast(from, by)?;
        let is_near = (at - (from + by * next.t)).dot(next.normal) <= self.tolerance.ground;
        let opening = steep.normal.cross(next.normal);
        let is_wedged = ![steep.grade, next.grade].contains(&Grade::Graze)
            && down.cross(steep.normal) * opening > 0.0
            && next.normal.cross(down) * opening > 0.0;
        (is_near && (is_wedged || self.is_ground(body, &next))).then_some(next)
    }

    /// The [`ground`](Self::ground) of a body with any response.
    #[inline(always)]
    pub(super) fn footing(&self, body: &Body, at: DVec) -> Option<Block> {
        if body.is_blocked() {
            return self.ground(body, at);
        }
        // A body that passes through things does not stand on what it is well inside.
        let raised = at + self.up * self.tolerance.ground;
        let is_inside_a_solid = |ground: &Block| ground.starts_inside && matches!(ground.part, Part::Body { .. });
        let at = match self.penetration.of_level {
            0 => at,
            _ if self.penetration_at(raised).of_level == 0 => raised,
            _ => return None,
        };
        self.ground(body, at).filter(|ground| !is_inside_a_solid(ground))
    }
}

/// Shows `look` what a body would stand on at `frame`.
#[inline(always)]
fn with_ground<T>(
    scene: &Scene<'_>,
    body: &Body,
    frame: Frame,
    look: impl FnOnce(&Sweeper<'_>, Block) -> T,
) -> Option<T> {
    if body.role() != Role::Trigger {
        return None;
    }
    let mut room = Corners::new();
    let mut sweeper = Sweeper::of_body(scene, body, frame, &mut room);
    sweeper.penetration = sweeper.penetration_at(frame.at);
    sweeper.footing(body, frame.at).map(|ground| look(&sweeper, ground))
}

/// Whether a body would stand on something at `frame`.
pub(crate) fn is_grounded(scene: &Scene<'_>, body: &Body, frame: Frame) -> bool {
    with_ground(scene, body, frame, |_, _| ()).is_some()
}

/// Where a body stands.
pub(crate) struct Footing {
    pub part: Part,
    pub normal: DVec,
    pub point: DVec,
}

pub(crate) fn footing(scene: &Scene<'_>, slot: u32) -> Option<Footing> {
    with_ground(scene, scene.bodies.get(slot), scene.bodies.pose(slot).into(), |sweeper, Block { part, normal, .. }| {
        let point = |hull: Hull<'_>| contact_point(&sweeper.hull, &hull, normal, sweeper.tolerance.ground);
        Footing { part, normal, point: scene.hull(part, &mut Corners::new()).map_or(sweeper.hull.at, point) }
    })
}

/// How far a conveyor takes a body in a step, at this `rate`, if it stands on one. Balls are rolled along by friction.
pub(crate) fn conveyance(scene: &Scene<'_>, slot: u32, rate: f32) -> Option<Vec2> {
    let body = Some(scene.bodies.get(slot)).filter(|body| body.is_blocked() && body.response != Response::Ball)?;
    let by = with_ground(scene, body, scene.bodies.pose(slot).into(), |sweeper, ground| {
        let velocity = scene.surface(ground.part).velocity.wide().along(ground.normal);
        // A walker follows a slope by itself, and would take a move that rises for a jump.
        if body.response == Response::Walk { velocity.along(sweeper.up) } else { velocity }
    })?;
    (by != DVec::ZERO).then(|| DVec::new(by.x / f64::from(rate), by.y / f64::from(rate)).narrow())
}
