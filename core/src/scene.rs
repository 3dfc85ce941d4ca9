//! A read-only view of everything that a body or a query can meet.

use crate::body::{Bodies, Body};
use crate::events::Target;
use crate::geometry::{Corners, Hull, Nearest, Tolerance};
use crate::level::{Chunk, JoinedStatics, Level, LevelEdits, Piece, StaticDef, StaticId, Tiles};
use crate::limits::ADDED_STATIC_IDS;
use crate::math::{Aabb, DVec, Frame, Vec2};
use crate::surface::{Effects, Role, Surface};

/// The most legs that a long sweep is cut into.
const MAX_LEGS: f64 = 4096.0;

#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub level: &'a Level,
    pub tiles: Option<Tiles<'a>>,
    pub edits: &'a LevelEdits,
    pub bodies: &'a Bodies,
    pub up: DVec,
    pub unit: f64,
}

/// Names one convex thing. The order settles ties, so that no result depends on the order of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Tile {
        cell: [i32; 2],
        kind: u8,
    },
    /// `piece` counts within the level or the chunk that has the static.
    Static {
        owner: u32,
        piece: u32,
    },
    Body {
        slot: u32,
    },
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
        Obstacle { part: Part::Tile { cell, kind }, hull: tiles.hull(cell, kind), role: def.role, open }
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
        piece.layer & mask != 0 && self.edits.switches.is_on(piece.owner)
    }

    #[inline]
    pub fn has_statics(&self) -> bool {
        (self.level.static_grid().piece_count() > 0) | self.has_added_statics()
    }

    /// Whether any static is in a chunk, and so not in the level's index.
    #[inline]
    pub fn has_added_statics(&self) -> bool {
        self.edits.chunks.has_statics()
    }

    /// Whether there are any tiles or statics.
    #[inline]
    pub fn has_level(&self) -> bool {
        self.tiles.is_some() || self.has_statics()
    }

    /// Whether any tile or static on these layers may be passed through.
    #[inline]
    pub fn has_passable(&self, mask: u32) -> bool {
        self.level.has_passable(mask) | self.edits.chunks.has_passable(mask)
    }

    /// The side of a square that is cheap to search.
    #[inline]
    pub fn grain(&self) -> f64 {
        let added = self.edits.chunks.grain();
        if added < self.level.grain() { added } else { self.level.grain() }
    }

    #[inline]
    fn added_piece(&self, chunk: &'a Chunk, index: u32, piece: &Piece) -> Obstacle<'a> {
        let owner = chunk.static_ids().start + piece.owner;
        let open = self.open_side(piece.role, || chunk.static_def(owner).open_side);
        let hull = Hull { at: chunk.at().wide(), ..chunk.level().hull(piece) };
        Obstacle { part: Part::Static { owner, piece: index }, hull, role: piece.role, open }
    }

    /// A piece of the joined statics.
    pub fn joined_piece(&self, joined: &'a JoinedStatics, index: u32) -> Obstacle<'a> {
        let piece = &joined.level.static_grid().pieces()[index as usize];
        let open = self.open_side(piece.role, || self.static_def(piece.owner).open_side);
        let part = Part::Static { owner: piece.owner, piece: joined.own_indices[index as usize] };
        Obstacle { part, hull: joined.hull(piece), role: piece.role, open }
    }

    /// Visits the pieces of the chunks' statics on these layers that may reach into an area.
    #[inline(never)]
    pub fn visit_added_statics(&self, area: &Aabb, mask: u32, visit: &mut dyn FnMut(&Obstacle<'a>)) {
        self.edits.chunks.visit_pieces(area, mask, |chunk, index, piece| visit(&self.added_piece(chunk, index, piece)));
    }

    /// Visits those near a ray, some more than once, with their bounds and targets. `visit` answers with the fraction of
    /// the ray that is still of interest, which starts as `wanted`.
    #[inline(never)]
    pub fn visit_added_statics_along(
        &self,
        (from, by): (DVec, DVec),
        mask: u32,
        wanted: f64,
        visit: &mut dyn FnMut(&Obstacle<'a>, &Aabb, Target) -> f64,
    ) {
        let ray = (from, by, self.tolerance(from).touch);
        self.edits.chunks.visit_pieces_along(ray, mask, wanted, |chunk, index, piece| {
            let target = Target { index: chunk.static_ids().start + piece.owner, ..piece.target() };
            visit(&self.added_piece(chunk, index, piece), &chunk.place(&piece.bounds), target)
        });
    }

    /// The chunk that has a static which a search has found, unless that is the level's own.
    #[inline]
    fn chunk_of(&self, owner: u32) -> Option<&'a Chunk> {
        if owner < ADDED_STATIC_IDS.start { None } else { self.edits.chunks.of_static(owner) }
    }

    #[inline]
    fn static_def(&self, owner: u32) -> &'a StaticDef {
        self.chunk_of(owner).map_or_else(|| &self.level.statics()[owner as usize], |chunk| chunk.static_def(owner))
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
        if self.has_added_statics() {
            self.visit_added_statics(area, mask, &mut visit);
        }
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
        let leg = self.grain() + (max - min).longest();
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
        if self.has_statics() {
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
            Part::Tile { cell, kind } => self.tiles.map(|tiles| tiles.hull(cell, kind)),
            Part::Static { owner, piece } => {
                let (level, at) =
                    self.chunk_of(owner).map_or((self.level, DVec::ZERO), |it| (it.level(), it.at().wide()));
                Some(Hull { at, ..level.hull(&level.static_grid().pieces()[piece as usize]) })
            }
            Part::Body { slot } => Some(self.bodies.hull(slot, room)),
        }
    }

    #[inline]
    pub fn target(&self, part: Part) -> Target {
        match part {
            Part::Tile { cell, kind } => Target::of_tile(kind, cell),
            Part::Static { owner, piece } if owner < ADDED_STATIC_IDS.start => {
                self.level.static_grid().pieces()[piece as usize].target()
            }
            Part::Static { owner, .. } => Target::of_static(StaticId(owner), self.static_def(owner).user),
            Part::Body { slot } => self.bodies.target(slot),
        }
    }

    /// What any surface in the world does.
    #[inline]
    pub fn effects(&self) -> Effects {
        let of_bodies = Effects { conveys: self.bodies.has_conveyors(), refilters_balls: false };
        self.level.effects().and(self.edits.chunks.effects()).and(of_bodies)
    }

    pub fn surface(&self, part: Part) -> Surface {
        match part {
            Part::Tile { kind, .. } => self.tiles.map(|tiles| tiles.kind(kind).surface).unwrap_or_default(),
            Part::Static { owner, .. } => self.static_def(owner).surface,
            Part::Body { slot } => self.bodies.get(slot).extra().surface,
        }
    }
}
