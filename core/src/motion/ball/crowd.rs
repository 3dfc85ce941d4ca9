//! Sorts balls into crowds that may hit each other in a substep, and so must fly together.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::Flying;
use crate::body::Bodies;
use crate::broad::{Rows, RowsScratch, SimdLevel};
use crate::buffer::bytes;
use crate::math::{Aabb, DVec};

/// How many pairs are looked at for each ball. Balls packed tighter than that overlap until they have spread.
const PAIRS_PER_BALL: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Crowds {
    bounds: Vec<Aabb>,
    rows: Rows,
    /// For each ball, another with a lower index in its crowd, or itself.
    leaders: Vec<usize>,
    members: Vec<usize>,
    pairs: Vec<(usize, usize)>,
}

impl Crowds {
    pub fn gather(
        &mut self,
        bodies: &Bodies,
        balls: &[Flying],
        seconds: f64,
        simd: SimdLevel,
        scratch: &mut RowsScratch,
    ) {
        let Self { bounds, rows, leaders, members, pairs } = self;
        // A ball that is struck can leave faster than it came, and any way.
        let reach = |ball: &Flying| DVec::splat(ball.radius * 1.25 + ball.velocity.length() * seconds * 1.5);
        let collides = |ball: &Flying| bodies.get(ball.slot).extra().ball.hits_balls;
        bounds.clear();
        bounds.extend(balls.iter().map(|ball| match collides(ball) {
            true => Aabb::rounded(ball.at - reach(ball), ball.at + reach(ball)),
            false => Aabb::EMPTY,
        }));
        rows.build(bounds, 0..balls.len() as u32, scratch);
        pairs.clear();
        let mut effort = PAIRS_PER_BALL * balls.len();
        let _ = rows.pairs(simd, &mut |firsts, seconds| {
            firsts.iter().zip(seconds).try_for_each(|(&a, &b)| {
                let (a, b) = (a.min(b) as usize, a.max(b) as usize);
                if bodies.interact(balls[a].slot, balls[b].slot) {
                    pairs.push((a, b));
                }
                effort -= 1;
                if effort == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })
        });
        if pairs.is_empty() {
            return;
        }

        leaders.clear();
        leaders.extend(0..balls.len());
        for &(a, b) in pairs.iter() {
            let (a, b) = (leader(leaders, a), leader(leaders, b));
            leaders[a.max(b)] = a.min(b);
        }
        (0..balls.len()).for_each(|ball| leaders[ball] = leaders[leaders[ball]]);
        members.clear();
        members.extend(0..balls.len());
        members.sort_unstable_by_key(|&ball| (leaders[ball], ball));
        pairs.sort_unstable_by_key(|&(a, b)| (leaders[a], a, b));
    }

    /// Visits each crowd's members and pairs. Most crowds are one ball.
    pub fn for_each(&self, balls: usize, mut visit: impl FnMut(&[usize], &[(usize, usize)])) {
        if self.pairs.is_empty() {
            return (0..balls).for_each(|ball| visit(&[ball], &[]));
        }
        let mut rest = &self.pairs[..];
        for members in self.members.chunk_by(|&a, &b| self.leaders[a] == self.leaders[b]) {
            let pairs;
            (pairs, rest) = rest.split_at(rest.partition_point(|&(a, _)| self.leaders[a] == members[0]));
            visit(members, pairs);
        }
    }

    pub fn memory(&self) -> usize {
        bytes(&self.bounds) + self.rows.memory() + bytes(&self.leaders) + bytes(&self.members) + bytes(&self.pairs)
    }
}

fn leader(leaders: &mut [usize], mut ball: usize) -> usize {
    while leaders[ball] != ball {
        leaders[ball] = leaders[leaders[ball]];
        ball = leaders[ball];
    }
    ball
}
