//! The hits of balls.

use super::substep::Substep;
use crate::buffer::push;
use crate::events::{Flags, Hit};
use crate::math::{DVec, Vec2};
use crate::motion::travel::surface_flags;
use crate::scene::Part;

/// A ball that rests on something reports it once a step, while their normal keeps this cosine.
const SAME_REST: f32 = 0.99;
/// How many of a ball's last hits are looked through for that.
const RECENT_HITS: usize = 8;

/// What is kept beside each hit of a ball.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reported {
    part: Part,
    normal: Vec2,
    /// The index of the ball's hit before.
    earlier: u32,
}

/// How a ball met something.
#[derive(Clone, Copy)]
pub(super) struct Impact {
    pub normal: DVec,
    pub time: f64,
    pub speed: f64,
    pub bounces: bool,
}

impl Substep<'_> {
    /// Sets a ball's flags for what it has met, and records the hit.
    #[inline]
    pub(super) fn report(&mut self, index: usize, part: Part, Impact { normal, time, speed, bounces }: Impact) {
        let (ball, scene) = (&mut self.balls[index], self.scene);
        let flags = surface_flags(normal.dot(ball.up), ball.flatness);
        ball.flags.0 |= flags.0;
        ball.wall = if flags == Flags::WALL { normal.narrow() } else { ball.wall };
        let (Some(hits), reported) = (&mut self.hits, &mut self.buffers.reported) else { return };
        let recent =
            core::iter::successors(reported.get(ball.last_hit as usize), |hit| reported.get(hit.earlier as usize));
        let is_same = |old: &Reported| old.part.is_same_thing(part) && old.normal.dot(normal.narrow()) > SAME_REST;
        if !bounces && recent.take(RECENT_HITS).any(is_same) {
            return;
        }
        let (point, normal) = ((ball.at - normal * ball.radius).narrow(), normal.narrow());
        let earlier = core::mem::replace(&mut ball.last_hit, reported.len() as u32);
        push(reported, Reported { part, normal, earlier });
        let (tag, t, speed) = (scene.bodies.tag(ball.slot), time as f32, speed.max(0.0) as f32);
        push(hits, Hit { a: tag.handle(ball.slot), a_user: tag.user, b: scene.target(part), point, normal, t, speed });
    }

    /// Reports a meeting to both balls. Its normal is out of the second.
    #[inline]
    pub(super) fn report_pair(&mut self, [a, b]: [usize; 2], impact: Impact) {
        let [part_a, part_b] = [a, b].map(|index| Part::Body { slot: self.balls[index].slot });
        self.report(a, part_b, impact);
        self.report(b, part_a, Impact { normal: -impact.normal, ..impact });
    }
}
