//! Finding bodies by area.

use super::Bodies;
use crate::body::Marks;
use crate::broad::{Proxies, Proxy, RowsScratch};
use crate::math::Aabb;

impl Bodies {
    /// Visits each body whose bounds meet `area`, once, in no fixed order.
    pub fn visit(&self, area: &Aabb, visit: impl FnMut(u32)) {
        self.for_queries.visit(&self.bounds, 0..self.bounds.len() as u32, area, visit);
    }

    /// The side of a square that is cheap to [`visit`](Self::visit), unless every area costs the same.
    #[inline]
    pub fn grain(&self) -> Option<f64> {
        self.for_queries.grain()
    }

    #[inline]
    pub fn has_solids(&self) -> bool {
        self.solid_count > 0
    }

    /// Visits each solid body that is on some layer and whose bounds meet `area`, once, in no fixed order.
    #[inline]
    pub fn visit_solids(&self, area: &Aabb, visit: impl FnMut(u32)) {
        self.solids.visit(&self.bounds, area, visit);
    }

    pub fn index_solids(&mut self, scratch: &mut RowsScratch) {
        self.solids.refresh(&self.bounds, scratch);
    }

    /// Marks every body whose bounds meet `area`.
    pub fn mark_within(&mut self, area: &Aabb, marks: Marks) {
        for (own, bounds) in self.marks.iter_mut().zip(&self.bounds) {
            *own = *own | if bounds.meets(area) { marks } else { Marks::NONE };
        }
    }
}

impl Proxies for Bodies {
    #[inline]
    fn bounds(&self) -> &[Aabb] {
        &self.bounds
    }

    #[inline]
    fn changes(&self) -> impl ExactSizeIterator<Item = bool> {
        self.marks.iter().map(|marks| marks.any(Marks::CHANGED))
    }

    #[inline]
    fn changed(&self) -> impl Iterator<Item = u32> {
        Marks::CHANGED.slots(&self.marks)
    }

    #[inline]
    fn proxy(&self, slot: u32) -> Option<Proxy> {
        self.is_alive(slot).then(|| {
            let has_kin = self.has_families() && (self.has(slot, Marks::PARENT) || self.attachment(slot).is_some());
            let family = has_kin.then(|| self.root(slot));
            Proxy { bounds: self.bounds[slot as usize], filter: self.filter(slot), family }
        })
    }
}
