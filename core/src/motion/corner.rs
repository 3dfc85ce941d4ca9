//! Corner correction: shifting a move past a corner, and into an opening.

use arrayvec::ArrayVec;

use super::Block;
use super::block::Profile;
use super::travel::Travel;
use crate::body::Response;
use crate::geometry::Corners;
use crate::math::{DVec, NOISE};

/// The most pieces of one surface that are passed in looking for its end.
const MAX_PIECES: usize = 16;
/// The body has room past a corner if it can go this many seams further than its round part.
const PROBE_SEAMS: f64 = 4.0;
/// Two normals are those of one face if the sine between them is less than this.
const PARALLEL: f64 = 1e-5;

/// A place beside what blocks a move, at which the move can go on.
struct Opening {
    side: DVec,
    distance: f64,
    /// Whether the body would meet its far side, or pass it, in this move.
    is_narrow: bool,
}

impl Travel<'_, '_> {
    /// Shifts the body past a block if it can, with this `share` of the travel to go. Gives the velocity with which
    /// it goes on, and the share that the shift took.
    #[inline(never)]
    pub(super) fn correct_corner(&mut self, block: &Block, velocity: DVec, share: f64) -> Option<(DVec, f64)> {
        let (sweeper, slides) = (self.sweeper, self.response != Response::Stop);
        let stands = self.response == Response::Walk && sweeper.is_ground(self.body, block);
        let onward = |side: DVec| if slides { velocity.dot(side).max(0.0) * share } else { 0.0 };
        // A round body meets nothing while it is over an opening, and finds it on meeting the far side.
        let passed = |side: DVec| if slides { -velocity.dot(side).min(0.0) * (1.0 - self.remaining) } else { 0.0 };
        // A walker is not shifted off a ledge, and nothing skips along a wall to its end.
        let is_wanted = |found: &Opening| found.is_narrow || (found.distance <= self.corner && !stands);
        // One that has just gone into an opening is not shifted out again past its far side.
        let behind = block.normal * self.corner.max(-velocity.dot(block.normal));
        let backs_out = |side: DVec| side.dot(velocity) < -NOISE && sweeper.cast(self.at, behind).is_some();
        let faces = self.faces_at(block, velocity);
        let candidates = faces.iter().flat_map(|&normal| [(normal, normal.perp()), (normal, -normal.perp())]);
        let openings = candidates.filter(|&(_, side)| !backs_out(side)).filter_map(|(normal, side)| {
            Some((normal, self.opening(block, normal, side, onward(side) + passed(side)).filter(is_wanted)?))
        });
        let (normal, found) =
            openings.min_by(|(_, a), (_, b)| b.is_narrow.cmp(&a.is_narrow).then(a.distance.total_cmp(&b.distance)))?;
        let travelled = found.distance.min(onward(found.side));
        let spent = if travelled > 0.0 { travelled / velocity.dot(found.side) } else { 0.0 }.min(share);
        self.remaining -= spent;
        self.go_to(self.at + found.side * found.distance);
        self.against = None;
        if !found.is_narrow {
            return Some((velocity, spent));
        }
        // However little of the move is left, the body gets far enough in to be held by the sides.
        self.go_to(self.at - normal * (PROBE_SEAMS * sweeper.tolerance.seam));
        Some((normal * velocity.dot(normal), spent))
    }

    /// The normals of the faces that the move presses on, where it meets this block.
    fn faces_at(&self, block: &Block, velocity: DVec) -> ArrayVec<DVec, 2> {
        let mut room = Corners::new();
        let Some(hull) = self.sweeper.scene.hull(block.part, &mut room) else { return ArrayVec::new() };
        let tip = hull.best(|corner| corner.at.dot(block.normal)).0;
        let beside_tip = [hull.previous(tip), tip].map(|face| hull.corners[face].normal);
        // A flat contact may be between the tip and a face of the body's own.
        let is_a_face = hull.radius > 0.0 || beside_tip.iter().any(|face| face.cross(block.normal).abs() <= PARALLEL);
        let faces = match block.profile {
            _ if block.starts_inside => [None; 2],
            Profile::Flat if is_a_face => [Some(block.normal), None],
            Profile::Flat | Profile::Rim { .. } => beside_tip.map(Some),
            Profile::Curved => [(-velocity).unit(), None],
        };
        faces.into_iter().flatten().filter(|normal| normal.dot(velocity) < -NOISE).collect()
    }

    /// The opening toward one `side` along a face, within the corner distance of the `span` that the move covers that way.
    fn opening(&self, block: &Block, normal: DVec, side: DVec, span: f64) -> Option<Opening> {
        let (sweeper, tolerance) = (self.sweeper, self.sweeper.tolerance);
        let inward = normal * -(sweeper.hull.radius + PROBE_SEAMS * tolerance.seam);
        let (mut part, behind) = (block.part, sweeper.hull.placed(self.at).reach(-side));
        for _ in 0..MAX_PIECES {
            let distance = (sweeper.scene.hull(part, &mut Corners::new())?.reach(side) + behind).max(0.0);
            if distance > self.corner + span + tolerance.touch || sweeper.cast(self.at, side * distance).is_some() {
                return None;
            }
            let beside = self.at + side * distance;
            match sweeper.cast(beside, inward) {
                Some(next) if next.part != part => part = next.part,
                Some(_) => return None,
                None => {
                    let across = side * ((span - distance).max(0.0) + self.corner + tolerance.seam);
                    return Some(Opening {
                        side,
                        distance,
                        is_narrow: sweeper.cast(beside + inward, across).is_some(),
                    });
                }
            }
        }
        None
    }
}
