//! The hits of balls.

use core::hint::select_unpredictable;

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
    /// Reports what a ball has met, unless it rests on that and has said so.
    #[inline]
    pub(super) fn report(&mut self, index: usize, part: Part, impact: Impact) {
        let (ball, reported, normal) = (&mut self.balls[index], &mut self.buffers.reported, impact.normal.narrow());
        let recent =
            core::iter::successors(reported.get(ball.last_hit as usize), |hit| reported.get(hit.earlier as usize));
        let is_same = |old: &Reported| old.part.is_same_thing(part) && old.normal.dot(normal) > SAME_REST;
        if impact.bounces || !recent.take(RECENT_HITS).any(is_same) {
            let earlier = core::mem::replace(&mut ball.last_hit, reported.len() as u32);
            push(reported, Reported { part, normal, earlier });
            self.record(index, part, impact);
        }
    }

    /// Reports a meeting to both balls, once a step unless they bounce. Its normal is out of the second.
    #[inline(always)]
    pub(super) fn report_pair(&mut self, [a, b]: [usize; 2], impact: Impact) {
        let ([slot_a, slot_b], partners) = ([a, b].map(|index| self.balls[index].slot), &mut self.balls[a].partners);
        if impact.bounces || !partners.iter().fold(false, |any, &partner| any | (partner == slot_b)) {
            *partners = core::array::from_fn(|rank| if rank == 0 { slot_b } else { partners[rank - 1] });
            self.record(a, Part::Body { slot: slot_b }, impact);
            self.record(b, Part::Body { slot: slot_a }, Impact { normal: -impact.normal, ..impact });
        }
    }

    /// Sets a ball's flags, and adds its hit.
    #[inline(always)]
    fn record(&mut self, index: usize, part: Part, Impact { normal, time, speed, .. }: Impact) {
        let (ball, scene) = (&mut self.balls[index], self.scene);
        let flags = surface_flags(normal.dot(ball.up), ball.flatness);
        ball.flags.0 |= flags.0;
        ball.wall = select_unpredictable(flags == Flags::WALL, normal.narrow(), ball.wall);
        let Some(hits) = &mut self.hits else { return };
        let (point, normal) = ((ball.at - normal * ball.radius).narrow(), normal.narrow());
        let (tag, t, speed) = (scene.bodies.tag(ball.slot), time as f32, speed.max(0.0) as f32);
        push(hits, Hit { a: tag.handle(ball.slot), a_user: tag.user, b: scene.target(part), point, normal, t, speed });
    }
}
