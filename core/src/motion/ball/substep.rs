//! Takes one ball, or a few, through one substep, among the level and the moving solids.

use alloc::vec::Vec;

use arrayvec::ArrayVec;

use super::crowd::Crowd;
use super::flying::{Flying, Trails};
use super::impulse::Touch;
use super::report::Reported;
use crate::buffer::bytes;
use crate::events::{Flags, Hit};
use crate::math::{DVec, Rect};
use crate::motion::neighbours::Regions;
use crate::motion::rounding::HOLDS_UP;
use crate::motion::travel::{Schedule, Travel};
use crate::motion::{CornerPool, Keyframe, Log, Paths, Sweeper};
use crate::scene::Scene;
use crate::surface::Role;

/// A crowd of up to this many is always taken from contact to contact.
const FEW: usize = 6;
/// So is one of up to this many while some of them strike each other, as in the break of a rack.
const SEVERAL: usize = 24;
/// A one-way solid lifts a ball that is in it by no more than this share of its radius.
const MAX_SAG: f64 = 0.1;

/// Memory that substeps keep.
#[derive(Debug, Default)]
pub(super) struct Buffers {
    pub touches: Vec<Touch>,
    /// The slots of the moving solids near one ball.
    pub near: Vec<u32>,
    pub reported: Vec<Reported>,
    unused_keyframes: Vec<Keyframe>,
}

impl Buffers {
    pub fn memory(&self) -> usize {
        bytes(&self.touches) + bytes(&self.near) + bytes(&self.reported) + bytes(&self.unused_keyframes)
    }
}

pub(super) struct Substep<'a> {
    pub scene: &'a Scene<'a>,
    pub solids: &'a Paths,
    /// The length of the whole step.
    pub seconds: f64,
    /// Whether any trigger changes the filters of balls.
    pub has_ramps: bool,
    pub has_moving_solids: bool,
    /// The substep's start and end, as fractions of the step.
    pub span: (f64, f64),
    pub balls: &'a mut [Flying],
    pub trails: &'a mut Trails,
    pub buffers: &'a mut Buffers,
    pub hits: Option<&'a mut Vec<Hit>>,
}

/// A ball's index, and its sweeper.
pub(super) type Flier<'a> = (usize, &'a Sweeper<'a>);

impl Substep<'_> {
    /// Its length in seconds.
    #[inline(always)]
    pub fn duration(&self) -> f64 {
        (self.span.1 - self.span.0) * self.seconds
    }

    #[inline(always)]
    pub fn fall(&mut self, index: usize) {
        let (seconds, ball) = (self.duration(), &mut self.balls[index]);
        ball.velocity = (ball.velocity * ball.undamped + ball.gravity * seconds).limited();
        ball.leans_on = None;
    }

    /// Shows `fly` a ball's sweeper, with what the ball is likely to meet in the rest of the step.
    #[inline(always)]
    pub fn with_sweeper(&mut self, index: usize, pool: &mut CornerPool, fly: impl FnOnce(&mut Self, &mut Sweeper<'_>)) {
        let (scene, ball, mut regions) = (self.scene, &mut self.balls[index], Regions::new());
        let (mut sweeper, seconds) = (ball.sweeper(scene), (1.0 - self.span.0) * self.seconds);
        let flight = (ball.velocity.length() + ball.gravity.length() * seconds) * seconds;
        let give = if ball.hits_balls { 2.0 * Self::MAX_GIVE * ball.radius } else { 0.0 };
        let margin = sweeper.margin(scene.bodies.get(ball.slot));
        let places = Rect::point(ball.at).grown(flight + give + margin);
        sweeper.neighbours = sweeper.gather(scene, places, (&mut regions, pool));
        if sweeper.neighbours.regions.is_empty() && !sweeper.neighbours.has_triggers {
            ball.free = places.grown(-margin);
        }
        fly(self, &mut sweeper);
    }

    /// Flies a ball that meets no other in this substep, and if it was near anything shows `look` where it ends.
    #[inline(always)]
    pub fn fly_apart(&mut self, index: usize, pool: &mut CornerPool, look: impl FnOnce(&Sweeper<'_>, DVec)) {
        if !self.fly_in_the_open(index) {
            self.with_sweeper(index, pool, |substep, sweeper| {
                substep.fly_alone(index, sweeper);
                look(sweeper, substep.balls[index].at);
            });
        }
    }

    #[inline(always)]
    pub fn fly_alone(&mut self, index: usize, sweeper: &Sweeper<'_>) {
        let ball = &self.balls[index];
        let is_plain = !self.has_ramps && ball.blocked_by == 0;
        let is_clear = is_plain && sweeper.surely_misses(ball.at, ball.velocity * self.duration());
        if is_clear && self.find_solids((index, sweeper)) == 0 {
            self.drift(index, self.span);
            self.balls[index].note_passage(sweeper);
        } else {
            self.run(&[(index, sweeper)], None);
        }
    }

    /// Says whether the ball was known to have nothing in its way, and has flown.
    #[inline(always)]
    fn fly_in_the_open(&mut self, index: usize) -> bool {
        let ball = &self.balls[index];
        let is_free = ball.is_free(Rect::between(ball.at, ball.at + ball.velocity * self.duration()));
        if is_free {
            self.drift(index, self.span);
        }
        is_free
    }

    pub fn is_a_pile(&self, crowd: &Crowd<'_>) -> bool {
        let strikes = |(a, b): (usize, usize)| {
            let (own, other) = (&self.balls[a], &self.balls[b]);
            own.bounce.max(other.bounce) > 0.0
                && (own.velocity - other.velocity).length() > own.resting_speed(self.seconds)
        };
        crowd.members.len() > SEVERAL || (crowd.members.len() > FEW && !crowd.pairs().any(strikes))
    }

    /// Flies a crowd that is no [pile](Self::is_a_pile).
    pub fn fly_together(&mut self, crowd: &Crowd<'_>) {
        let indices = || crowd.members.iter().map(|&index| index as usize);
        let sweepers: ArrayVec<_, SEVERAL> = indices().map(|index| self.balls[index].sweeper(self.scene)).collect();
        let fliers: ArrayVec<_, SEVERAL> = indices().zip(&sweepers).collect();
        self.run(&fliers, Some(crowd));
        (0..crowd.pair_count()).map(|index| crowd.pair(index)).for_each(|(a, b)| self.separate(fliers[a], fliers[b]));
    }

    #[inline(always)]
    fn run(&mut self, fliers: &[Flier<'_>], crowd: Option<&Crowd<'_>>) {
        let (mut time, end) = self.span;
        while time < end {
            let until = fliers.iter().fold(end, |until, &flier| until.min(self.next_change(flier, time)));
            let reached = self.fly(fliers, crowd, (time, until));
            for &flier in fliers {
                let reached = if crowd.is_some() { self.fly(&[flier], None, (reached, until)) } else { reached };
                if reached < until {
                    self.slide(flier, (reached, until));
                }
                self.leave_solids(flier, until);
            }
            time = until;
        }
    }

    /// The bodies that block a ball count as such.
    #[inline(always)]
    pub fn may_meet_moving_solids(&self, index: usize) -> bool {
        self.has_moving_solids || self.balls[index].blocked_by != 0
    }

    /// Lists the moving solids that a ball can reach in this substep, and gives their number.
    #[inline(always)]
    pub fn find_solids(&mut self, (index, sweeper): Flier<'_>) -> usize {
        let (ball, mut room) = (&self.balls[index], None);
        // A crushed ball stays where it is. The nearest way out could be through the solid.
        if !self.may_meet_moving_solids(index) || ball.flags.crushed() {
            self.buffers.near.clear();
            return 0;
        }
        let places = Rect::between(ball.at, ball.at + ball.velocity * self.duration());
        ball.current(sweeper, &mut room).moving_solids(places.grown(sweeper.tolerance.ground), &mut self.buffers.near);
        self.buffers.near.len()
    }

    /// The next time at which a solid near a ball changes course.
    #[inline(always)]
    fn next_change(&mut self, flier: Flier<'_>, time: f64) -> f64 {
        self.find_solids(flier);
        self.buffers.near.iter().map(|&solid| self.solids.of(solid).next_time(time)).fold(1.0, f64::min)
    }

    #[inline(always)]
    pub fn drift(&mut self, index: usize, (from, to): (f64, f64)) {
        let (ball, seconds) = (&mut self.balls[index], (to - from) * self.seconds);
        ball.at += ball.velocity * seconds;
        ball.degrees += (ball.spin * seconds).to_degrees();
        self.trails.push(ball, to);
    }

    /// Moves a ball as a body that is not one, among the level and the still solids. Gives what `go` gave.
    fn travel<T>(&mut self, (index, sweeper): Flier<'_>, time: f64, go: impl FnOnce(&mut Travel<'_, '_>) -> T) -> T {
        let (ball, keyframes) = (&mut self.balls[index], &mut self.buffers.unused_keyframes);
        keyframes.clear();
        let (mut log, body, mut room) = (Log::new(keyframes, None), self.scene.bodies.get(ball.slot), None);
        let sweeper = ball.current(sweeper, &mut room);
        let mut travel = Travel::new(sweeper, body, &mut log, Schedule::instant(time), ball.at, ball.degrees);
        let outcome = go(&mut travel);
        ball.at = travel.at;
        ball.note_passage(sweeper);
        self.trails.push(ball, time);
        outcome
    }

    /// Slides a ball at the end of the substep.
    pub fn nudge(&mut self, index: usize, sweeper: &Sweeper<'_>, by: DVec) {
        self.travel((index, sweeper), self.span.1, |travel| travel.slide(by, |_, _| {}));
        self.leave_solids((index, sweeper), self.span.1);
    }

    /// The safe way on for a ball that is jammed: it keeps only the velocity that it can use.
    #[cold]
    fn slide(&mut self, flier @ (index, _): Flier<'_>, (from, to): (f64, f64)) {
        /// A shorter time than this tells nothing of a velocity.
        const LEAST_SECONDS: f64 = 1e-9;
        // Sliding does not see moving solids, so a ball that one has jammed waits to be pushed.
        if self.find_solids(flier) > 0 {
            self.balls[index].velocity = DVec::ZERO;
        }
        let (&Flying { at, velocity, .. }, seconds) = (&self.balls[index], (to - from) * self.seconds);
        self.travel(flier, to, |travel| travel.slide(velocity * seconds, |_, _| {}));
        if seconds > LEAST_SECONDS {
            // Being lifted over a seam is no speed.
            let used = (self.balls[index].at - at) * (1.0 / seconds);
            self.balls[index].velocity = if used.dot(used) < velocity.dot(velocity) { used } else { velocity };
        }
    }

    /// Pushes a ball out of moving solids that have turned or squeezed into it, but never into the level.
    #[inline(always)]
    fn leave_solids(&mut self, flier @ (index, sweeper): Flier<'_>, time: f64) {
        for rank in 0..self.find_solids(flier) {
            let (solid, &Flying { at, radius, .. }) = (self.buffers.near[rank], &self.balls[index]);
            let overlap = sweeper.with_solid(solid, self.solids.of(solid).at(time).frame(), |region| {
                let near = region.overlap(at, sweeper.tolerance.touch)?;
                let rests_on_it = near.gap > -MAX_SAG * radius && near.normal.dot(region.obstacle.open) > HOLDS_UP;
                (region.obstacle.role == Role::Solid || rests_on_it).then_some(near)
            });
            if overlap.is_some_and(|near| !self.travel(flier, time, |travel| travel.shove(near.normal, -near.gap))) {
                self.balls[index].flags.set(Flags::CRUSHED, true);
            }
        }
    }

    /// Pushes two balls apart that a jam has left overlapping.
    fn separate(&mut self, a: Flier<'_>, b: Flier<'_>) {
        let (own, other) = (&self.balls[a.0], &self.balls[b.0]);
        let (away, start) = (own.at - other.at, own.at);
        let depth = own.radius + other.radius - away.length();
        if depth > 0.25 * a.1.tolerance.touch {
            let by = away.unit().unwrap_or(self.scene.up) * depth;
            self.travel(a, self.span.1, |travel| travel.slide(by * 0.5, |_, _| {}));
            let rest = (self.balls[a.0].at - start) - by;
            self.travel(b, self.span.1, |travel| travel.slide(rest, |_, _| {}));
        }
    }
}
