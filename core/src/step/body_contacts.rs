//! Contacts between two bodies.
//!
//! Pairs that need a closer look get it in batches, so that their bodies can be fetched from memory side by side.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use super::event_writer::EventWriter;
use super::evidence::Evidence;
use super::meeting::meet;
use super::plans::{KEEP, LOOK, PLAIN, Plans, WAS_IN_CONTACT};
use crate::body::Marks;
use crate::broad::Pair;
use crate::buffer::reserve;
use crate::shape::{Polygon, Shape};

/// A small world would spend longer clearing a full batch than filling it.
const SMALL_BATCH: usize = 8;
const FULL_BATCH: usize = 128;
/// A world with fewer bodies than this gains nothing from fetching them early.
const FITS_IN_CACHE: usize = 2048;
/// Stands in the next contacts for a pair that proved not to be one.
const NO_CONTACT: Pair = Pair(0);
const PAST_THE_END: Pair = Pair(u64::MAX);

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
    events: &mut EventWriter<'_>,
) {
    plans.make(evidence, near, old);
    match near.len() + old.len() <= SMALL_BATCH {
        true => merge::<SMALL_BATCH>(evidence, [near, old], next, plans, events),
        false => merge::<FULL_BATCH>(evidence, [near, old], next, plans, events),
    }
}

fn merge<const BATCH: usize>(
    evidence: &Evidence<'_>,
    [near, old]: [&[Pair]; 2],
    next: &mut Vec<Pair>,
    plans: &Plans,
    events: &mut EventWriter<'_>,
) {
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
        if settle(evidence, &doubts[..doubt_count], kept, events) {
            next.extend_from_slice(kept);
        } else {
            next.extend(kept.iter().filter(|&&pair| pair != NO_CONTACT));
        }
    }
}

/// Records what became of the doubtful pairs, and strikes those that are no contacts from `kept`. Says whether all stand.
#[inline(never)]
fn settle(evidence: &Evidence<'_>, doubts: &[Doubt], kept: &mut [Pair], events: &mut EventWriter<'_>) -> bool {
    let (bodies, mut all_stand) = (evidence.scene.bodies, true);
    fetch(evidence, doubts);
    let has_room = events.has_room_for(doubts.len());
    for &Doubt { pair, plan, place } in doubts {
        let ((a, b), was_in_contact) = (pair.slots(), plan & WAS_IN_CONTACT != 0);
        let is_plain =
            (plan & PLAIN != 0) & (was_in_contact | (has_room & !bodies.has_families() & bodies.filters_meet(a, b)));
        if is_plain {
            events.enter_or_exit(bodies.target(a), bodies.target(b), was_in_contact);
        } else if !look(evidence, pair, was_in_contact, events) {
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
        paths.prefetch_keyframes(if is_new { slot } else { 0 });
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
fn look(evidence: &Evidence<'_>, pair: Pair, was_in_contact: bool, events: &mut EventWriter<'_>) -> bool {
    let (bodies, (a, b)) = (evidence.scene.bodies, pair.slots());
    let either = bodies.marks[a as usize] | bodies.marks[b as usize];
    let paths = (!was_in_contact && either.any(Marks::SWEPT)).then_some(evidence.paths);
    let can_meet = !either.any(Marks::GONE) && bodies.interact(a, b);
    let meeting = can_meet.then(|| meet(&evidence.scene, paths, a, b)).flatten();
    if meeting.is_none() && was_in_contact {
        events.exit(bodies.target(a), bodies.target(b));
    }
    meeting.is_some_and(|meeting| events.met(bodies.target(a), bodies.target(b), was_in_contact, meeting))
}
