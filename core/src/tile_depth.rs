//! How deep a shape is in all the joined tiles of one kind.

use crate::geometry::{Escape, Hull, SumCorners, Union};
use crate::level::Tiles;
use crate::math::{DVec, Rect};
use crate::scene::{Part, Scene};

/// How many cells away a way out is looked for.
const REACH_IN_CELLS: f64 = 16.0;

/// The places at which one shape overlaps the tiles of one kind.
struct TilesOfKind<'a> {
    tiles: Tiles<'a>,
    kind: u8,
    /// That of the cell `[0, 0]`.
    region: Hull<'a>,
    extent: Rect,
    /// A point of the shape, relative to its origin.
    anchor: DVec,
}

impl Union for TilesOfKind<'_> {
    fn visit(&self, places: Rect, visit: &mut dyn FnMut(&Hull<'_>)) {
        let (area, grid) = (places.plus(self.extent), self.tiles.grid);
        self.tiles.visit(area.min, area.max, |cell, kind| {
            if kind == self.kind {
                visit(&self.region.placed(self.region.at + (grid.corner_of(cell) - grid.corner_of([0, 0]))));
            }
        });
    }

    fn surely_inside(&self, from: DVec, direction: DVec, limit: f64) -> f64 {
        let (grid, size) = (self.tiles.grid, self.tiles.grid.lattice().size);
        let cell_at = |distance: f64| grid.locate(from + self.anchor + direction * distance);
        let is_filled = |cell| self.tiles.get(cell) == self.kind;
        // A slanted step may cut the corner of either cell beside it.
        let leads_inside =
            |[last, next]: [[i32; 2]; 2]| [next, [last[0], next[1]], [next[0], last[1]]].into_iter().all(is_filled);
        if self.tiles.kind(self.kind).outline.is_some() || !is_filled(cell_at(0.0)) {
            return 0.0;
        }
        let (step, mut distance) = (size.x.min(size.y), 0.0);
        while distance <= limit && leads_inside([distance, distance + step].map(cell_at)) {
            distance += step;
        }
        distance
    }
}

impl Scene<'_> {
    /// The normal and depth of a shape in the whole of something, given those in one `part` of it.
    #[inline]
    pub fn depth_in_whole(&self, shape: &Hull<'_>, part: Part, in_part: (DVec, f64)) -> (DVec, f64) {
        match (part, self.tiles) {
            (Part::Tile { kind, .. }, Some(tiles)) => self.depth_in_tiles(tiles, kind, shape, in_part),
            _ => in_part,
        }
    }

    /// Where no way out is found, the normal is `up` and the depth is as far as was looked.
    #[inline(never)]
    fn depth_in_tiles(&self, tiles: Tiles<'_>, kind: u8, shape: &Hull<'_>, in_cell: (DVec, f64)) -> (DVec, f64) {
        let (tolerance, mut room) = (self.tolerance(shape.at), SumCorners::new());
        // A point on a seam is inside neither cell, so it is searched as a speck.
        let padding = if shape.is_point() { tolerance.seam } else { 0.0 };
        let shape = Hull { radius: shape.radius + padding, ..*shape };
        let region = tiles.hull([0, 0], kind).grown_by(&shape, &mut room);
        let corners = shape.corners.iter().fold(DVec::ZERO, |sum, corner| sum + corner.at);
        let anchor = corners * (1.0 / shape.corners.len() as f64);
        let union = TilesOfKind { tiles, kind, region, extent: shape.extent().into(), anchor };
        let (escape, (normal, depth)) = (Escape { union: &union, from: shape.at, tolerance }, in_cell);
        // No way out of them all is shorter than the way out of one.
        if escape.frees(normal * (depth + padding)) {
            return in_cell;
        }
        let limit = REACH_IN_CELLS * tiles.grid.lattice().size.longest();
        let way_out = escape.shortest(normal, self.up, limit).and_then(|by| Some((by.unit()?, by.length() - padding)));
        way_out.unwrap_or((self.up, limit))
    }
}
