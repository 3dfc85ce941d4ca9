//! Circles among the statics, which is what most batches of overlaps are.

use alloc::vec::Vec;

use fearless_simd::Simd;

use super::results::{best_of_each, order};
use super::{Overlap, Query, Want};
use crate::events::Target;
use crate::geometry::{Gap, Hull};
use crate::level::{Piece, Shortlist};
use crate::math::{DVec, Vec2};
use crate::surface::Role;

impl Query<'_> {
    /// How a circle lies to a piece, and whether that is an overlap which this query sees. Writing the answer and taking
    /// it back is quicker than a wrong guess at whether to write it.
    #[inline(always)]
    pub(super) fn circle_on<S: Simd>(&self, simd: S, (centre, radius): (Vec2, f32), piece: &Piece) -> (Overlap, bool) {
        let (scene, centre, hull) = (&self.scene, centre.wide(), self.scene.level.hull(piece));
        let radius = hull.radius + f64::from(radius);
        let Gap { gap, normal } = match (Hull { radius, ..hull }).gap_in_lanes(simd, centre) {
            Some(gap) => gap,
            None => self.gap_of_any(piece, centre, radius),
        };
        let overlaps = (gap < -scene.tolerance(centre).touch) & scene.sees(piece, self.filter.mask);
        (Overlap::new(piece.target(), piece.role, normal, gap), overlaps)
    }

    #[inline(never)]
    fn gap_of_any(&self, piece: &Piece, centre: DVec, radius: f64) -> Gap {
        Hull { radius, ..self.scene.level.hull(piece) }.gap(centre)
    }

    /// Answers a group of circles that are all listed, and can meet nothing but statics. Writes where each one's
    /// overlaps end in `found`.
    ///
    /// Each test is one long chain of arithmetic. In a flat loop, with no branch on how many pieces a circle has, the
    /// processor works on several chains at once.
    #[inline(always)]
    pub(super) fn overlap_circles<S: Simd>(
        &self,
        simd: S,
        (circles, shortlist): (&[(Vec2, f32)], &Shortlist<'_>),
        want: Want,
        (found, ends): (&mut Vec<Overlap>, &mut Vec<u32>),
    ) {
        let (start, mut counts) = (found.len(), [0u32; Shortlist::GROUP]);
        found.resize(start + shortlist.len(), Overlap::new(Target::of_tile(0, [0; 2]), Role::Trigger, DVec::ZERO, 0.0));
        let (room, mut next) = (&mut found[..], start);
        shortlist.visit_all(
            #[inline(always)]
            |query, piece| {
                let overlaps;
                (room[next], overlaps) = self.circle_on(simd, circles[query], piece);
                next += usize::from(overlaps);
                counts[query] += u32::from(overlaps);
            },
        );

        let (mut next, mut end) = (start, start);
        ends.extend(counts[..circles.len()].iter().map(|&count| {
            let own = next..next + count as usize;
            let kept = if count > 1 { keep_wanted(&mut room[own.clone()], want) } else { own.len() };
            if end != next {
                room.copy_within(next..next + kept, end);
            }
            (next, end) = (own.end, end + kept);
            end as u32
        }));
        found.truncate(end);
    }
}

/// Puts what is wanted of one query's overlaps first, and says how many that is.
#[inline(never)]
fn keep_wanted(overlaps: &mut [Overlap], want: Want) -> usize {
    let count = best_of_each(overlaps);
    order(&mut overlaps[..count]);
    if want == Want::All { count } else { 1 }
}
