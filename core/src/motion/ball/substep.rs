//! Takes one crowd of balls through one substep, from each contact to the next.

use alloc::vec::Vec;

use super::impulse::{Other, Touch, solve};
use super::{Flying, Trails};
use crate::events::{Flags, Hit};
use crate::geometry::{Corners, Sweep};
use crate::math::DVec;
use crate::motion::push::{Slice, moving_solids};
use crate::motion::travel::{Schedule, Travel, surface_flags};
use crate::motion::{Block, Grade, Knot, Log, Paths, Sweeper};
use crate::scene::{Part, Scene};
use crate::surface::{Role, Surface};

/// The most contacts that a lone ball, and a crowd, meet in one slice of time. At the bound a crowd's balls fly on
/// alone, and a lone ball slides.
const MAX_EVENTS: usize = 64;
const MAX_CROWD_EVENTS: usize = 16;

pub(super) struct Substep<'a> {
    pub scene: &'a Scene<'a>,
    pub solids: &'a Paths,
    /// The length of the whole step.
    pub seconds: f64,
    /// The substep's start and end, as fractions of the step.
    pub span: (f64, f64),
    pub balls: &'a mut [Flying],
    pub trails: &'a mut Trails,
    pub touches: &'a mut Vec<Touch>,
    pub near: &'a mut Vec<u32>,
    pub unused_knots: &'a mut Vec<Knot>,
    pub hits: Option<&'a mut Vec<Hit>>,
}

/// What one look ahead found.
struct Outlook {
    time: f64,
    /// How many contacts had been solved before it.
    known: usize,
    /// The fraction of the time that every ball can fly freely.
    free: f64,
    /// Whether a ball presses into a contact that has been solved already.
    jammed: bool,
}

impl Substep<'_> {
    pub fn run(&mut self, members: &[usize], pairs: &[(usize, usize)]) {
        let (mut time, end) = self.span;
        while time < end {
            let until = members.iter().fold(end, |until, &ball| until.min(self.next_change(ball, time)));
            let reached = self.fly(members, pairs, time, until);
            for &ball in members {
                let reached = if pairs.is_empty() { reached } else { self.fly(&[ball], &[], reached, until) };
                self.slide(ball, reached, until);
                self.leave_solids(ball, until);
            }
            time = until;
        }
        pairs.iter().for_each(|&(a, b)| self.separate(a, b));
    }

    /// Lists the moving solids that a ball can reach in this substep.
    fn find_solids(&mut self, ball: usize) {
        let ball = &self.balls[ball];
        // A crushed ball stays where it is. The nearest way out could be through the solid.
        if ball.flags.crushed() {
            return self.near.clear();
        }
        let reach =
            DVec::splat(2.0 * ball.radius + ball.velocity.length() * self.seconds * (self.span.1 - self.span.0));
        moving_solids(self.scene, &self.scene.bodies.filter(ball.slot), (ball.at - reach, ball.at + reach), self.near);
    }

    /// The next time at which a solid near a ball changes course.
    fn next_change(&mut self, ball: usize, time: f64) -> f64 {
        self.find_solids(ball);
        self.near.iter().map(|&solid| self.solids.of(solid).next_time(time)).fold(1.0, f64::min)
    }

    /// Flies the balls from contact to contact. Gives the time reached, which is early if they jam.
    fn fly(&mut self, members: &[usize], pairs: &[(usize, usize)], mut time: f64, until: f64) -> f64 {
        self.touches.clear();
        for _ in 0..if pairs.is_empty() { MAX_EVENTS } else { MAX_CROWD_EVENTS } {
            if time >= until {
                break;
            }
            let (known, slice) = (self.touches.len(), Slice { solids: self.solids, start: time, end: until });
            let mut outlook = Outlook { time, known, free: 1.0, jammed: false };
            members.iter().for_each(|&ball| self.look_for_surfaces(ball, slice, &mut outlook));
            pairs.iter().for_each(|&pair| self.look_for_ball(pair, slice, &mut outlook));
            if self.touches.len() > known {
                solve(self.touches, self.balls);
            } else if outlook.jammed {
                break;
            } else if outlook.free > 0.0 {
                let reached = if outlook.free == 1.0 { until } else { time + (until - time) * outlook.free };
                members.iter().for_each(|&ball| self.drift(ball, time, reached));
                self.touches.clear();
                time = reached;
            }
        }
        time
    }

    fn drift(&mut self, ball: usize, from: f64, to: f64) {
        let (ball, seconds) = (&mut self.balls[ball], (to - from) * self.seconds);
        ball.at += ball.velocity * seconds;
        ball.degrees += (ball.spin * seconds).to_degrees();
        self.trails.push(ball, to);
    }

    fn look_for_surfaces(&mut self, index: usize, slice: Slice<'_>, outlook: &mut Outlook) {
        let (scene, seconds, mut room) = (self.scene, (slice.end - slice.start) * self.seconds, Corners::new());
        let sweeper = self.balls[index].sweeper(scene, &mut room);
        let Flying { at, velocity, radius, .. } = self.balls[index];
        if let Some(block) = sweeper.cast(at, velocity * seconds) {
            self.meet(index, &sweeper, (&block, velocity * seconds), DVec::ZERO, outlook);
        }
        self.find_solids(index);
        for rank in 0..self.near.len() {
            // Seen from the solid, it stands at the end of the slice, and the ball comes from where it would carry it.
            let (solid, mut solid_room) = (self.near[rank], Corners::new());
            let obstacle =
                scene.body(scene.bodies.get(solid), self.solids.of(solid).at(slice.end).frame(), &mut solid_room);
            let start = slice.carry(solid, at);
            let by = at + velocity * seconds - start;
            let Some(block) = sweeper.block(&obstacle, start, by, 1.0) else { continue };
            let contact = at - block.normal * radius;
            let rubbing = (slice.carry(solid, contact) - contact).along(block.normal);
            let surface = (block.normal * (start - at).dot(block.normal) + rubbing) * (1.0 / seconds);
            self.meet(index, &sweeper, (&block, by), surface, outlook);
        }
    }

    /// Takes note of a surface that blocks a sweep: as a contact if the ball is at it, and else as a time to stop.
    fn meet(
        &mut self,
        index: usize,
        sweeper: &Sweeper<'_>,
        (block, by): (&Block, DVec),
        surface_velocity: DVec,
        outlook: &mut Outlook,
    ) {
        if block.t * by.longest() > sweeper.tolerance.touch {
            outlook.free = outlook.free.min(block.t);
            return;
        }
        outlook.free = 0.0;
        let (ball, lift) = (&mut self.balls[index], block.normal * block.lift);
        ball.at += lift * sweeper.cast(ball.at, lift).map_or(1.0, |above| above.t);
        if block.grade != Grade::Graze {
            let touch = Touch::new(index, Other::Surface(block.part, surface_velocity), block.normal);
            self.touch(touch, block.part, self.scene.surface(block.part), outlook);
        }
    }

    fn look_for_ball(&mut self, (a, b): (usize, usize), slice: Slice<'_>, outlook: &mut Outlook) {
        let (own, other, bodies) = (&self.balls[a], &self.balls[b], self.scene.bodies);
        let (touch, mut room) = (self.scene.tolerance(own.at).touch, Corners::new());
        let by = (own.velocity - other.velocity) * ((slice.end - slice.start) * self.seconds);
        let mut region = bodies.hull(other.slot, &mut room).placed(other.at);
        region.radius += own.radius;
        let normal = region.nearest(own.at).normal;
        match region.sweep(own.at, by, 0.0) {
            Sweep::Enters(entry) if entry.t * by.longest() > touch => outlook.free = outlook.free.min(entry.t),
            Sweep::Enters(_) | Sweep::StartsInside if by.dot(normal) < -0.01 * touch => {
                let [own_def, other_def] = [own.slot, other.slot].map(|slot| bodies.get(slot).extra().ball);
                let both = Surface::default().bounce(own_def.bounce.max(other_def.bounce));
                let both = both.friction(own_def.friction.min(other_def.friction));
                let part = Part::Body { slot: other.slot };
                outlook.free = 0.0;
                self.touch(Touch::new(a, Other::Ball(b), normal), part, both, outlook);
            }
            _ => {}
        }
    }

    /// Adds a contact, unless it is one that has been solved.
    fn touch(&mut self, mut touch: Touch, part: Part, surface: Surface, outlook: &mut Outlook) {
        let time = outlook.time;
        let is_same = |old: &Touch| {
            old.ball == touch.ball && old.other == touch.other && old.normal.dot(touch.normal) > 1.0 - 1e-9
        };
        if self.touches[..outlook.known].iter().any(is_same) {
            outlook.jammed = true;
            return;
        }
        let ball = &self.balls[touch.ball];
        let def = self.scene.bodies.get(ball.slot).extra().ball;
        let speed = -touch.slip(self.balls).dot(touch.normal);
        // Slower than two steps of falling is resting. Bouncing at such a speed would never die down.
        let slow = 2.0 * self.seconds * ball.gravity.length();
        let resting = speed <= slow;
        if !resting {
            // A substep's gravity comes all at its start. Allowing for that keeps a bounce from gaining or losing height.
            let early = (time - (self.span.0 + self.span.1) * 0.5) * self.seconds * ball.gravity.dot(touch.normal);
            let early = if matches!(touch.other, Other::Ball(_)) { 0.0 } else { early };
            let bounce = f64::from(surface.bounce.unwrap_or(def.bounce));
            touch.parting = if bounce > 0.0 { (bounce * (speed - early) - early).max(0.0) } else { 0.0 };
        }
        touch.parting += f64::from(surface.kick);
        touch.friction = surface.friction.unwrap_or(def.friction).into();
        self.touches.push(touch);
        if touch.other == Other::Surface(part, DVec::ZERO) {
            let ball = &mut self.balls[touch.ball];
            ball.lean_on(touch.normal, ball.velocity.length() <= slow);
        }
        self.report(touch.ball, part, touch.normal, time, speed, resting);
        if let Other::Ball(other) = touch.other {
            let part = Part::Body { slot: self.balls[touch.ball].slot };
            self.report(other, part, -touch.normal, time, speed, resting);
        }
    }

    fn report(&mut self, index: usize, part: Part, normal: DVec, time: f64, speed: f64, resting: bool) {
        let (ball, bodies) = (&mut self.balls[index], self.scene.bodies);
        let (body, b) = (bodies.get(ball.slot), self.scene.target(part));
        ball.flags.0 |= surface_flags(normal.dot(self.scene.up), body).0;
        let Some(hits) = &mut self.hits else { return };
        if resting && ball.reported.iter().any(|(old, old_normal)| old.is_same_as(&b) && old_normal.dot(normal) > 0.99)
        {
            return;
        }
        if ball.reported.is_full() {
            ball.reported.remove(0);
        }
        ball.reported.push((b, normal));
        let (point, normal) = ((ball.at - normal * ball.radius).narrow(), normal.narrow());
        let (t, speed) = (time as f32, speed.max(0.0) as f32);
        hits.push(Hit { a: bodies.handle(ball.slot), a_user: bodies.tag(ball.slot).user, b, point, normal, t, speed });
    }

    /// Moves a ball as a body that is not one, among the level and the still solids. Gives what `go` gave.
    fn travel<T>(&mut self, index: usize, time: f64, go: impl FnOnce(&mut Travel<'_, '_>) -> T) -> T {
        let (ball, mut room) = (&mut self.balls[index], Corners::new());
        self.unused_knots.clear();
        let mut log = Log { knots: self.unused_knots, hits: None, flags: Flags::default() };
        let (sweeper, body) = (ball.sweeper(self.scene, &mut room), self.scene.bodies.get(ball.slot));
        let mut travel = Travel::new(&sweeper, body, &mut log, Schedule::instant(time), ball.at, ball.degrees);
        let outcome = go(&mut travel);
        ball.at = travel.at;
        self.trails.push(ball, time);
        outcome
    }

    /// The safe way on for a ball that is jammed: it keeps only the velocity that it can use.
    fn slide(&mut self, index: usize, from: f64, to: f64) {
        if from < to {
            // Sliding does not see moving solids, so a ball that one has jammed waits to be pushed.
            self.find_solids(index);
            if !self.near.is_empty() {
                self.balls[index].velocity = DVec::ZERO;
            }
            let (Flying { at, velocity, .. }, seconds) = (self.balls[index].clone(), (to - from) * self.seconds);
            self.travel(index, to, |travel| travel.slide(velocity * seconds, false));
            if seconds > 1e-9 {
                self.balls[index].velocity = (self.balls[index].at - at) * (1.0 / seconds);
            }
        }
    }

    /// Pushes a ball out of moving solids that have turned or squeezed into it, but never into the level.
    fn leave_solids(&mut self, index: usize, time: f64) {
        self.find_solids(index);
        for rank in 0..self.near.len() {
            let (scene, solid) = (self.scene, self.near[rank]);
            let (mut room, mut own_room) = (Corners::new(), Corners::new());
            let obstacle = scene.body(scene.bodies.get(solid), self.solids.of(solid).at(time).frame(), &mut room);
            let sweeper = self.balls[index].sweeper(scene, &mut own_room);
            let near = obstacle.hull.separation(&sweeper.hull);
            let rests_on_it = || near.gap > -0.1 * sweeper.hull.radius && near.normal.dot(obstacle.open) > 0.5;
            let is_inside = near.gap < -sweeper.tolerance.touch && (obstacle.role == Role::Solid || rests_on_it());
            if is_inside && !self.travel(index, time, |travel| travel.shove(near.normal, -near.gap)) {
                self.balls[index].flags.set(Flags::CRUSHED, true);
            }
        }
    }

    /// Pushes two balls apart that a jam has left overlapping.
    fn separate(&mut self, a: usize, b: usize) {
        let away = self.balls[a].at - self.balls[b].at;
        let depth = self.balls[a].radius + self.balls[b].radius - away.length();
        if depth > 0.25 * self.scene.tolerance(self.balls[a].at).touch {
            let (by, start) = (away.unit().unwrap_or(self.scene.up) * depth, self.balls[a].at);
            self.travel(a, self.span.1, |travel| travel.slide(by * 0.5, false));
            let rest = (self.balls[a].at - start) - by;
            self.travel(b, self.span.1, |travel| travel.slide(rest, false));
        }
    }
}
