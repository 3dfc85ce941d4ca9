//! A ball while it flies, and the trail that it leaves.

use alloc::vec::Vec;

use crate::body::Filter;
use crate::buffer::bytes;
use crate::events::Flags;
use crate::geometry::Hull;
use crate::math::{DVec, Rect, Vec2};
use crate::motion::neighbours::Neighbours;
use crate::motion::penetration::Penetration;
use crate::motion::sweeper::{Blockers, Solids};
use crate::motion::{Keyframe, Known, Sweeper};
use crate::scene::Scene;

/// Ends a list that is linked by indices.
const NO_MORE: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(super) struct Flying {
    pub slot: u32,
    pub filter: Filter,
    pub radius: f64,
    pub inverse_mass: f64,
    pub bounce: f32,
    pub friction: f32,
    pub flatness: f64,
    pub hits_balls: bool,
    pub blocked_by: u32,
    pub up: DVec,
    pub gravity: DVec,
    /// The share of its speed that damping leaves it in each substep.
    pub undamped: f64,
    pub at: DVec,
    pub velocity: DVec,
    pub degrees: f64,
    /// Radians a second.
    pub spin: f64,
    pub flags: Flags,
    pub wall: Vec2,
    pub known: Known,
    /// What it was in when the step began.
    pub penetration: Penetration,
    /// Places that are known to be far from anything but other balls.
    pub free: Rect,
    /// The normal of the still surface last met in this substep.
    pub leans_on: Option<DVec>,
    /// Among the [`Trails`].
    last_keyframe: u32,
    /// Among the hits of this step, of which each ball's are linked.
    pub last_hit: u32,
    /// The slots of the last few balls that it has been reported to meet, as the first of the two.
    pub partners: [u32; 8],
}

impl Flying {
    #[inline(always)]
    pub fn new(scene: &Scene<'_>, slot: u32, gravity: DVec, substep_seconds: f64) -> Self {
        let (body, filter) = (scene.bodies.get(slot), scene.bodies.filter(slot));
        let def = &body.extra().ball;
        Self {
            slot,
            filter,
            radius: scene.bodies.extent(slot).max.x.into(),
            inverse_mass: 1.0 / f64::from(def.mass),
            bounce: def.bounce,
            friction: def.friction,
            flatness: body.flatness(),
            hits_balls: def.hits_balls && filter.level_mask() != 0,
            blocked_by: body.blocked_by(),
            up: body.up(scene.up),
            undamped: if def.damping > 0.0 { libm::exp(-f64::from(def.damping) * substep_seconds) } else { 1.0 },
            wall: Vec2::ZERO,
            gravity: gravity * def.gravity_scale.into(),
            at: scene.bodies.at(slot).wide(),
            velocity: def.velocity.wide(),
            degrees: body.angle.into(),
            spin: f64::from(def.spin).to_radians(),
            flags: Flags::default(),
            known: Known::default(),
            penetration: Penetration::NONE,
            free: Rect::EMPTY,
            leans_on: None,
            last_keyframe: NO_MORE,
            last_hit: NO_MORE,
            partners: [NO_MORE; 8],
        }
    }

    /// One that sees the level and the solids that are still.
    #[inline(always)]
    pub fn sweeper<'a>(&self, scene: &'a Scene<'a>) -> Sweeper<'a> {
        Sweeper {
            up: self.up,
            solids: Solids::Still,
            blockers: Blockers { of: self.slot, layers: self.blocked_by, are_timed: true },
            penetration: self.penetration,
            neighbours: Neighbours { regions: &[], places: self.free, has_triggers: false },
            ..Sweeper::of_hull(scene, Hull::round(self.at, self.radius), self.filter)
        }
    }

    #[inline(always)]
    pub fn is_free(&self, places: Rect) -> bool {
        self.free.holds(&places)
    }

    #[inline(always)]
    pub fn is_in_the_open(&self) -> bool {
        self.is_free(Rect::point(self.at))
    }

    /// Notes that the ball has come to where it is, straight from the last place noted.
    #[inline(always)]
    pub fn note_passage(&mut self, sweeper: &Sweeper<'_>) {
        self.known.clear &= sweeper.kept_clear([self.at].into_iter());
    }

    /// Ends the flight of a ball that is [in the open](Self::is_in_the_open).
    #[inline]
    pub fn rest_in_the_open(&mut self) {
        self.at = self.at.without_noise().limited().narrow().wide();
        self.known.grounded = Some(false);
    }

    /// The speed of two steps of falling. Bouncing at less would never die down.
    #[inline]
    pub fn resting_speed(&self, step_seconds: f64) -> f64 {
        2.0 * step_seconds * self.gravity.length()
    }

    /// Stops a slow ball that has come down between two surfaces. Taking gravity a substep at a time, it would
    /// otherwise rock from one to the other for ever.
    pub fn lean_on(&mut self, normal: DVec, is_slow: bool) {
        let Some(other) = self.leans_on.replace(normal) else { return };
        let (before, after) = (other.cross(self.gravity), self.gravity.cross(normal));
        if is_slow && before * after > 0.0 && before * other.cross(normal) < 0.0 {
            (self.velocity, self.spin) = (DVec::ZERO, 0.0);
        }
    }
}

/// The keyframes of all the balls, which arrive mixed. Each has the index of its ball's one before.
#[derive(Debug, Default)]
pub(super) struct Trails(Vec<(Keyframe, u32)>);

impl Trails {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline(always)]
    pub fn push(&mut self, ball: &mut Flying, time: f64) {
        let before = core::mem::replace(&mut ball.last_keyframe, self.0.len() as u32);
        self.0.push((Keyframe { time, at: ball.at, angle: ball.degrees }, before));
    }

    /// Makes a ball's last keyframe end where the ball is now.
    #[inline(always)]
    pub fn amend(&mut self, ball: &Flying) {
        self.0[ball.last_keyframe as usize].0.at = ball.at;
    }

    /// Adds a ball's keyframes to a path.
    #[inline]
    pub fn copy(&self, ball: &Flying, path: &mut Vec<Keyframe>) {
        let (first, mut next) = (path.len(), ball.last_keyframe);
        while let Some(&(keyframe, before)) = self.0.get(next as usize) {
            path.push(keyframe);
            next = before;
        }
        path[first..].reverse();
    }

    pub fn memory(&self) -> usize {
        bytes(&self.0)
    }
}
