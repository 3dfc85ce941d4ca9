//! Flies balls from contact to contact, by looking ahead for the next and solving those that they are at.

use super::crowd::Crowd;
use super::flying::Flying;
use super::impulse::{Other, Phase, Touch, solve};
use super::report::Impact;
use super::substep::{Flier, Substep};
use crate::geometry::{Hull, Sweep};
use crate::math::{DVec, Rect};
use crate::motion::push::Stroke;
use crate::motion::{Block, Grade};
use crate::surface::Surface;

/// The most looks ahead in one slice of time. At the bound a crowd's balls fly on alone, and a lone ball slides.
const MAX_LOOKS: usize = 64;
/// After this many of them nothing bounces any more, so that balls that rattle between surfaces come to an end.
const MAX_BOUNCING_LOOKS: usize = 48;
/// Two normals with at least this cosine are those of one contact.
const SAME_NORMAL: f64 = 1.0 - 1e-9;
/// Two balls that touch have met if they would close by this share of the touch tolerance.
const LEAST_CLOSING: f64 = 0.01;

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
    /// Flies the balls from contact to contact. Gives the time reached, which is early if they jam.
    pub(super) fn fly(
        &mut self,
        fliers: &[Flier<'_>],
        crowd: Option<&Crowd<'_>>,
        (mut time, until): (f64, f64),
    ) -> f64 {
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
}
