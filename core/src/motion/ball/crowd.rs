//! Sorts balls into crowds that may hit each other in a substep, and so must fly together.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::flying::Flying;
use crate::body::Bodies;
use crate::broad::{Pair, Rows, RowsScratch, SimdLevel, sort_pairs};
use crate::buffer::{bytes, set_len};
use crate::math::{Aabb, DVec, Rect};

/// How many pairs are kept for each ball. Balls packed tighter than that overlap until they have spread.
const PAIRS_PER_BALL: usize = 32;
/// A ball's pairs hold while it strays no further than this share of its radius, besides one substep's flight.
const SLACK: f64 = 0.25;
/// A ball that is struck can leave faster than it came, and any way.
const HEADROOM: f64 = 1.5;

/// Balls, by their indices, and those of them that may meet.
pub(super) struct Crowd<'a> {
    pub members: &'a [u32],
    /// Of ranks among the members of all the crowds.
    pairs: &'a [Pair],
    first_rank: u32,
}

impl Crowd<'_> {
    pub fn pair_count(&self) -> usize {
        self.pairs.len()
    }

    /// The places of one pair among the members.
    #[inline(always)]
    pub fn pair(&self, index: usize) -> (usize, usize) {
        let (a, b) = self.pairs[index].slots();
        ((a - self.first_rank) as usize, (b - self.first_rank) as usize)
    }

    /// The indices of the two balls of each pair.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        let pairs = (0..self.pairs.len()).map(|index| self.pair(index));
        pairs.map(|(a, b)| (self.members[a] as usize, self.members[b] as usize))
    }
}

/// Where a ball was when its pairs were found, and how far from there they hold.
#[derive(Clone, Copy, Debug)]
struct Leash {
    anchor: DVec,
    length: f64,
    radius: f64,
}

/// The balls are numbered by their place among those that collide.
#[derive(Debug, Default)]
pub(super) struct Crowds {
    leashes: Vec<Leash>,
    bounds: Vec<Aabb>,
    rows: Rows,
    /// For each ball, another with a lower number in its crowd, or itself.
    leaders: Vec<u32>,
    /// Each ball with its leader, crowd by crowd.
    order: Vec<Pair>,
    ranks: Vec<u32>,
    members: Vec<u32>,
    pairs: Vec<Pair>,
    spare: Vec<Pair>,
}

impl Crowds {
    pub fn forget(&mut self) {
        self.leashes.clear();
    }

    /// Finds the crowds among the `colliding` balls for the next `seconds`, unless the last ones still hold.
    pub fn update(
        &mut self,
        bodies: &Bodies,
        (balls, colliding): (&[Flying], &[u32]),
        seconds: f64,
        simd: SimdLevel,
        scratch: &mut RowsScratch,
    ) {
        let each = || colliding.iter().map(|&index| &balls[index as usize]);
        let holds = |(leash, ball): (&Leash, &Flying)| {
            let strays = |at: DVec| (at - leash.anchor).dot(at - leash.anchor) > leash.length * leash.length;
            !strays(ball.at) && !strays(ball.at + ball.velocity * (seconds * HEADROOM))
        };
        if !self.leashes.is_empty() && self.leashes.iter().zip(each()).all(holds) {
            return;
        }
        self.leashes.clear();
        self.leashes.extend(each().map(|ball| Leash {
            anchor: ball.at,
            length: ball.radius * SLACK + ball.velocity.length() * seconds * HEADROOM,
            radius: ball.radius,
        }));
        let slot = |number: u32| balls[colliding[number as usize] as usize].slot;
        self.find_pairs(|a, b| bodies.interact(slot(a), slot(b)), simd, scratch);
        self.group(colliding);
    }

    fn find_pairs(&mut self, interact: impl Fn(u32, u32) -> bool, simd: SimdLevel, scratch: &mut RowsScratch) {
        let Self { leashes, bounds, rows, pairs, .. } = self;
        bounds.clear();
        bounds
            .extend(leashes.iter().map(|leash| Rect::point(leash.anchor).grown(leash.radius + leash.length).narrow()));
        rows.build(bounds, 0..leashes.len() as u32, scratch);
        pairs.clear();
        let _ = rows.pairs(simd, &mut |firsts, seconds| {
            for (&a, &b) in firsts.iter().zip(seconds) {
                let (own, other) = (&leashes[a as usize], &leashes[b as usize]);
                let (away, reach) = (own.anchor - other.anchor, own.radius + own.length + other.radius + other.length);
                if away.dot(away) <= reach * reach && interact(a, b) {
                    pairs.push(Pair::new(a, b));
                }
                if pairs.len() >= PAIRS_PER_BALL * leashes.len() {
                    return ControlFlow::Break(());
                }
            }
            ControlFlow::Continue(())
        });
    }

    /// Joins the pairs into crowds, by union-find, and puts members and pairs in an order that no search has decided.
    fn group(&mut self, colliding: &[u32]) {
        let Self { leaders, order, ranks, members, pairs, spare, .. } = self;
        let numbers = 0..colliding.len() as u32;
        leaders.clear();
        leaders.extend(numbers.clone());
        for (a, b) in pairs.iter().map(|pair| pair.slots()) {
            let (a, b) = (leader(leaders, a), leader(leaders, b));
            leaders[a.max(b) as usize] = a.min(b);
        }
        order.clear();
        order.extend(numbers.map(|ball| Pair::new(leader(leaders, ball), ball)));
        order.sort_unstable();
        set_len(ranks, colliding.len());
        members.clear();
        for (rank, (_, ball)) in order.iter().map(|entry| entry.slots()).enumerate() {
            ranks[ball as usize] = rank as u32;
            members.push(colliding[ball as usize]);
        }
        for pair in pairs.iter_mut() {
            *pair = Pair::new(ranks[pair.slots().0 as usize], ranks[pair.slots().1 as usize]);
        }
        sort_pairs(pairs, spare, colliding.len());
    }

    /// Most crowds are one ball.
    pub fn iter(&self) -> impl Iterator<Item = Crowd<'_>> {
        let (mut first_rank, mut pairs) = (0, &self.pairs[..]);
        self.order.chunk_by(|a, b| a.slots().0 == b.slots().0).map(move |entries| {
            let end = first_rank + entries.len() as u32;
            let count = if entries.len() == 1 { 0 } else { pairs.partition_point(|pair| pair.slots().0 < end) };
            let members = &self.members[first_rank as usize..end as usize];
            let first_rank = core::mem::replace(&mut first_rank, end);
            Crowd { members, pairs: pairs.split_off(..count).unwrap_or_default(), first_rank }
        })
    }

    pub fn memory(&self) -> usize {
        let Self { leashes, bounds, rows, leaders, order, ranks, members, pairs, spare } = self;
        bytes(leashes)
            + bytes(bounds)
            + rows.memory()
            + bytes(leaders)
            + bytes(order)
            + bytes(ranks)
            + bytes(members)
            + bytes(pairs)
            + bytes(spare)
    }
}

fn leader(leaders: &mut [u32], mut ball: u32) -> u32 {
    while leaders[ball as usize] != ball {
        leaders[ball as usize] = leaders[leaders[ball as usize] as usize];
        ball = leaders[ball as usize];
    }
    ball
}
