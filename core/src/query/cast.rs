//! Shape casts.

use alloc::vec::Vec;

use super::results::order_hits;
use super::{CastHit, Query, Want};
use crate::body::Filter;
use crate::error::Result;
use crate::events::Target;
use crate::geometry::{Corners, contact_point};
use crate::math::{DVec, Pose, Vec2};
use crate::motion::{Block, Grade, Sweeper};
use crate::scene::Obstacle;
use crate::shape::Shape;
use crate::surface::Role;

impl Query<'_> {
    /// The first thing that a convex shape would meet if it moved `by`.
    ///
    /// As with a move, touching is no hit and seams are no surfaces. As with a ray, a shape that starts inside
    /// something hits it at `t` = 0.
    #[doc(alias = "shape cast", alias = "sweep test", alias = "cast_motion")]
    pub fn cast(&self, shape: &Shape, pose: impl Into<Pose>, by: impl Into<Vec2>) -> Result<Option<CastHit>> {
        self.search(shape, pose.into(), by.into(), Want::First, None)
    }

    /// Whether a convex shape would meet anything if it moved `by`.
    pub fn cast_any(&self, shape: &Shape, pose: impl Into<Pose>, by: impl Into<Vec2>) -> Result<bool> {
        Ok(self.search(shape, pose.into(), by.into(), Want::Any, None)?.is_some())
    }

    /// Everything that a convex shape would meet if it moved `by` and nothing stopped it, in order.
    pub fn cast_all(&self, shape: &Shape, pose: impl Into<Pose>, by: impl Into<Vec2>) -> Result<Vec<CastHit>> {
        let mut hits = Vec::new();
        self.cast_into(shape, pose.into(), by.into(), Want::All, &mut hits)?;
        Ok(hits)
    }

    pub(super) fn cast_into(
        &self,
        shape: &Shape,
        pose: Pose,
        by: Vec2,
        want: Want,
        hits: &mut Vec<CastHit>,
    ) -> Result<()> {
        let start = hits.len();
        if want == Want::All {
            self.search(shape, pose, by, want, Some(hits))?;
            order_hits(hits, start);
        } else {
            hits.extend(self.search(shape, pose, by, want, None)?);
        }
        Ok(())
    }

    /// Gives the first hit, or adds every hit to `all`.
    fn search(
        &self,
        shape: &Shape,
        pose: Pose,
        by: Vec2,
        want: Want,
        all: Option<&mut Vec<CastHit>>,
    ) -> Result<Option<CastHit>> {
        shape.check_convex().and(pose.check()).and(by.check("a displacement"))?;
        let (mask, mut room) = (self.filter.mask, Corners::new());
        let filter = Filter { layer: u32::MAX, mask, group: self.filter.ignore_group };
        let sweeper = Sweeper::new(&self.scene, shape, pose.into(), filter, &mut room);
        let (area, by) = (sweeper.area(pose.at.wide(), 0.0), by.wide());
        let mut search = Search { sweeper, by, all, inside: None, first: None };
        self.scene.visit_level_along(area, by, mask, |obstacle| {
            if self.meets(obstacle.role) {
                search.meet(obstacle, self.scene.target(obstacle.part));
            }
            search.wanted()
        });
        if want != Want::Any || search.best().is_none() {
            self.visit_bodies_along(area, by, search.wanted(), |body, target| {
                search.meet(body, target);
                search.wanted()
            });
        }
        Ok(search.best())
    }
}

struct Search<'a> {
    sweeper: Sweeper<'a>,
    by: DVec,
    all: Option<&'a mut Vec<CastHit>>,
    inside: Option<CastHit>,
    first: Option<(Block, CastHit)>,
}

impl Search<'_> {
    fn best(&self) -> Option<CastHit> {
        self.inside.or(self.first.map(|(_, hit)| hit))
    }

    fn tie(&self) -> f64 {
        (self.sweeper.tolerance.touch / self.by.longest()).min(1.0)
    }

    fn wanted(&self) -> f64 {
        if self.inside.is_some() { 0.0 } else { self.first.map_or(1.0, |(block, _)| (block.t + self.tie()).min(1.0)) }
    }

    fn meet(&mut self, obstacle: &Obstacle<'_>, target: Target) {
        let (hull, touch) = (self.sweeper.hull, self.sweeper.tolerance.touch);
        if obstacle.role != Role::OneWay && obstacle.hull.overlap(&hull, touch).is_some() {
            let hit = CastHit::new(target, hull.at, DVec::ZERO, 0.0);
            match &mut self.all {
                Some(all) => all.push(hit),
                None => self.inside = self.inside.filter(|other| other.b < target).or(Some(hit)),
            }
            return;
        }
        let block = self.sweeper.block(obstacle, hull.at, self.by, self.wanted());
        let Some(block) = block.filter(|block| block.grade != Grade::Graze) else { return };
        if self.first.is_none_or(|(first, _)| block.precedes(&first, self.by, self.tie())) {
            let point = contact_point(&hull.placed(hull.at + self.by * block.t), &obstacle.hull, block.normal, touch);
            let hit = CastHit::new(target, point, block.normal, block.t);
            match &mut self.all {
                Some(all) => all.push(hit),
                None => self.first = Some((block, hit)),
            }
        }
    }
}
