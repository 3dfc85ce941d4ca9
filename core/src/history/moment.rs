//! Finding the bodies at a time in the past.

use alloc::vec::Vec;

use super::{Look, Past, Spot, Traits};
use crate::broad::{Rows, RowsScratch};
use crate::buffer::bytes;
use crate::lazy::LazyIndex;
use crate::math::{Aabb, DVec, Frame, Pose, Vec2, floor};
use crate::shape::Shape;

/// Building an index of one tick costs about this many scans of it.
const SCANS_PER_BUILD: u32 = 4;

/// The bodies at one time within a [`History`](super::History).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment<'a> {
    before: Option<&'a Past>,
    after: Option<&'a Past>,
    share: f64,
}

/// How one body goes from one tick to the next. One that was removed or teleported stays where it last was.
#[derive(Clone, Copy, Debug)]
struct Passage {
    /// Where its look is in the earlier tick.
    page: u32,
    place: u32,
    from: Vec2,
    to: Pose,
}

/// Every body's passage between two ticks, filed by the bounds of its whole way.
#[derive(Debug)]
pub(super) struct Swept {
    passages: Vec<Passage>,
    rows: Rows,
}

impl Swept {
    fn new<'a>(passages: impl Iterator<Item = (&'a Look, Passage)>) -> Self {
        let bounds = |look: &Look, &Passage { from, to, .. }: &Passage| {
            around(from.wide(), look).union(&around(to.at.wide(), look))
        };
        let (bounds, passages): (Vec<_>, Vec<_>) = passages.map(|(look, way)| (bounds(look, &way), way)).unzip();
        let mut rows = Rows::default();
        rows.build(&bounds, 0..bounds.len() as u32, &mut RowsScratch::default());
        Self { passages, rows }
    }

    pub fn memory(&self) -> usize {
        bytes(&self.passages) + self.rows.memory()
    }
}

/// The bounds of a body at any angle.
#[inline]
fn around(at: DVec, look: &Look) -> Aabb {
    let reach = DVec::splat(look.reach.into());
    Aabb::rounded(at - reach, at + reach)
}

impl<'a> Moment<'a> {
    /// The time that is `share` of the way from one tick to the next, if there is a next.
    pub(super) fn new(before: Option<&'a Past>, after: Option<&'a Past>, share: f64) -> Self {
        Self { before, after, share }
    }

    fn index(&self) -> Option<&'a LazyIndex<Swept>> {
        self.after.map(|after| &after.arriving).or(self.before.map(|before| &before.resting))
    }

    /// The side of a square that is cheap to [`visit`](Self::visit), unless every area costs the same.
    pub fn grain(&self) -> Option<f64> {
        Some(self.index()?.get()?.rows.grain())
    }

    /// Visits the bodies that may meet `area`, once each, in no fixed order.
    pub fn visit(&self, area: &Aabb, mut visit: impl FnMut(&Traits, &Shape, Frame)) {
        let (Some(before), Some(index)) = (self.before, self.index()) else { return };
        let mut consider = |look: &Look, Passage { from, to, .. }: Passage| {
            let at = from.wide() + (to.at.wide() - from.wide()) * self.share;
            if around(at, look).meets(area) {
                let turn = f64::from(to.angle) - f64::from(look.angle);
                let short_way = turn - 360.0 * floor(turn / 360.0 + 0.5) as f64;
                visit(&look.traits, &look.shape, Frame::new(at, f64::from(look.angle) + short_way * self.share));
            }
        };
        match index.for_search(before.spots.len(), SCANS_PER_BUILD, || Swept::new(self.passages(before))) {
            Some(Swept { passages, rows }) => rows.visit(area, |rank| {
                let passage = passages[rank as usize];
                consider(&before.looks[passage.page as usize][passage.place as usize], passage);
            }),
            None => self.passages(before).for_each(|(look, passage)| consider(look, passage)),
        }
    }

    fn passages(&self, before: &'a Past) -> impl Iterator<Item = (&'a Look, Passage)> {
        let pages = before.looks.iter().zip(0..);
        let looks = pages.flat_map(|(looks, page)| looks.iter().zip(0..).map(move |(look, place)| (look, page, place)));
        let mut later = self.after.into_iter().flat_map(Past::bodies).peekable();
        looks.zip(&before.spots).map(move |((look, page, place), &Spot { at: from, .. })| {
            while later.next_if(|(next, _)| next.traits.handle.slot < look.traits.handle.slot).is_some() {}
            let next = later.peek().filter(|(next, spot)| next.traits.handle == look.traits.handle && !spot.placed);
            let to = next.map_or(Pose::new(from, look.angle), |(next, spot)| Pose::new(spot.at, next.angle));
            (look, Passage { page, place, from, to })
        })
    }
}
