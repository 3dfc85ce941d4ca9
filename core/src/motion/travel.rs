//! One straight move of a blocked body, leg by leg.

use core::hint::select_unpredictable;

use super::{Block, Grade, Keyframe, Log, Sweeper};
use crate::body::{Body, Response};
use crate::events::{Flags, Hit};
use crate::geometry::{Corners, Hull, contact_point};
use crate::math::{DVec, narrow_fraction};

/// The most surfaces that one move follows. At the bound the body stops where it is.
pub(super) const MAX_LEGS: usize = 256;
/// A hit is left out if it is of the same surface as one of this many before it.
const RECENT_HITS: usize = 4;

/// When a travel happens.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    /// The start and length of its move, as fractions of the step.
    move_in_step: (f64, f64),
    /// Its own start and length, as fractions of that move.
    in_move: (f64, f64),
}

impl Schedule {
    /// The whole of one of a step's moves.
    #[inline(always)]
    pub fn of_move(rank: usize, count: usize) -> Self {
        let length = 1.0 / count as f64;
        Self { move_in_step: (rank as f64 * length, length), in_move: (0.0, 1.0) }
    }

    #[inline]
    pub fn instant(time: f64) -> Self {
        Self { move_in_step: (time, 0.0), in_move: (0.0, 1.0) }
    }

    /// What is left of a move that takes the whole step, from this time on.
    #[inline]
    pub fn rest(time: f64) -> Self {
        Self { move_in_step: (0.0, 1.0), in_move: (time, 1.0 - time) }
    }

    pub fn slice(self, rank: u32, count: u32) -> Self {
        Self {
            in_move: (self.share_of_move(f64::from(rank) / f64::from(count)), self.in_move.1 / f64::from(count)),
            ..self
        }
    }

    #[inline(always)]
    fn share_of_move(&self, done: f64) -> f64 {
        self.in_move.0 + self.in_move.1 * done
    }

    /// The fraction of the step at which this much of the travel is done.
    #[inline(always)]
    pub fn time(&self, done: f64) -> f64 {
        self.move_in_step.0 + self.move_in_step.1 * self.share_of_move(done)
    }
}

/// Whether a move may go on after a travel.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Progress {
    Free,
    Stopped,
}

pub(super) struct Travel<'a, 'log> {
    pub sweeper: &'a Sweeper<'a>,
    pub body: &'a Body,
    pub log: &'a mut Log<'log>,
    pub schedule: Schedule,
    pub angle: f64,
    pub at: DVec,
    /// The fraction of the travel that is still to come.
    pub remaining: f64,
    /// The normal of the surface last hit, while the body has not gone on from it.
    pub against: Option<DVec>,
    pub response: Response,
    /// How far it may be shifted past a corner.
    pub corner: f64,
}

impl<'a, 'log> Travel<'a, 'log> {
    #[inline(always)]
    pub fn new(
        sweeper: &'a Sweeper<'a>,
        body: &'a Body,
        log: &'a mut Log<'log>,
        schedule: Schedule,
        at: DVec,
        angle: f64,
    ) -> Self {
        Self {
            sweeper,
            body,
            log,
            schedule,
            angle,
            at,
            remaining: 1.0,
            against: None,
            response: Response::Slide,
            corner: 0.0,
        }
    }

    #[inline(always)]
    pub fn run(&mut self, response: Response, by: DVec) -> Progress {
        (self.response, self.corner) = (response, self.body.extra().among.corner.into());
        match response {
            Response::Stop => return self.advance(by, 1.0).map_or(Progress::Free, |block| self.stop_at(&block)),
            Response::Walk => self.walk(by),
            _ => self.slide(by, Self::report),
        }
        Progress::Free
    }

    pub fn stop_at(&mut self, block: &Block) -> Progress {
        self.report(block);
        Progress::Stopped
    }

    /// Goes on along each surface that it meets, and shows it to `on_hit`.
    #[inline]
    pub fn slide(&mut self, by: DVec, mut on_hit: impl FnMut(&mut Self, &Block)) {
        let mut velocity = by;
        for _ in 0..MAX_LEGS {
            let Some(block) = self.advance(velocity, 1.0) else { return };
            on_hit(self, &block);
            velocity = velocity.along(block.normal);
            if self.is_wedged(velocity, block.normal) || velocity.dot(by) <= 0.0 {
                return;
            }
        }
    }

    /// Notes a new surface, and says whether going on with `velocity` would press into the last one.
    #[inline]
    pub fn is_wedged(&mut self, velocity: DVec, normal: DVec) -> bool {
        let last = self.against.replace(normal);
        last.is_some_and(|last| velocity.dot(last) * self.remaining < -self.sweeper.tolerance.touch)
    }

    /// Goes on at `velocity`, in units per whole travel, for at most `share` of the travel. Gives what blocked it.
    #[inline(always)]
    pub fn advance(&mut self, mut velocity: DVec, share: f64) -> Option<Block> {
        let mut share = share.min(self.remaining);
        for _ in 0..MAX_LEGS {
            let by = velocity * share;
            let block = self.sweeper.cast(self.at, by);
            let t = block.as_ref().map_or(1.0, |block| block.t);
            debug_assert!((0.0..=1.0).contains(&t), "a sweep ends within its move");
            if by.longest() * t > self.sweeper.tolerance.seam {
                self.against = None;
            }
            self.remaining -= share * t;
            share *= 1.0 - t;
            self.go_to(self.at + by * t);
            let block = block?;
            if block.lift != 0.0 {
                self.lift(&block);
            }
            if block.grade != Grade::Graze {
                let corrected = (self.corner > 0.0).then(|| self.correct_corner(&block, velocity, share)).flatten();
                let Some((onward, spent)) = corrected else { return Some(block) };
                (velocity, share) = (onward, share - spent);
            }
        }
        self.remaining = 0.0;
        None
    }

    /// Lifts the body onto a seam, unless that would put it into something else.
    #[inline(never)]
    fn lift(&mut self, block: &Block) {
        let by = block.normal * block.lift;
        if block.grade == Grade::Graze || self.sweeper.cast(self.at, by).is_none() {
            self.go_to(self.at + by);
        }
    }

    #[inline(always)]
    pub fn go_to(&mut self, at: DVec) {
        if at != self.at {
            self.at = at;
            self.log.keyframes.push(Keyframe { time: self.schedule.time(1.0 - self.remaining), at, angle: self.angle });
        }
    }

    /// Sets the flags for a surface that has blocked the body, and records the hit.
    pub fn report(&mut self, block: &Block) {
        let (sweeper, scene, done) = (self.sweeper, self.sweeper.scene, 1.0 - self.remaining);
        self.log.flag(surface_flags(block.normal.dot(sweeper.up), self.body.flatness()), block.normal);
        let Some(hits) = &mut self.log.hits else { return };
        let (tag, b, normal) = (scene.bodies.tag(self.body.slot), scene.target(block.part), block.normal.narrow());
        let a = tag.handle(self.body.slot);
        let is_of_this_move = |(time, hit): &(f64, &Hit)| hit.a == a && *time >= self.schedule.move_in_step.0;
        let is_alike = |(_, hit): (f64, &Hit)| hit.is_on(&b, normal);
        if hits.latest().take(RECENT_HITS).take_while(is_of_this_move).any(is_alike) {
            return;
        }
        let mut room = Corners::new();
        let gathered = sweeper.neighbours.regions.iter().find(|region| region.obstacle.part == block.part);
        let hull = gathered.map(|region| region.obstacle.hull).or_else(|| scene.hull(block.part, &mut room));
        let Some(hull) = hull else { return };
        let point = touching_point(sweeper, self.at, &hull, block).without_noise().narrow();
        let t = narrow_fraction(self.schedule.share_of_move(done));
        hits.push(self.schedule.time(done), Hit { a, a_user: tag.user, b, point, normal, t, speed: 0.0 });
    }
}

#[inline]
fn touching_point(sweeper: &Sweeper<'_>, at: DVec, obstacle: &Hull<'_>, block: &Block) -> DVec {
    let (own, tolerance) = (sweeper.hull.placed(at), sweeper.tolerance);
    let point = contact_point(&own, obstacle, block.normal, tolerance.touch);
    // Of two faces that are nearly in line, the normal may be that of the one further off.
    if block.grade == Grade::Edge && own.nearest(point).gap > 2.0 * tolerance.seam {
        return contact_point(&own, obstacle, obstacle.separation(&own).normal, tolerance.touch);
    }
    point
}

/// The flag for hitting a surface whose normal has this much of `up` in it.
#[inline]
pub(crate) fn surface_flags(upness: f64, flatness: f64) -> Flags {
    let steep = select_unpredictable(upness <= -flatness, Flags::CEILING, Flags::WALL);
    select_unpredictable(upness >= flatness, Flags::default(), steep)
}
