//! Takes one ball, or a few, through one substep, from each contact to the next.

use alloc::vec::Vec;

use arrayvec::ArrayVec;

use super::crowd::Crowd;
use super::flying::{Flying, Trails};
use super::impulse::{Other, Phase, Touch, solve};
use super::report::{Impact, Reported};
use crate::buffer::bytes;
use crate::events::{Flags, Hit};
use crate::geometry::{Hull, Sweep};
use crate::math::{DVec, Rect};
use crate::motion::neighbours::Regions;
use crate::motion::push::Stroke;
use crate::motion::rounding::HOLDS_UP;
use crate::motion::travel::{Schedule, Travel};
use crate::motion::{Block, CornerPool, Grade, Keyframe, Log, Paths, Sweeper};
use crate::scene::Scene;
use crate::surface::{Role, Surface};

/// The most looks ahead in one slice of time. At the bound a crowd's balls fly on alone, and a lone ball slides.
const MAX_LOOKS: usize = 64;
/// After this many of them nothing bounces any more, so that balls that rattle between surfaces come to an end.
const MAX_BOUNCING_LOOKS: usize = 48;
/// A crowd of up to this many is always taken from contact to contact.
const FEW: usize = 6;
/// So is one of up to this many while some of them strike each other, as in the break of a rack.
const SEVERAL: usize = 24;
/// A one-way solid lifts a ball that is in it by no more than this share of its radius.
const MAX_SAG: f64 = 0.1;
/// Two normals with at least this cosine are those of one contact.
const SAME_NORMAL: f64 = 1.0 - 1e-9;
/// Two balls that touch have met if they would close by this share of the touch tolerance.
const LEAST_CLOSING: f64 = 0.01;

/// Memory that substeps keep.
#[derive(Debug, Default)]
pub(super) struct Buffers {
    touches: Vec<Touch>,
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
type Flier<'a> = (usize, &'a Sweeper<'a>);

/// What one look ahead found.
struct Outlook {
    /// The slice of time that it looked through.
    slice: (f64, f64),
    may_bounce: bool,
    /// How many contacts had been solved before it.
    known: usize,
    /// The fraction of the slice that every ball can fly freely.
    free: f64,
    /// Whether a ball presses into a contact that has been solved already.
    is_jammed: bool,
}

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
        if !self.fly_in_the_open(index) {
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

    /// Lists the moving solids that a ball can reach in this substep, and gives their number.
    #[inline(always)]
    fn find_solids(&mut self, (index, sweeper): Flier<'_>) -> usize {
        let (ball, mut room) = (&self.balls[index], None);
        // A crushed ball stays where it is. The nearest way out could be through the solid.
        if !(self.has_moving_solids || ball.blocked_by != 0) || ball.flags.crushed() {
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

    /// Flies the balls from contact to contact. Gives the time reached, which is early if they jam.
    fn fly(&mut self, fliers: &[Flier<'_>], crowd: Option<&Crowd<'_>>, (mut time, until): (f64, f64)) -> f64 {
        self.buffers.touches.clear();
        for look in 0..MAX_LOOKS {
            if time >= until {
                break;
            }
            let (known, may_bounce) = (self.buffers.touches.len(), look < MAX_BOUNCING_LOOKS);
            let mut outlook = Outlook { slice: (time, until), may_bounce, known, free: 1.0, is_jammed: false };
            fliers.iter().for_each(|&flier| self.look_for_surfaces(flier, &mut outlook));
            crowd.into_iter().flat_map(Crowd::pairs).for_each(|pair| self.look_for_ball(pair, &mut outlook));
            if self.buffers.touches.len() > known {
                solve(&mut self.buffers.touches, self.balls);
            } else if outlook.is_jammed {
                break;
            } else if outlook.free > 0.0 {
                let reached = if outlook.free == 1.0 { until } else { time + (until - time) * outlook.free };
                for &(index, sweeper) in fliers {
                    self.drift(index, (time, reached));
                    self.balls[index].note_passage(sweeper);
                }
                self.buffers.touches.clear();
                time = reached;
            }
        }
        time
    }

    #[inline(always)]
    fn drift(&mut self, index: usize, (from, to): (f64, f64)) {
        let (ball, seconds) = (&mut self.balls[index], (to - from) * self.seconds);
        ball.at += ball.velocity * seconds;
        ball.degrees += (ball.spin * seconds).to_degrees();
        self.trails.push(ball, to);
    }

    #[inline(always)]
    fn look_for_surfaces(&mut self, flier @ (index, sweeper): Flier<'_>, outlook: &mut Outlook) {
        let seconds = (outlook.slice.1 - outlook.slice.0) * self.seconds;
        let (&Flying { at, velocity, radius, .. }, mut room) = (&self.balls[index], None);
        if self.has_ramps {
            self.look_for_ramp(flier, velocity * seconds, outlook);
        }
        let sweeper = self.balls[index].current(sweeper, &mut room);
        let flier = (index, sweeper);
        if let Some(block) = sweeper.cast(at, velocity * seconds) {
            self.meet(flier, (&block, velocity * seconds), DVec::ZERO, outlook);
        }
        for rank in 0..self.find_solids(flier) {
            // Seen from the solid, it stands at the end of its stroke, and the ball comes from where it would carry it.
            let stroke = Stroke::of(self.solids, self.buffers.near[rank], outlook.slice);
            let carried = stroke.carry(at);
            let by = velocity * seconds - carried;
            let block =
                sweeper.with_solid(stroke.solid, stroke.to, |region| sweeper.block_by_solid(region, at + carried, by));
            let Some(block) = block else { continue };
            let rubbing = stroke.carry(at - block.normal * radius).along(block.normal);
            let surface = (block.normal * carried.dot(block.normal) + rubbing) * (1.0 / seconds);
            self.meet(flier, (&block, by), surface, outlook);
        }
    }

    /// Changes the filter of a ball that is at a trigger which does that, or else notes the time at which it will be.
    fn look_for_ramp(&mut self, (index, sweeper): Flier<'_>, by: DVec, outlook: &mut Outlook) {
        let ball = &mut self.balls[index];
        match ball.next_filter(self.scene, by) {
            Some((t, _)) if t * by.longest() > sweeper.tolerance.touch => outlook.free = outlook.free.min(t),
            Some((_, filter)) => (ball.filter, ball.free, outlook.free) = (filter, Rect::EMPTY, 0.0),
            None => {}
        }
    }

    /// Takes note of a surface that blocks a sweep: as a contact if the ball is at it, and else as a time to stop.
    fn meet(
        &mut self,
        (index, sweeper): Flier<'_>,
        (block, by): (&Block, DVec),
        velocity: DVec,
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
            let surface = self.scene.surface(block.part);
            let velocity = velocity + surface.velocity.wide().along(block.normal);
            self.touch(Touch::new(index, Other::Surface(block.part, velocity), block.normal), surface, outlook);
        }
    }

    fn look_for_ball(&mut self, (a, b): (usize, usize), outlook: &mut Outlook) {
        let (own, other) = (&self.balls[a], &self.balls[b]);
        let (touch, region) = (self.scene.tolerance(own.at).touch, Hull::round(other.at, own.radius + other.radius));
        let by = (own.velocity - other.velocity) * ((outlook.slice.1 - outlook.slice.0) * self.seconds);
        match region.sweep(own.at, by, 0.0) {
            Sweep::Misses => return,
            Sweep::Enters(entry) if entry.t * by.longest() > touch => return outlook.free = outlook.free.min(entry.t),
            Sweep::Enters(_) | Sweep::StartsInside => {}
        }
        let normal = region.nearest(own.at).normal;
        if by.dot(normal) < -LEAST_CLOSING * touch {
            let both =
                Surface::default().bounce(own.bounce.max(other.bounce)).friction(own.friction.min(other.friction));
            outlook.free = 0.0;
            self.touch(Touch::new(a, Other::Ball(b), normal), both, outlook);
        }
    }

    /// Adds a contact, unless it is one that rests already.
    fn touch(&mut self, mut touch: Touch, surface: Surface, outlook: &mut Outlook) {
        let (ball, time, normal) = (&self.balls[touch.ball], outlook.slice.0, touch.normal);
        let is_same =
            |old: &&Touch| (old.ball, old.other) == (touch.ball, touch.other) && old.normal.dot(normal) > SAME_NORMAL;
        let before = self.buffers.touches[..outlook.known].iter().rfind(is_same).map(|old| old.phase);
        if before == Some(Phase::Resting) {
            outlook.is_jammed = true;
            return;
        }
        let (speed, slow) = (-touch.slip(self.balls).dot(normal), ball.resting_speed(self.seconds));
        let is_impact = speed > slow && outlook.may_bounce;
        touch.bounce = if is_impact { surface.bounce.unwrap_or(ball.bounce).into() } else { 0.0 };
        touch.kick = if before.is_none() { surface.kick.into() } else { 0.0 };
        touch.friction = surface.friction.unwrap_or(ball.friction).into();
        if touch.bounce > 0.0 || touch.kick > 0.0 {
            touch.phase = Phase::Striking;
        }
        if touch.bounce > 0.0 && matches!(touch.other, Other::Surface(..)) {
            // Allowing for this keeps a bounce from gaining or losing height.
            touch.lag = (time - (self.span.0 + self.span.1) * 0.5) * self.seconds * ball.gravity.dot(normal);
        }
        self.buffers.touches.push(touch);
        let impact = Impact { normal, time, speed, bounces: is_impact && before.is_none() };
        match touch.other {
            Other::Ball(other) => self.report_pair([touch.ball, other], impact),
            Other::Surface(part, velocity) => {
                if velocity == DVec::ZERO {
                    let ball = &mut self.balls[touch.ball];
                    ball.lean_on(normal, ball.velocity.length() <= slow);
                }
                self.report(touch.ball, part, impact);
            }
        }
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
