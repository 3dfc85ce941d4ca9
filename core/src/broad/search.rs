//! The ways to list pairs, each within a budget.

use alloc::vec::Vec;
use core::ops::ControlFlow;
use core::sync::atomic::{AtomicUsize, Ordering};

use super::lanes::meet;
use super::sweep::sweep;
use super::{Pair, Rows, RowsScratch, SimdLevel, with_lookahead};
use crate::buffer::{bytes, reserve};
use crate::crew::Crew;
use crate::math::Aabb;
use crate::prefetch::prefetch;

/// The fewest rectangles or pairs that are worth a thread.
const LEAST_EACH: usize = 4096;

/// Breaks if there are more pairs than the budget.
#[inline]
pub(super) fn within(budget: usize, pairs: &[Pair]) -> ControlFlow<()> {
    if pairs.len() > budget { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

#[derive(Debug, Default)]
pub(super) struct Search {
    pub simd: SimdLevel,
    pub crew: Crew,
    pub scratch: RowsScratch,
    spares: Vec<Vec<Pair>>,
}

impl Search {
    /// Files the rectangles with these ids in `rows`, and adds those that meet to `pairs`, in no useful order.
    pub fn sweep(
        &mut self,
        rows: &mut Rows,
        (bounds, ids): (&[Aabb], impl Iterator<Item = u32> + Clone),
        pairs: &mut Vec<Pair>,
        budget: usize,
    ) -> ControlFlow<()> {
        let (crew, simd) = (self.crew.sized_for(ids.size_hint().0, LEAST_EACH), self.simd);
        let total = AtomicUsize::new(pairs.len());
        crew.gather_parts(
            rows.deal(crew, bounds, ids, &mut self.scratch),
            pairs,
            &mut self.spares,
            |mut rows, pairs| {
                // Each row is swept as soon as it is sorted, while it is in the cache.
                let _ = sweep(&mut rows, simd, &mut |firsts, seconds| {
                    reserve(pairs, firsts.len());
                    pairs.extend(firsts.iter().zip(seconds).map(|(&a, &b)| Pair::new(a, b)));
                    let found = total.fetch_add(firsts.len(), Ordering::Relaxed) + firsts.len();
                    if found > budget { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                });
                rows.for_each(drop);
            },
        );
        within(budget, pairs)
    }

    /// Adds the `candidates` whose bounds meet to `pairs`, in order.
    #[inline(never)]
    pub fn retest(&mut self, bounds: &[Aabb], candidates: &[Pair], pairs: &mut Vec<Pair>) {
        const BATCH: usize = 128;
        let crew = self.crew.sized_for(candidates.len(), LEAST_EACH);
        crew.gather(candidates.len(), pairs, &mut self.spares, |run, pairs| {
            let mut kept = [Pair::default(); BATCH];
            for start in run.clone().step_by(BATCH) {
                let mut count = 0;
                for (pair, later) in with_lookahead(candidates, start..run.end.min(start + BATCH)) {
                    prefetch(bounds, later);
                    let (a, b) = pair.slots();
                    kept[count % BATCH] = pair;
                    count += usize::from(meet(&bounds[a as usize], &bounds[b as usize]));
                }
                reserve(pairs, count);
                pairs.extend_from_slice(&kept[..count]);
            }
        });
    }

    pub fn memory(&self) -> usize {
        self.scratch.memory() + self.spares.iter().map(bytes).sum::<usize>()
    }
}
