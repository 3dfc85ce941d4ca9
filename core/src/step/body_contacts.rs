//! Contacts between two bodies.
//!
//! Most pairs are as they were, which their marks and bounds can show. The rest wait to be looked at in batches, so that
//! their bodies can be fetched from memory side by side.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use super::contacts::{Evidence, Ledger, Meeting};
use crate::body::{Bodies, Body, Marks};
use crate::broad::lanes::overlap_well;
use crate::broad::{Pair, with_lookahead};
use crate::buffer::{bytes, reserve, set_len};
use crate::geometry::{Corners, Nearest, box_overlap};
use crate::math::DVec;
use crate::motion::{Paths, first_overlap};
use crate::prefetch::prefetch;
use crate::scene::Scene;
use crate::shape::{Polygon, Shape};
use crate::surface::Role;

const BATCH: usize = 128;
const FITS_IN_CACHE: usize = 2048;
/// Stands in the next contacts for a pair that proved not to be one.
const NO_CONTACT: Pair = Pair(0);
const PAST_THE_END: Pair = Pair(u64::MAX);

// A plan is a set of these. Keeping them in bits lets the merge run with no branch to guess wrongly.
/// The pair goes in the next contacts, unless a closer look says otherwise.
const KEEP: u8 = 1;
/// It may have something to report.
const LOOK: u8 = 2;
/// Nothing but its filters can keep it from entering, or else it has parted. Either is reported bare.
const PLAIN: u8 = 4;
const WAS_IN_CONTACT: u8 = 8;

/// What to do with each pair, as far as marks and bounds tell.
#[derive(Debug, Default)]
pub(super) struct Plans {
    /// For each pair that is near: if it was not in contact, and if it was.
    near: Vec<[u8; 2]>,
    /// For each old contact, if it is not near.
    old: Vec<u8>,
}

impl Plans {
    #[inline(never)]
    fn make(&mut self, evidence: &Evidence<'_>, near: &[Pair], old: &[Pair]) {
        let (bounds, report) = (evidence.scene.bodies.bounds(), evidence.settings.report);
        let marks = &evidence.scene.bodies.marks[..bounds.len()];
        let least_depth = evidence.scene.tolerance(DVec::ZERO).seam as f32;
        let (stay, enter) = (if report.stays { LOOK } else { 0 }, if report.normals { 0 } else { PLAIN });
        let when = |condition: bool, plan: u8| u8::from(condition) * plan;
        set_len(&mut self.near, near.len());
        for (plans, (pair, later)) in self.near.iter_mut().zip(with_lookahead(near, 0..near.len())) {
            prefetch(bounds, later);
            prefetch(marks, later);
            let (a, b) = (pair.slots().0 as usize, pair.slots().1 as usize);
            let (either, both) = (marks[a] | marks[b], marks[a].only(marks[b]));
            let surely = both.any(Marks::BOX) & overlap_well(&bounds[a], &bounds[b], least_depth);
            let (changed, plainly) = (either.any(Marks::CHANGED), surely & !either.any(Marks::SWEPT));
            let doubtful = changed & (!surely | either.any(Marks::REFILTERED));
            *plans = [
                when(changed, KEEP | LOOK) | when(plainly, enter),
                WAS_IN_CONTACT | KEEP | stay | when(doubtful, LOOK),
            ];
        }
        // The broad phase may leave out a pair in which neither body has changed. Any other has parted.
        let [parted, resting] = [LOOK | PLAIN, KEEP | stay].map(|plan| plan | WAS_IN_CONTACT);
        set_len(&mut self.old, old.len());
        if evidence.near_is_whole {
            return self.old.fill(parted);
        }
        for (plan, (a, b)) in self.old.iter_mut().zip(old.iter().map(|pair| pair.slots())) {
            *plan = if (marks[a as usize] | marks[b as usize]).any(Marks::CHANGED) { parted } else { resting };
        }
    }

    pub fn memory(&self) -> usize {
        bytes(&self.near) + bytes(&self.old)
    }
}

/// A pair to be looked at.
#[derive(Clone, Copy, Default)]
struct Doubt {
    pair: Pair,
    plan: u8,
    /// Among those that its batch keeps.
    place: u8,
}

/// Merges the pairs that are `near` with the `old` contacts, into the `next` ones.
pub(super) fn update(
    evidence: &Evidence<'_>,
    [near, old]: [&[Pair]; 2],
    next: &mut Vec<Pair>,
    plans: &mut Plans,
    ledger: &mut Ledger<'_>,
) {
    plans.make(evidence, near, old);
    let (near_plans, old_plans) = (&plans.near[..near.len()], &plans.old[..old.len()]);
    let (mut kept, mut doubts) = ([NO_CONTACT; BATCH], [Doubt::default(); BATCH]);
    let (mut in_near, mut in_old) = (0, 0);
    while in_near < near.len() || in_old < old.len() {
        let (mut kept_count, mut doubt_count) = (0, 0);
        // Each turn takes from one list or both, so there are at least as many turns left as the longer has pairs.
        for _ in 0..BATCH.min((near.len() - in_near).max(old.len() - in_old)) {
            let (a, a_plans) = near.get(in_near).map_or((PAST_THE_END, &[0; 2]), |&pair| (pair, &near_plans[in_near]));
            let (b, b_plan) = old.get(in_old).map_or((PAST_THE_END, 0), |&pair| (pair, old_plans[in_old]));
            let (pair, plan) = select_unpredictable(a <= b, (a, a_plans[usize::from(a == b)]), (b, b_plan));
            kept[kept_count % BATCH] = pair;
            doubts[doubt_count % BATCH] = Doubt { pair, plan, place: kept_count as u8 };
            // This loop waits on its own comparisons, which leaves time to fetch what the next will read.
            evidence.scene.bodies.prefetch_tag(select_unpredictable(plan & LOOK != 0, pair.slots().1, 0));
            kept_count += usize::from(plan & KEEP != 0);
            doubt_count += usize::from(plan & LOOK != 0);
            (in_near, in_old) = (in_near + usize::from(a <= b), in_old + usize::from(b <= a));
        }
        let kept = &mut kept[..kept_count];
        reserve(next, kept.len());
        if settle(evidence, &doubts[..doubt_count], kept, ledger) {
            next.extend_from_slice(kept);
        } else {
            next.extend(kept.iter().filter(|&&pair| pair != NO_CONTACT));
        }
    }
}

/// Records what became of the doubtful pairs, and strikes those that are no contacts from `kept`. Says whether all stand.
#[inline(never)]
fn settle(evidence: &Evidence<'_>, doubts: &[Doubt], kept: &mut [Pair], ledger: &mut Ledger<'_>) -> bool {
    let (bodies, mut all_stand) = (evidence.scene.bodies, true);
    fetch(evidence, doubts);
    let has_room = ledger.has_room_for(doubts.len());
    for &Doubt { pair, plan, place } in doubts {
        let ((a, b), was_in_contact) = (pair.slots(), plan & WAS_IN_CONTACT != 0);
        let is_plain =
            (plan & PLAIN != 0) & (was_in_contact | (has_room & !bodies.has_families() & bodies.filters_meet(a, b)));
        if is_plain {
            ledger.enter_or_exit(bodies.target(a), bodies.target(b), was_in_contact);
        } else if !look(evidence, pair, was_in_contact, ledger) {
            (kept[usize::from(place)], all_stand) = (NO_CONTACT, false);
        }
    }
    all_stand
}

/// Asks for what a look at these pairs will read, in waves, since each says where the next is.
#[inline]
fn fetch(Evidence { scene, paths, .. }: &Evidence<'_>, doubts: &[Doubt]) {
    if scene.bodies.len() < FITS_IN_CACHE || doubts.iter().fold(PLAIN, |all, doubt| all & doubt.plan) == PLAIN {
        return;
    }
    let close = doubts.iter().filter(|doubt| doubt.plan & PLAIN == 0);
    let slots = close.map(|doubt| (doubt.pair.slots().1, doubt.plan & WAS_IN_CONTACT == 0));
    for (slot, is_new) in slots.clone() {
        scene.bodies.prefetch_place(slot);
        paths.prefetch_span(if is_new { slot } else { 0 });
    }
    for (slot, is_new) in slots.clone() {
        scene.bodies.prefetch_record(slot);
        paths.prefetch_knots(if is_new { slot } else { 0 });
    }
    let others = slots.map(|(slot, _)| slot).filter(|&slot| !scene.bodies.has(slot, Marks::BOX | Marks::GONE));
    let polygons = others.filter_map(|slot| match &scene.bodies.get(slot).shape {
        Shape::Polygon(polygon) => Some(polygon),
        _ => None,
    });
    polygons.clone().for_each(Polygon::prefetch);
    polygons.for_each(Polygon::prefetch_corners);
}

/// Records what became of a pair whose bounds meet, and says whether it is in contact now.
#[inline(never)]
fn look(evidence: &Evidence<'_>, pair: Pair, was_in_contact: bool, ledger: &mut Ledger<'_>) -> bool {
    let (bodies, (a, b)) = (evidence.scene.bodies, pair.slots());
    let either = bodies.marks[a as usize] | bodies.marks[b as usize];
    let paths = (!was_in_contact && either.any(Marks::SWEPT)).then_some(evidence.paths);
    let can_meet = !either.any(Marks::GONE) && bodies.interact(a, b);
    let meeting = can_meet.then(|| meet(&evidence.scene, paths, a, b)).flatten();
    if meeting.is_none() && was_in_contact {
        ledger.exit(bodies.target(a), bodies.target(b));
    }
    meeting.is_some_and(|meeting| ledger.met(bodies.target(a), bodies.target(b), was_in_contact, meeting))
}

/// How two bodies overlap now or, given their paths, did on the way.
fn meet(scene: &Scene<'_>, paths: Option<&Paths>, a: u32, b: u32) -> Option<Meeting> {
    let bodies = scene.bodies;
    let touch = scene.tolerance(DVec::new(bodies.at(a).wide().longest(), bodies.at(b).wide().longest())).touch;
    let now = overlap(bodies, a, b, touch);
    let on_the_way = paths.and_then(|paths| overlap_on_the_way(bodies, paths, a, b, touch));
    let time = on_the_way.map_or(if paths.is_some() { 1.0 } else { 0.0 }, |(time, _)| time);
    match now {
        Some(now) => Some(Meeting { normal: now.normal, depth: Some(-now.gap), time }),
        None => on_the_way.map(|(_, normal)| Meeting { normal, depth: None, time }),
    }
}

#[inline]
fn overlap(bodies: &Bodies, a: u32, b: u32, touch: f64) -> Option<Nearest> {
    if bodies.has(a, Marks::BOX) && bodies.has(b, Marks::BOX) {
        let reach = bodies.extent(b).max.wide() + bodies.extent(a).max.wide();
        return box_overlap(bodies.at(a).wide() - bodies.at(b).wide(), reach, touch);
    }
    bodies.hull(b, &mut Corners::new()).overlap(&bodies.hull(a, &mut Corners::new()), touch)
}

fn overlap_on_the_way(bodies: &Bodies, paths: &Paths, a: u32, b: u32, touch: f64) -> Option<(f64, DVec)> {
    let (body_a, body_b) = (bodies.get(a), bodies.get(b));
    if kept_apart(bodies, body_a, body_b) || kept_apart(bodies, body_b, body_a) {
        return None;
    }
    let (mut still_a, mut still_b) = (None, None);
    let (path_a, path_b) = (paths.of_any(bodies, a, &mut still_a), paths.of_any(bodies, b, &mut still_b));
    first_overlap((&body_a.shape, path_a), (&body_b.shape, path_b), touch)
}

/// Whether one body blocks the other. They did not move at the same time, so their paths cannot be compared.
fn kept_apart(bodies: &Bodies, blocker: &Body, blocked: &Body) -> bool {
    let bounce = blocker.extra().ball.hits_balls && blocked.extra().ball.hits_balls;
    let blocks =
        blocker.role() == Role::Solid || (blocker.role() == Role::OneWay && bodies.has(blocker.slot, Marks::SWEPT));
    bounce || (blocks && blocked.is_blocked())
}
