//! The choice of a ray's first hit.

use super::meet::Met;
use crate::events::Target;
use crate::math::DVec;
use crate::query::Want;

/// The earliest hit so far.
#[derive(Clone, Copy)]
pub(super) struct First {
    pub by: DVec,
    pub best: Option<(Met, Target)>,
}

impl First {
    #[inline]
    pub fn wanted(&self) -> f64 {
        self.best.as_ref().map_or(1.0, |(met, _)| met.t)
    }

    #[inline]
    pub fn settles(&self, want: Want) -> bool {
        want == Want::Any && self.best.is_some()
    }

    #[inline(always)]
    pub fn offer(&mut self, met: Met, b: Target) -> f64 {
        if self
            .best
            .as_ref()
            .is_none_or(|best| met.t < best.0.t || met.t == best.0.t && Self::wins_tie(self.by, (met, b), *best))
        {
            self.best = Some((met, b));
        }
        self.wanted()
    }

    #[cold]
    fn wins_tie(by: DVec, new: (Met, Target), best: (Met, Target)) -> bool {
        // The normal comes last so that the order of the search decides nothing.
        let rank = |(met, b): (Met, Target)| {
            (met.normal != DVec::ZERO, met.normal.dot(by), b, met.normal.x, met.normal.y, met.other != DVec::ZERO)
        };
        rank(new) < rank(best)
    }
}
