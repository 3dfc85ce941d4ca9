//! Where the picture of a tile lands, given its gid's flags, its tileset's settings and the room that it has.

use super::projection::Projection;
use super::tileset::{Tile, Tileset};
use crate::scene::{Affine, Point, point};

/// A tile's number among all the tilesets of a file, under four flags.
#[derive(Clone, Copy)]
pub struct Gid(pub u32);

impl Gid {
    const FLIP_X: u32 = 1 << 31;
    const FLIP_Y: u32 = 1 << 30;
    /// Swaps the axes, before the other flips. On a hexagonal map it turns by 60° instead, after them.
    const DIAGONAL: u32 = 1 << 29;
    const TURN_120: u32 = 1 << 28;

    pub fn number(self) -> u32 {
        self.0 & (Self::TURN_120 - 1)
    }

    fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    fn swaps_axes(self, is_hexagonal: bool) -> bool {
        self.has(Self::DIAGONAL) && !is_hexagonal
    }

    /// What the flags do to a picture that is centred on the origin.
    fn orientation(self, is_hexagonal: bool) -> Affine {
        let sign = |flag| if self.has(flag) { -1.0 } else { 1.0 };
        let flips = Affine::scaling(point(sign(Self::FLIP_X), sign(Self::FLIP_Y)));
        if is_hexagonal {
            let sixths = u8::from(self.has(Self::DIAGONAL)) + 2 * u8::from(self.has(Self::TURN_120));
            flips.then(Affine::rotation(60.0 * f64::from(sixths)))
        } else if self.has(Self::DIAGONAL) {
            Affine::linear(point(0.0, 1.0), point(1.0, 0.0)).then(flips)
        } else {
            flips
        }
    }
}

/// A tile about to be drawn.
pub struct Picture<'a> {
    pub gid: Gid,
    pub tile: &'a Tile,
    pub tileset: &'a Tileset,
    pub projection: &'a Projection,
}

impl Picture<'_> {
    /// Takes the unit square to the picture in a cell, from the top-left corner of the cell's box.
    pub fn in_cell(&self) -> Affine {
        let cell = self.projection.lattice.size;
        let room = if self.tileset.is_drawn_at_grid_size { cell } else { self.natural_size() };
        self.standing_on(point(0.0, cell.y), room)
    }

    /// Takes the unit square to the picture of a tile object, from the object's position and before its rotation.
    pub fn as_object(&self, size: Point) -> Affine {
        // Older files give tile objects no size.
        let or_natural = |given: f64, natural: f64| if given == 0.0 { natural } else { given };
        let natural = self.natural_size();
        let room = point(or_natural(size.x, natural.x), or_natural(size.y, natural.y));
        let anchor = self.tileset.object_anchor.unwrap_or(self.projection.tile_anchor);
        self.standing_on(point(-anchor.x, 1.0 - anchor.y).times(room), room)
    }

    fn natural_size(&self) -> Point {
        self.tile.size.or(self.tileset.tile_size).unwrap_or(self.projection.lattice.size)
    }

    fn standing_on(&self, bottom_left: Point, room: Point) -> Affine {
        let natural = self.natural_size();
        let mut scale = room.over(natural);
        let mut size = room;
        if self.tileset.keeps_aspect {
            scale = point(1.0, 1.0) * scale.x.min(scale.y);
            size = natural.times(scale);
        }
        let is_hexagonal = self.projection.is_hexagonal;
        let footprint = if self.gid.swaps_axes(is_hexagonal) { point(room.y, room.x) } else { room };
        let centre = bottom_left + point(footprint.x, -footprint.y) * 0.5 + self.tileset.offset.times(scale);
        Affine::scaling(size).shifted(size * -0.5).then(self.gid.orientation(is_hexagonal)).shifted(centre)
    }
}
