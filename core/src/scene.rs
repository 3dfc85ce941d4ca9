//! A read-only view of everything that a body or a query can meet.

use crate::body::{Bodies, Body};
use crate::events::Target;
use crate::geometry::{Corners, Hull, Nearest, Tolerance};
use crate::level::{Level, Piece, Switches, Tiles};
use crate::math::{Aabb, DVec, Frame, Vec2};
use crate::surface::{Effects, Role, Surface};

/// The most legs that a long sweep is cut into.
const MAX_LEGS: f64 = 4096.0;

#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub level: &'a Level,
    pub tiles: Option<Tiles<'a>>,
    pub switches: &'a Switches,
    pub bodies: &'a Bodies,
    pub up: DVec,
    pub unit: f64,
}

/// Names one convex thing. The order settles ties, so that no result depends on the order of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Tile { cell: [i32; 2], kind: u8 },
    Static { owner: u32, piece: u32 },
    Body { slot: u32 },
}

impl Part {
    /// Whether both are one body, pieces of one static, or tiles of one kind.
    #[inline]
    pub fn is_same_thing(self, other: Self) -> bool {
        match (self, other) {
            (Self::Tile { kind, .. }, Self::Tile { kind: other, .. }) => kind == other,
            (Self::Static { owner, .. }, Self::Static { owner: other, .. }) => owner == other,
            _ => self == other,
        }
    }
}

/// One convex thing, in place.
#[derive(Clone, Copy)]
pub(crate) struct Obstacle<'a> {
    pub part: Part,
    pub hull: Hull<'a>,
    pub role: Role,
    /// The side from which it blocks, if it is one-way.
    pub open: DVec,
}

impl<'a> Scene<'a> {
    #[inline]
    pub fn tolerance(&self, near: DVec) -> Tolerance {
        Tolerance::new(self.unit, near.longest())
    }

    #[inline]
    pub fn open_side(&self, role: Role, side: impl FnOnce() -> Option<Vec2>) -> DVec {
        if role == Role::OneWay { side().and_then(|side| side.wide().unit()).unwrap_or(self.up) } else { self.up }
    }

    #[inline]
    pub fn tile(&self, tiles: Tiles<'a>, cell: [i32; 2], kind: u8) -> Obstacle<'a> {
        let def = tiles.kind(kind);
        let open = self.open_side(def.role, || def.open_side);
        Obstacle { part: Part::Tile { cell, kind }, hull: tiles.grid.hull(cell, kind), role: def.role, open }
    }

    #[inline]
    pub fn piece(&self, index: u32, piece: &Piece) -> Obstacle<'a> {
        let open = self.open_side(piece.role, || self.level.statics()[piece.owner as usize].open_side);
        let part = Part::Static { owner: piece.owner, piece: index };
        Obstacle { part, hull: self.level.hull(piece), role: piece.role, open }
    }

    /// A body that blocks a move: a solid one, or one on a layer that the mover is blocked by.
    #[inline]
    pub fn body<'b>(&self, body: &'b Body, frame: Frame, room: &'b mut Corners) -> Obstacle<'b> {
        let role = if body.extra().one_way { Role::OneWay } else { Role::Solid };
        let open = self.open_side(role, || body.extra().open_side);
        Obstacle { part: Part::Body { slot: body.slot }, hull: body.shape.hull(frame, room), role, open }
    }

    #[inline]
    pub fn sees(&self, piece: &Piece, mask: u32) -> bool {
        piece.layer & mask != 0 && self.switches.is_on(piece.owner)
    }

    /// Visits the tiles and static pieces on these layers that may reach into a rectangle.
    #[inline]
    pub fn visit_level(&self, min: DVec, max: DVec, mask: u32, mut visit: impl FnMut(&Obstacle<'a>)) {
        if let Some(tiles) = self.tiles {
            tiles.visit(min, max, |cell, kind| {
                if tiles.kind(kind).layer & mask != 0 {
                    visit(&self.tile(tiles, cell, kind));
                }
            });
        }
        self.visit_statics(&Aabb::rounded(min, max), mask, visit);
    }

    #[inline]
    pub fn visit_statics(&self, area: &Aabb, mask: u32, mut visit: impl FnMut(&Obstacle<'a>)) {
        self.level.static_grid().visit(area, |index, piece| {
            if self.sees(piece, mask) {
                visit(&self.piece(index, piece));
            }
        });
    }

    /// Visits what a rectangle may reach into as it moves, some more than once, nearest first. `visit` answers with the
    /// fraction of the move that is still of interest.
    #[inline]
    pub fn visit_level_along(
        &self,
        (min, max): (DVec, DVec),
        by: DVec,
        mask: u32,
        mut visit: impl FnMut(&Obstacle<'a>) -> f64,
    ) {
        // One rectangle round a long diagonal would hold the whole level, so the move is cut into legs.
        let leg = self.level.grain() + (max - min).longest();
        let legs = if by.longest() <= leg { 1 } else { (by.longest() / leg).min(MAX_LEGS) as u32 + 1 };
        let (mut start, mut wanted) = (DVec::ZERO, 1.0);
        for done in 1..legs + 1 {
            let t = if done == legs { 1.0 } else { f64::from(done) / f64::from(legs) };
            let end = by * t;
            self.visit_level(min + start.min(end), max + start.max(end), mask, |obstacle| wanted = visit(obstacle));
            if wanted < t {
                return;
            }
            start = end;
        }
    }

    /// Visits the tiles and static pieces on these layers that a hull overlaps.
    #[inline]
    pub fn visit_overlaps(
        &self,
        hull: &Hull<'_>,
        mask: u32,
        touch: f64,
        mut visit: impl FnMut(&Obstacle<'a>, Nearest),
    ) {
        self.visit_tile_overlaps(hull, mask, touch, &mut visit);
        if self.level.static_grid().piece_count() > 0 {
            self.visit_statics(&hull.bounds(), mask, |obstacle| {
                if let Some(near) = obstacle.hull.overlap(hull, touch) {
                    visit(obstacle, near);
                }
            });
        }
    }

    /// Visits the tiles on these layers that a hull overlaps.
    #[inline]
    pub fn visit_tile_overlaps(
        &self,
        hull: &Hull<'_>,
        mask: u32,
        touch: f64,
        mut visit: impl FnMut(&Obstacle<'a>, Nearest),
    ) {
        let Some(tiles) = self.tiles else { return };
        if !hull.is_point() {
            let ((min, max), inset) = (hull.extent(), DVec::splat(0.5 * touch));
            let inset = inset.min((max - min) * 0.25);
            tiles.visit(hull.at + min + inset, hull.at + max - inset, |cell, kind| {
                let tile = self.tile(tiles, cell, kind);
                if tiles.kind(kind).layer & mask != 0
                    && let Some(near) = tile.hull.overlap(hull, touch)
                {
                    visit(&tile, near);
                }
            });
        } else {
            // A locator's tile is found by one division, and cells are half-open.
            let cell = tiles.grid.locate(hull.at);
            let kind = tiles.get(cell);
            if tiles.kind(kind).layer & mask != 0 && tiles.holds(cell, kind, hull.at) {
                let tile = self.tile(tiles, cell, kind);
                visit(&tile, tile.hull.nearest(hull.at));
            }
        }
    }

    /// The hull of a part, where it is now.
    pub fn hull<'b>(&'b self, part: Part, room: &'b mut Corners) -> Option<Hull<'b>> {
        match part {
            Part::Tile { cell, kind } => self.tiles.map(|tiles| tiles.grid.hull(cell, kind)),
            Part::Static { piece, .. } => Some(self.level.hull(&self.level.static_grid().pieces()[piece as usize])),
            Part::Body { slot } => Some(self.bodies.hull(slot, room)),
        }
    }

    #[inline]
    pub fn target(&self, part: Part) -> Target {
        match part {
            Part::Tile { cell, kind } => Target::of_tile(kind, cell),
            Part::Static { piece, .. } => self.level.static_grid().pieces()[piece as usize].target(),
            Part::Body { slot } => self.bodies.target(slot),
        }
    }

    /// What any surface in the world does.
    #[inline]
    pub fn effects(&self) -> Effects {
        self.level.effects().and(Effects { conveys: self.bodies.has_conveyors(), refilters_balls: false })
    }

    pub fn surface(&self, part: Part) -> Surface {
        match part {
            Part::Tile { kind, .. } => self.tiles.map(|tiles| tiles.kind(kind).surface).unwrap_or_default(),
            Part::Static { owner, .. } => self.level.statics()[owner as usize].surface,
            Part::Body { slot } => self.bodies.get(slot).extra().surface,
        }
    }
}
