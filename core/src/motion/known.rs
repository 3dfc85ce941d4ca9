//! What a body's moves have learnt, which the rest of the step then need not work out.

use super::sweeper::Solids;
use super::{Block, Sweeper};
use crate::body::{Body, Marks};
use crate::math::{DVec, NOISE, Rect};
use crate::scene::Part;
use crate::surface::Role;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Known {
    /// Among the level and the solid bodies. One that is not may still stand on a body that blocks it.
    pub grounded: Option<bool>,
    /// The body has overlapped no tile or static on its way.
    pub clear: bool,
}

impl Known {
    /// What is known once a `later` move has followed.
    #[inline(always)]
    pub fn then(self, later: Self) -> Self {
        Self { clear: self.clear && later.clear, ..later }
    }
}

impl Sweeper<'_> {
    /// Whether a blocked shape surely overlapped no tile or static on a path through these places.
    #[inline(always)]
    pub(super) fn kept_clear(&self, path: impl Iterator<Item = DVec> + Clone) -> bool {
        let neighbours = &self.neighbours;
        // A point has no margin: at any depth it is inside.
        let margin = if self.is_point { NOISE } else { 0.25 * self.tolerance.touch };
        let mut passable = neighbours.regions.iter().filter(|region| {
            region.obstacle.role == Role::OneWay && !matches!(region.obstacle.part, Part::Body { .. })
        });
        !neighbours.has_triggers
            && self.penetration.of_level == 0
            && path.clone().all(|at| neighbours.places.holds(&Rect::point(at)))
            && passable.all(|region| path.clone().all(|at| region.least_gap(at) >= -margin))
    }

    /// Whether a body that has ended its move at `at` is grounded, if this sweeper can tell. It is then ready for no other.
    #[inline(always)]
    pub(super) fn grounded_at_rest(&mut self, body: &Body, at: DVec) -> Option<bool> {
        self.solids = Solids::All;
        self.dropping_from = None;
        if self.penetration.any() {
            self.penetration = self.penetration_at(at);
        }
        // A body that blocks it may yet move.
        let is_sure = |ground: &Option<Block>| match ground {
            Some(Block { part: Part::Body { slot }, .. }) => self.scene.bodies.has(*slot, Marks::SOLID),
            _ => true,
        };
        self.suits(at).then(|| self.footing(body, at)).filter(is_sure).map(|ground| ground.is_some())
    }
}
