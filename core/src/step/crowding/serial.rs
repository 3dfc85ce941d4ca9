//! Moves one body at a time, among the others where they are.

use alloc::vec::Vec;

use crate::body::{Bodies, Marks};
use crate::buffer::bytes;
use crate::events::Flags;
use crate::math::{DVec, Pose, Vec2};
use crate::motion::{CornerPool, Hits, Keyframe, Known, Log, Mover, Paths, Schedule};
use crate::scene::Scene;
use crate::state::{Fixed, State};

#[derive(Debug, Default)]
pub(super) struct Buffers {
    /// Those of the last attempt.
    pub keyframes: Vec<Keyframe>,
    pub hits: Hits,
    near: Vec<u32>,
    pool: CornerPool,
}

impl Buffers {
    pub fn memory(&self) -> usize {
        bytes(&self.keyframes) + self.hits.memory() + bytes(&self.near) + self.pool.memory()
    }
}

/// What would come of an attempt.
pub(super) struct Outcome {
    pub end: Pose,
    pub flags: Flags,
    pub wall: Vec2,
    known: Known,
}

pub(super) struct Serial<'a> {
    pub fixed: &'a Fixed,
    pub state: &'a mut State,
    pub paths: &'a mut Paths,
    pub buffers: &'a mut Buffers,
}

impl Serial<'_> {
    #[inline]
    pub fn bodies(&self) -> &Bodies {
        &self.state.bodies
    }

    #[inline]
    pub fn scene(&self) -> Scene<'_> {
        self.state.scene(self.fixed)
    }

    /// Where a body was when the step began.
    #[inline]
    pub fn start(&self, slot: u32) -> Keyframe {
        self.paths.of_any(self.bodies(), slot, &mut None).0[0]
    }

    /// How far a body has come in this step.
    #[inline]
    pub fn displacement(&self, slot: u32) -> DVec {
        self.bodies().at(slot).wide() - self.start(slot).at
    }

    /// The time after a body's path so far.
    #[inline]
    pub fn rest_of_step(&self, slot: u32) -> Schedule {
        Schedule::rest(self.paths.of_any(self.bodies(), slot, &mut None).end().time.max(0.0))
    }

    /// Works out what `go` does with a body that is blocked by the bodies on these layers. Nothing changes yet.
    #[inline]
    pub fn attempt(
        &mut self,
        slot: u32,
        blocked_by: u32,
        go: impl for<'a> FnOnce(&mut Mover<'a, '_>, &'a Paths, (&mut Vec<u32>, &mut CornerPool)),
    ) -> Outcome {
        let (scene, Buffers { keyframes, hits, near, pool }) = (self.state.scene(self.fixed), &mut *self.buffers);
        keyframes.clear();
        hits.clear();
        let mut mover = Mover::new(&scene, slot, Log::new(keyframes, Some(hits)));
        mover.blocked_by = blocked_by;
        go(&mut mover, self.paths, (near, pool));
        Outcome { end: mover.pose, flags: mover.log.flags, wall: mover.log.wall, known: mover.known }
    }

    /// Adds the last attempt to the body's path, and puts the body where it ended.
    pub fn commit(&mut self, slot: u32, outcome: &Outcome) {
        let (bodies, paths) = (&mut self.state.bodies, &mut *self.paths);
        let (last, mut known) = (paths.of_any(bodies, slot, &mut None).end(), outcome.known);
        if bodies.has(slot, Marks::SWEPT) {
            known = paths.known(bodies, slot).then(known);
            paths.repeat(slot, paths.of(slot).0.len());
        } else {
            paths.keyframes.push(last);
        }
        let whole_turns = last.angle - f64::from(bodies.get(slot).angle);
        let is_start = |keyframe: &&Keyframe| keyframe.at == last.at && keyframe.time <= last.time;
        let added =
            self.buffers.keyframes.iter().skip(self.buffers.keyframes.first().filter(is_start).map_or(0, |_| 1));
        paths.keyframes.extend(added.map(|&Keyframe { time, at, angle }| Keyframe {
            time: time.max(last.time),
            at,
            angle: angle + whole_turns,
        }));
        let span = paths.claim(known);
        paths.finish_with(bodies, slot, outcome.end, span);
    }

    /// Says whether the body moved.
    #[inline]
    pub fn commit_if_moved(&mut self, slot: u32, outcome: &Outcome) -> bool {
        let has_moved = outcome.end.at != self.bodies().at(slot);
        if has_moved {
            self.commit(slot, outcome);
        }
        has_moved
    }
}
