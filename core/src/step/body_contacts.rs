//! Contacts between two bodies.

use alloc::vec::Vec;

use super::contacts::{Ledger, Meeting};
use crate::body::{Bodies, Body, Marks};
use crate::broad::Pair;
use crate::geometry::Corners;
use crate::math::{Aabb, DVec};
use crate::motion::{Paths, first_overlap};
use crate::scene::Scene;
use crate::surface::Role;

/// Merges the pairs that are `near` with the `old` contacts, into the `next` ones.
pub(super) fn update(
    scene: &Scene<'_>,
    paths: &Paths,
    near: &[Pair],
    mut old: &[Pair],
    next: &mut Vec<Pair>,
    ledger: &mut Ledger<'_>,
) {
    let bodies = scene.bodies;
    let (bounds, marks) = (bodies.bounds(), &bodies.marks[..bodies.bounds().len()]);
    let least_depth = scene.tolerance(DVec::ZERO).seam as f32;
    for &pair in near {
        while let Some((&ended, rest)) = old.split_first().filter(|&(&first, _)| first < pair) {
            exit(scene, ended, ledger);
            old = rest;
        }
        let was_in_contact = old.first() == Some(&pair);
        old = &old[usize::from(was_in_contact)..];

        // Most pairs are as they were, which their marks and bounds can show without a look at the bodies.
        let (a, b) = (pair.slots().0 as usize, pair.slots().1 as usize);
        let (either, both) = (marks[a] | marks[b], marks[a].only(marks[b]));
        let surely_overlap = both.any(Marks::BOX) & overlap_well(&bounds[a], &bounds[b], least_depth);
        let surely_stay = was_in_contact & surely_overlap & !either.any(Marks::REFILTERED);
        let is_as_it_was = !either.any(Marks::CHANGED) | surely_stay;
        let in_contact = if is_as_it_was & !(was_in_contact & ledger.report.stays) {
            was_in_contact
        } else {
            look_closer(scene, paths, Candidate { pair, either, was_in_contact, surely_overlap }, ledger)
        };
        if in_contact {
            next.push(pair);
        }
    }
    old.iter().for_each(|&ended| exit(scene, ended, ledger));
}

struct Candidate {
    pair: Pair,
    /// The marks of both bodies together.
    either: Marks,
    was_in_contact: bool,
    surely_overlap: bool,
}

/// Records what became of a pair, and says whether it is in contact now.
#[inline]
fn look_closer(scene: &Scene<'_>, paths: &Paths, candidate: Candidate, ledger: &mut Ledger<'_>) -> bool {
    let Candidate { pair, either, was_in_contact, surely_overlap } = candidate;
    let ((a, b), sweep) = (pair.slots(), !was_in_contact && either.any(Marks::SWEPT));
    let meeting = if either.any(Marks::GONE) || !scene.bodies.interact(a, b) {
        None
    } else if surely_overlap && !sweep && !ledger.report.normals {
        Some(Meeting { normal: DVec::ZERO, depth: Some(0.0), time: 0.0 })
    } else {
        meet(scene, sweep.then_some(paths), a, b)
    };
    if meeting.is_none() && was_in_contact {
        exit(scene, pair, ledger);
    }
    meeting.is_some_and(|meeting| ledger.met(scene.bodies.target(a), scene.bodies.target(b), was_in_contact, meeting))
}

#[inline]
fn exit(scene: &Scene<'_>, pair: Pair, ledger: &mut Ledger<'_>) {
    let (a, b) = pair.slots();
    ledger.exit(scene.bodies.target(a), scene.bodies.target(b));
}

/// Whether two rectangles overlap by so much that no rounding or tolerance can matter.
#[inline]
fn overlap_well(a: &Aabb, b: &Aabb, least_depth: f32) -> bool {
    let (own, other) = ([a.max.x, a.max.y, b.max.x, b.max.y], [b.min.x, b.min.y, a.min.x, a.min.y]);
    let sizes: [f32; 4] = core::array::from_fn(|side| own[side].abs() + other[side].abs());
    let margin = least_depth + ((sizes[0] + sizes[2]) + (sizes[1] + sizes[3])) * (2.0 * f32::EPSILON);
    (0..4).fold(true, |all, side| all & (own[side] - other[side] > margin))
}

/// How two bodies overlap now or, given their paths, did on the way.
fn meet(scene: &Scene<'_>, paths: Option<&Paths>, a: u32, b: u32) -> Option<Meeting> {
    let bodies = scene.bodies;
    let (mut room_a, mut room_b) = (Corners::new(), Corners::new());
    let (hull_a, hull_b) = (bodies.hull(a, &mut room_a), bodies.hull(b, &mut room_b));
    let touch = scene.tolerance(DVec::new(hull_a.at.longest(), hull_b.at.longest())).touch;
    let now = hull_b.overlap(&hull_a, touch);
    let (body_a, body_b) = (bodies.get(a), bodies.get(b));
    let on_the_way = paths
        .filter(|_| !kept_apart(bodies, body_a, body_b) && !kept_apart(bodies, body_b, body_a))
        .and_then(|paths| {
            let (mut still_a, mut still_b) = (None, None);
            let (path_a, path_b) = (paths.of_any(bodies, a, &mut still_a), paths.of_any(bodies, b, &mut still_b));
            first_overlap((&body_a.shape, path_a), (&body_b.shape, path_b), touch)
        });
    let time = on_the_way.map_or(if paths.is_some() { 1.0 } else { 0.0 }, |(time, _)| time);
    match now {
        Some(now) => Some(Meeting { normal: now.normal, depth: Some(-now.gap), time }),
        None => on_the_way.map(|(_, normal)| Meeting { normal, depth: None, time }),
    }
}

/// Whether one body blocks the other. They did not move at the same time, so their paths cannot be compared.
fn kept_apart(bodies: &Bodies, blocker: &Body, blocked: &Body) -> bool {
    let bounce = blocker.extra().ball.hits_balls && blocked.extra().ball.hits_balls;
    let blocks =
        blocker.role() == Role::Solid || (blocker.role() == Role::OneWay && bodies.has(blocker.slot, Marks::SWEPT));
    bounce || (blocks && blocked.is_blocked())
}
