//! Cuts each path short where it first meets a body that blocks it, earliest first.
//!
//! A body that has been cut stands still from then on, and may stop those behind it in their turn.

use alloc::collections::BinaryHeap;
use core::cmp::Reverse;
use core::ops::ControlFlow;

use super::neighbourhood::{Neighbourhood, Tools};
use super::notes::{Cut, Notes, Progress};
use super::serial::Serial;
use crate::body::{Bodies, Marks, Response};
use crate::geometry::Corners;
use crate::math::{Aabb, DVec, Rect};
use crate::motion::{Keyframe, Known, first_overlap, rounded};

/// Rounding can call for a cut a hair before the last. After this many the path is taken back to its start.
const MAX_CUTS: u8 = 4;
/// Looking up the neighbours of one body costs about as much as sweeping this many.
const LOOKUP_COST: usize = 4;

/// They sort by time, as the bits of a number that is not negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Meeting {
    time_bits: u64,
    pair: [u32; 2],
    /// How often each had been cut. After another cut the meeting no longer holds.
    cuts: [u8; 2],
    /// Out of the second.
    normal_bits: [u64; 2],
}

#[derive(Debug, Default)]
pub(super) struct Meetings {
    queue: BinaryHeap<Reverse<Meeting>>,
    members: Neighbourhood,
}

impl Meetings {
    /// `blocking` has the layers that any body is blocked by.
    pub fn cut_paths(&mut self, serial: &mut Serial<'_>, notes: &mut Notes, blocking: u32, (simd, scratch): Tools<'_>) {
        let bodies = serial.bodies();
        let takes_part = |&slot: &u32| {
            !bodies.has(slot, Marks::SOLID)
                && bodies.filter(slot).level_mask() != 0
                && (bodies.filter(slot).layer & blocking != 0 || bodies.get(slot).blocked_by() != 0)
        };
        let mut consider = |pair @ [a, b]: [u32; 2]| {
            for [rider, below] in [pair, [b, a]].into_iter().filter(|&[_, below]| bodies.has(below, Marks::SWEPT)) {
                note_rider(serial, notes, rider, below);
            }
            look(&mut self.queue, serial, notes, pair);
        };
        if Marks::SWEPT.count(&bodies.marks) * LOOKUP_COST > bodies.len() {
            let members = bodies.living().filter(takes_part).map(|slot| (slot, surroundings(serial, slot)));
            self.members.fill(members, scratch);
            self.members.visit_pairs(simd, |ranks| {
                let pair @ [a, b] = ranks.map(|rank| self.members.slots[rank as usize]);
                if bodies.is_blocked_by(a, b) || bodies.is_blocked_by(b, a) {
                    consider(pair);
                }
                ControlFlow::Continue(())
            });
        } else {
            for slot in Marks::SWEPT.slots(&bodies.marks).filter(takes_part) {
                // Two that both move are found from both sides.
                visit_neighbours(serial, slot, |other| {
                    if slot < other || !bodies.has(other, Marks::SWEPT) {
                        consider([slot, other]);
                    }
                });
            }
        }
        while let Some(Reverse(meeting)) = self.queue.pop() {
            if meeting.pair.map(|slot| notes.get(slot).cuts) == meeting.cuts {
                self.settle(serial, notes, &meeting);
            }
        }
    }

    /// Cuts those of the two that are blocked and are coming closer.
    fn settle(&mut self, serial: &mut Serial<'_>, notes: &mut Notes, meeting: &Meeting) {
        let (bodies, time, [a, b]) = (serial.bodies(), f64::from_bits(meeting.time_bits), meeting.pair);
        let normal = DVec::new(f64::from_bits(meeting.normal_bits[0]), f64::from_bits(meeting.normal_bits[1]));
        let sides = [(a, b, normal), (b, a, -normal)];
        let approaches = sides.map(|(slot, other, normal)| {
            can_be_cut(bodies, notes, slot, other) && {
                let path = serial.paths.of(slot);
                path.0.len() > 2
                    || moving_solid_near(bodies, slot).is_some()
                    || (path.end().at - path.at(time).at).dot(normal) < 0.0
                    || path.end().angle != path.0[0].angle
            }
        });
        // One that is not blocked may run into the other. If both are, then one of them must stop.
        let is_mutual = bodies.is_blocked_by(a, b) && bodies.is_blocked_by(b, a);
        let must_stop = is_mutual || !bodies.has(a, Marks::SWEPT) || !bodies.has(b, Marks::SWEPT);
        let mut cut_at = |time: f64, is_at_the_meeting: bool, which: [bool; 2]| {
            [0, 1].map(|side| {
                let (slot, other, normal) = sides[side];
                which[side]
                    && can_be_cut(serial.bodies(), notes, slot, other)
                    && cut(serial, notes, slot, Cut { time, other, normal, is_at_the_meeting })
            })
        };
        let mut were_cut =
            cut_at(time, true, if is_mutual && approaches == [false; 2] { [true; 2] } else { approaches });
        if must_stop && were_cut == [false; 2] {
            // It was the rounding of an earlier cut that brought them together.
            were_cut = cut_at(0.0, false, [true; 2]);
        }
        for (slot, _) in meeting.pair.into_iter().zip(were_cut).filter(|&(_, was_cut)| was_cut) {
            visit_neighbours(serial, slot, |other| look(&mut self.queue, serial, notes, [slot, other]));
        }
    }

    pub fn memory(&self) -> usize {
        self.queue.capacity() * size_of::<Meeting>() + self.members.memory()
    }
}

/// Queues the first meeting of two bodies along their paths as they are now.
fn look(queue: &mut BinaryHeap<Reverse<Meeting>>, serial: &Serial<'_>, notes: &Notes, [a, b]: [u32; 2]) {
    let (bodies, pair @ [a, b]) = (serial.bodies(), [a.min(b), a.max(b)]);
    if !can_be_cut(bodies, notes, a, b) && !can_be_cut(bodies, notes, b, a) {
        return;
    }
    let (touch, mut still_a, mut still_b) = (serial.scene().tolerance(bodies.at(a).wide()).touch, None, None);
    let own = (&bodies.get(a).shape, serial.paths.of_any(bodies, a, &mut still_a));
    let other = (&bodies.get(b).shape, serial.paths.of_any(bodies, b, &mut still_b));
    if let Some((time, normal)) = first_overlap(own, other, touch) {
        let (time_bits, cuts) = ((time.max(0.0) + 0.0).to_bits(), pair.map(|slot| notes.get(slot).cuts));
        queue.push(Reverse(Meeting { time_bits, pair, cuts, normal_bits: [normal.x, normal.y].map(f64::to_bits) }));
    }
}

/// Around a body's path, as far as it may stand on something or be stood on.
#[inline]
fn surroundings(serial: &Serial<'_>, slot: u32) -> Aabb {
    let margin = serial.scene().tolerance(serial.bodies().at(slot).wide()).ground;
    Rect::from(serial.bodies().bounds()[slot as usize]).grown(margin).narrow()
}

/// Visits the bodies near one's path that block it, or that it blocks.
pub(super) fn visit_neighbours(serial: &Serial<'_>, slot: u32, mut visit: impl FnMut(u32)) {
    let bodies = serial.bodies();
    bodies.visit(&surroundings(serial, slot), |other| {
        if bodies.is_blocked_by(slot, other) || bodies.is_blocked_by(other, slot) {
            visit(other);
        }
    });
}

/// Notes it if a walker stood on `below` when the step began. Of two such, the lower slot carries it.
pub(super) fn note_rider(serial: &Serial<'_>, notes: &mut Notes, rider: u32, below: u32) {
    let (scene, bodies) = (serial.scene(), serial.bodies());
    let body = bodies.get(rider);
    if body.response != Response::Walk || !bodies.is_blocked_by(rider, below) {
        return;
    }
    let (up, [own, other]) = (body.up(scene.up), [rider, below].map(|slot| serial.start(slot)));
    let middle = |slot: u32, at: DVec| at + (bodies.extent(slot).min.wide() + bodies.extent(slot).max.wide()) * 0.5;
    let tolerance = scene.tolerance(own.at);
    if (middle(rider, own.at) - middle(below, other.at)).dot(up) <= tolerance.ground {
        return;
    }
    let (mut own_room, mut other_room) = (Corners::new(), Corners::new());
    let lower = bodies.get(below).shape.hull(other.frame(), &mut other_room);
    let near = lower.separation(&body.shape.hull(own.frame(), &mut own_room));
    let stands = near.gap.abs() <= tolerance.ground && near.normal.dot(up) >= body.flatness();
    if stands
        && moving_solid_near(bodies, rider).is_none()
        && notes.get(rider).carrier.is_none_or(|known| below < known)
    {
        notes.edit(rider).carrier = Some(below);
    }
}

/// The first of the moving solids that may have carried or pushed a body.
pub(super) fn moving_solid_near(bodies: &Bodies, slot: u32) -> Option<u32> {
    let (bounds, mut first) = (bodies.bounds()[slot as usize], None::<u32>);
    if bodies.has_solids() {
        bodies.visit_solids(&bounds.grown(bounds.size() * MARGIN_FOR_SOLIDS), |solid| {
            if bodies.has(solid, Marks::SWEPT) && bodies.filters_meet(slot, solid) {
                first = Some(first.map_or(solid, |first| first.min(solid)));
            }
        });
    }
    first
}

/// A solid within this share of a body's size may be what it stands on.
const MARGIN_FOR_SOLIDS: f32 = 0.125;

fn can_be_cut(bodies: &Bodies, notes: &Notes, slot: u32, other: u32) -> bool {
    bodies.has(slot, Marks::SWEPT)
        && notes.get(slot).cut.is_none_or(|cut| cut.time > 0.0)
        && bodies.is_blocked_by(slot, other)
}

/// Ends a body's path at a meeting, and says whether that has made it any shorter.
fn cut(serial: &mut Serial<'_>, notes: &mut Notes, slot: u32, meeting: Cut) -> bool {
    let (bodies, path, note) = (serial.bodies(), serial.paths.of(slot), *notes.get(slot));
    if note.cut.is_some_and(|earlier| earlier.time <= meeting.time) {
        return false;
    }
    // Only of one straight move, made in time, is it known what is left.
    let is_straight = serial.state.moves.of(slot).len() == 1
        && (bodies.get(slot).shape.is_round() || path.end().angle == path.0[0].angle)
        && moving_solid_near(bodies, slot).is_none();
    let mut at_that_time = path.0.iter().filter(|keyframe| keyframe.time == meeting.time).map(|keyframe| keyframe.at);
    let is_a_jump = at_that_time.next().is_some_and(|first| at_that_time.any(|at| at != first));
    let cut = match is_straight && !is_a_jump && note.cuts < MAX_CUTS {
        true => meeting,
        false => Cut { time: 0.0, is_at_the_meeting: false, ..meeting },
    };
    let (goal, known) = (if note.cuts == 0 { path.end().at } else { note.goal }, serial.paths.known(bodies, slot));
    let kept = path.0.partition_point(|keyframe| keyframe.time < cut.time);
    let end = if cut.time > 0.0 { path.at(cut.time) } else { Keyframe { time: 0.0, ..path.0[0] } };
    let pose = match cut.time > 0.0 {
        true => rounded(&serial.scene(), slot, Keyframe { at: end.at.narrow_toward(cut.normal).wide(), ..end }),
        false => end.pose(),
    };
    let (bodies, paths) = (&mut serial.state.bodies, &mut *serial.paths);
    paths.repeat(slot, kept);
    paths.keyframes.push(end);
    let span = paths.claim(Known { grounded: None, ..known });
    paths.finish_with(bodies, slot, pose, span);
    bodies.marks[slot as usize].set(Marks::FLAGS, false);
    let note = notes.edit(slot);
    (note.progress, note.cut, note.goal) = (Progress::Held, Some(cut), goal);
    note.cuts += 1;
    true
}
