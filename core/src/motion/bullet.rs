//! Bodies whose move ends at the first body that they meet.
//!
//! They are moved like any other, and their paths are then cut short, earliest first. So a bullet meets its target
//! where the target was at the time.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::{Keyframe, Paths, first_overlap};
use crate::body::{Bodies, Marks};
use crate::broad::Pair;
use crate::buffer::bytes;
use crate::events::Hit;
use crate::geometry::{Corners, Tolerance, contact_point};
use crate::math::{DVec, Pose};

/// A bullet's meeting with a target. They sort by time, as the bits of a number that is not negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Meeting {
    time_bits: u64,
    bullet: u32,
    target: u32,
}

#[derive(Clone, Copy, Debug)]
struct Fired {
    slot: u32,
    moves: u32,
    stopped_at: Option<f64>,
}

#[derive(Debug, Default)]
pub(crate) struct Bullets {
    fired: Vec<Fired>,
    /// By slot: its place among those, if it has one. The rest are stale.
    ranks: Vec<u32>,
    meetings: BinaryHeap<Reverse<Meeting>>,
    /// When each hit on the level by a bullet happened, in the order of the step's hits.
    hit_times: Vec<f64>,
    /// On bodies.
    hits: Vec<Hit>,
}

/// When a bullet first overlaps a target along their paths as they are now, and the normal out of the target.
fn meet(bodies: &Bodies, paths: &Paths, unit: f64, bullet: u32, target: u32) -> Option<(f64, DVec)> {
    let touch = Tolerance::new(unit, bodies.at(bullet).wide().longest()).touch;
    let mut still = None;
    let target = (&bodies.get(target).shape, paths.of_any(bodies, target, &mut still));
    first_overlap((&bodies.get(bullet).shape, paths.of(bullet)), target, touch)
        .map(|(time, normal)| (time.max(0.0), normal))
}

impl Bullets {
    /// Notes that a bullet has made this many moves.
    #[inline]
    pub fn fire(&mut self, slot: u32, moves: u32) {
        if self.ranks.len() <= slot as usize {
            self.ranks.resize(slot as usize + 1, 0);
        }
        self.ranks[slot as usize] = self.fired.len() as u32;
        self.fired.push(Fired { slot, moves, stopped_at: None });
    }

    /// Takes the times of some bullets' hits.
    pub fn note_hit_times(&mut self, times: &mut Vec<f64>) {
        self.hit_times.append(times);
    }

    fn rank(&self, slot: u32) -> Option<usize> {
        let rank = *self.ranks.get(slot as usize)? as usize;
        (self.fired.get(rank)?.slot == slot).then_some(rank)
    }

    /// Stops each bullet at its first target among `pairs`, and mends `hits` to match. `round` gives the pose for a keyframe.
    pub fn stop(
        &mut self,
        bodies: &mut Bodies,
        paths: &mut Paths,
        pairs: &[Pair],
        unit: f64,
        hits: &mut Vec<Hit>,
        round: impl Fn(&Bodies, u32, Keyframe) -> Pose,
    ) {
        if self.fired.is_empty() {
            return;
        }
        for (bullet, target) in pairs.iter().map(|pair| pair.slots()).flat_map(|(a, b)| [(a, b), (b, a)]) {
            if self.rank(bullet).is_some()
                && bodies.filters_meet(bullet, target)
                && bodies.is_alive(target)
                && bodies.get(bullet).stop_at() & bodies.filter(target).layer != 0
                && !bodies.has(target, Marks::SOLID)
                && bodies.interact(bullet, target)
                && let Some((time, _)) = meet(bodies, paths, unit, bullet, target)
            {
                self.meetings.push(Reverse(Meeting { time_bits: (time + 0.0).to_bits(), bullet, target }));
            }
        }
        while let Some(Reverse(meeting)) = self.meetings.pop() {
            if let Some(end) = self.consider(meeting, bodies, paths, unit) {
                let pose = round(bodies, meeting.bullet, end);
                cut_short(bodies, paths, meeting.bullet, end, pose);
            }
        }
        let mut times = self.hit_times.iter();
        hits.retain(|hit| {
            let timed = self.rank(hit.a.slot).and_then(|rank| times.next().zip(self.fired[rank].stopped_at));
            timed.is_none_or(|(&time, stopped_at)| time < stopped_at)
        });
        self.hit_times.clear();
        hits.append(&mut self.hits);
        self.fired.clear();
    }

    /// Gives the keyframe at which the bullet ends, if this meeting still stops it.
    fn consider(&mut self, meeting: Meeting, bodies: &Bodies, paths: &Paths, unit: f64) -> Option<Keyframe> {
        let Meeting { bullet, target, time_bits } = meeting;
        let rank = self.rank(bullet).filter(|&rank| self.fired[rank].stopped_at.is_none())?;
        // The target may itself have been stopped since, and be met later or never.
        let (time, normal) = meet(bodies, paths, unit, bullet, target)?;
        if time > f64::from_bits(time_bits) + 1e-9 {
            self.meetings.push(Reverse(Meeting { time_bits: time.to_bits(), ..meeting }));
            return None;
        }
        let end = paths.of(bullet).at(time);
        let (mut own_room, mut other_room) = (Corners::new(), Corners::new());
        let other =
            bodies.get(target).shape.hull(paths.of_any(bodies, target, &mut None).at(time).frame(), &mut other_room);
        let point =
            contact_point(&bodies.get(bullet).shape.hull(end.frame(), &mut own_room), &other, normal, unit * 1e-6);
        let moves_done = time * f64::from(self.fired[rank].moves);
        let hit = Hit {
            a: bodies.handle(bullet),
            a_user: bodies.tag(bullet).user,
            b: bodies.target(target),
            point: point.narrow(),
            normal: normal.narrow(),
            t: (moves_done - f64::from((moves_done as u32).min(self.fired[rank].moves - 1))) as f32,
            speed: 0.0,
        };
        self.hits.push(hit);
        self.fired[rank].stopped_at = Some(time);
        Some(end)
    }

    pub fn memory(&self) -> usize {
        bytes(&self.fired)
            + bytes(&self.ranks)
            + bytes(&self.hit_times)
            + bytes(&self.hits)
            + self.meetings.capacity() * size_of::<Meeting>()
    }
}

fn cut_short(bodies: &mut Bodies, paths: &mut Paths, bullet: u32, end: Keyframe, pose: Pose) {
    let kept = paths.of(bullet).0.partition_point(|keyframe| keyframe.time <= end.time);

    paths.repeat(bullet, kept);
    paths.keyframes.push(end);
    paths.finish(bodies, bullet, pose);
    bodies.marks[bullet as usize].set(Marks::WALL | Marks::CEILING, false);
}
