//! Finding bodies by area.

use super::Bodies;
use crate::body::Marks;
use crate::broad::RowsScratch;
use crate::math::Aabb;

impl Bodies {
    /// Visits each body whose bounds meet `area`, once, in no fixed order.
    pub fn visit(&self, area: &Aabb, visit: impl FnMut(u32)) {
        self.for_queries.visit(&self.bounds, &self.marks, area, visit);
    }

    /// The side of a square that is cheap to [`visit`](Self::visit), unless every area costs the same.
    #[inline]
    pub fn grain(&self) -> Option<f64> {
        self.for_queries.grain()
    }

    #[inline]
    pub fn has_solids(&self) -> bool {
        !self.solids.is_empty()
    }

    /// Visits each solid body whose bounds meet `area`, once, in no fixed order.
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
