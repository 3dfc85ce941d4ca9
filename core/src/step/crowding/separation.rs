//! Moves overlapping bodies apart, by shares that follow their masses.
//!
//! Each pair's gap is taken as linear in the two displacements, and all are relaxed a fixed number of times. Only then
//! is each body swept, once.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::neighbourhood::{Neighbourhood, Tools};
use super::serial::Serial;
use crate::body::{Bodies, Response};
use crate::broad::{Pair, sort_pairs};
use crate::buffer::{bytes, in_strands};
use crate::geometry::Corners;
use crate::math::{DVec, Rotation};

/// The passes over all the pairs.
const RELAXATIONS: usize = 7;
/// Going this much too far in each pass spreads a push through a crowd in fewer of them.
const OVER_RELAXATION: f64 = 1.5;
/// How many pairs are kept for each body. Bodies packed tighter than that part over several steps.
const PAIRS_PER_BODY: usize = 16;
/// Bodies within this share of their size of each other may be pushed together.
const MARGIN: f32 = 0.0625;
/// Bodies on one spot leave it at multiples of this many degrees, no two of which are alike.
const GOLDEN_ANGLE: f64 = 137.507_764;

/// Two bodies, by their ranks among those that separate.
#[derive(Clone, Copy, Debug)]
struct Contact {
    a: u32,
    b: u32,
    /// Out of `b`.
    normal: DVec,
    gap: f64,
    /// How much of a change in the gap falls to `a`.
    share: f64,
    /// How far the two have been moved apart.
    pushed: f64,
}

#[derive(Debug, Default)]
pub(super) struct Separation {
    members: Neighbourhood,
    /// By rank.
    displacements: Vec<DVec>,
    pairs: Vec<Pair>,
    spare: Vec<Pair>,
    contacts: Vec<Contact>,
}

impl Separation {
    /// `separating` has the layers that any body separates from.
    pub fn run(&mut self, serial: &mut Serial<'_>, separating: u32, tools: Tools<'_>) {
        self.find_pairs(serial.bodies(), separating, tools);
        self.measure(serial.bodies());
        self.relax();
        for (&slot, &by) in self.members.slots.iter().zip(&self.displacements).filter(|&(_, &by)| by != DVec::ZERO) {
            let (schedule, blocked_by) = (serial.rest_of_step(slot), serial.bodies().get(slot).blocked_by());
            let outcome = serial.attempt(slot, blocked_by, |mover, _, (_, pool)| mover.displace(by, schedule, pool));
            serial.commit_if_moved(slot, &outcome);
        }
    }

    fn find_pairs(&mut self, bodies: &Bodies, separating: u32, (simd, scratch): Tools<'_>) {
        let Self { members, pairs, spare, .. } = self;
        let mask = |slot: u32| bodies.get(slot).extra().among.separate_mask;
        let takes_part = |&slot: &u32| {
            let filter = bodies.filter(slot);
            filter.level_mask() != 0 && (filter.layer & separating) | mask(slot) != 0 && bodies.get(slot).is_movable()
        };
        let reach = |slot: u32| bodies.extent(slot).grown(bodies.extent(slot).size() * MARGIN).shifted(bodies.at(slot));
        members.fill(bodies.living().filter(takes_part).map(|slot| (slot, reach(slot))), scratch);
        pairs.clear();
        members.visit_pairs(simd, |ranks| {
            let [a, b] = ranks.map(|rank| members.slots[rank as usize]);
            if (mask(a) & bodies.filter(b).layer) | (mask(b) & bodies.filter(a).layer) != 0 && bodies.interact(a, b) {
                pairs.push(Pair::new(ranks[0], ranks[1]));
            }
            if pairs.len() < PAIRS_PER_BODY * members.slots.len() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        sort_pairs(pairs, spare, members.slots.len());
    }

    fn measure(&mut self, bodies: &Bodies) {
        self.contacts.clear();
        for index in in_strands(self.pairs.len()) {
            let (a, b) = self.pairs[index].slots();
            let (own, other) = (self.members.slots[a as usize], self.members.slots[b as usize]);
            let (normal, gap) = match bodies.at(own) == bodies.at(other) {
                true => scatter(bodies, own, other, a + b - 1),
                false => separation(bodies, own, other),
            };
            let share = mass(bodies, other) / (mass(bodies, own) + mass(bodies, other));
            self.contacts.push(Contact { a, b, normal, gap, share, pushed: 0.0 });
        }
    }

    fn relax(&mut self) {
        self.displacements.clear();
        self.displacements.resize(self.members.slots.len(), DVec::ZERO);
        for pass in 1..=RELAXATIONS {
            // The last pass goes just far enough, so that two bodies alone end touching.
            let strength = if pass < RELAXATIONS { OVER_RELAXATION } else { 1.0 };
            for contact in &mut self.contacts {
                let (a, b) = (contact.a as usize, contact.b as usize);
                let gap = contact.gap + (self.displacements[a] - self.displacements[b]).dot(contact.normal);
                let push = if -gap * strength > -contact.pushed { -gap * strength } else { -contact.pushed };
                contact.pushed += push;
                self.displacements[a] += contact.normal * (push * contact.share);
                self.displacements[b] -= contact.normal * (push * (1.0 - contact.share));
            }
        }
    }

    pub fn memory(&self) -> usize {
        let Self { members, displacements, pairs, spare, contacts } = self;
        members.memory() + bytes(displacements) + bytes(pairs) + bytes(spare) + bytes(contacts)
    }
}

/// The normal out of `other`, and the gap along it.
#[inline(always)]
fn separation(bodies: &Bodies, own: u32, other: u32) -> (DVec, f64) {
    if let Some(reach) = bodies.get(own).shape.reach_of_circles(&bodies.get(other).shape) {
        let away = bodies.at(own).wide() - bodies.at(other).wide();
        return (away * (1.0 / away.length()), away.length() - reach);
    }
    let near = bodies.hull(other, &mut Corners::new()).separation(&bodies.hull(own, &mut Corners::new()));
    (near.normal, near.gap)
}

/// The same for two bodies on one spot, each pair of which parts in its own direction, so that a heap forms no line.
#[inline(never)]
fn scatter(bodies: &Bodies, own: u32, other: u32, turns: u32) -> (DVec, f64) {
    let normal = Rotation::from_degrees(GOLDEN_ANGLE * f64::from(turns) % 360.0).apply(DVec::new(1.0, 0.0));
    let reach = |slot: u32, way: DVec| bodies.hull(slot, &mut Corners::new()).reach(way);
    let (nearest, gap) = separation(bodies, own, other);
    if gap < 0.0 { (normal, -reach(own, -normal) - reach(other, normal)) } else { (nearest, gap) }
}

#[inline(always)]
fn mass(bodies: &Bodies, slot: u32) -> f64 {
    let body = bodies.get(slot);
    if body.response == Response::Ball { body.extra().ball.mass } else { body.extra().among.mass }.into()
}
