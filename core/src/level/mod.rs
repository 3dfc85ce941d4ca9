//! The part of a world that is fixed, and that many worlds can share: a tile grid and statics.

mod kind;
mod static_grid;
mod statics;
mod tile_grid;
mod tiles;

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use once_cell::race::OnceBox;

pub use kind::TileKind;
pub use static_grid::StaticGrid;
pub(crate) use statics::Piece;
pub use statics::{StaticDef, StaticId};
pub use tile_grid::TileGrid;
pub(crate) use tiles::{TileEdits, Tiles};

use crate::codec::{Reader, Sink, hash_of};
use crate::error::{Result, check_count};
use crate::geometry::{Corner, Corners, Hull};
use crate::limits::MAX_STATICS;
use crate::math::{Aabb, DVec, Frame};

/// The version of [`Level::to_bytes`].
const FORMAT_VERSION: u32 = 1;
/// Keeps every index into the corners and the static grid within 32 bits.
const MAX_CORNERS: usize = 1 << 28;

/// Collects the tiles and statics of a [`Level`].
#[derive(Clone, Debug, Default)]
pub struct LevelBuilder {
    tiles: Option<TileGrid>,
    statics: Vec<StaticDef>,
    pieces: Vec<Piece>,
    corners: Vec<Corner>,
}

impl LevelBuilder {
    /// A builder with no tiles and no statics.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the tile grid.
    pub fn tiles(&mut self, tiles: TileGrid) -> &mut Self {
        self.tiles = Some(tiles);
        self
    }

    /// Adds a static.
    pub fn add_static(&mut self, def: StaticDef) -> Result<StaticId> {
        def.check()?;
        check_count("statics", self.statics.len() + 1, MAX_STATICS as usize)?;
        check_count("corners among all the statics", self.corners.len() + 1, MAX_CORNERS)?;
        let (owner, frame, mut room) = (self.statics.len() as u32, Frame::from(def.pose), Corners::new());
        for piece in 0..def.shape.pieces() {
            let hull = def.shape.piece(piece, frame, &mut room);
            self.pieces.push(Piece {
                bounds: hull.bounds(),
                owner,
                layer: def.layer,
                role: def.role,
                first_corner: self.corners.len() as u32,
                corner_count: hull.corners.len() as u8,
                seams: hull.seams,
                radius: hull.radius as f32,
            });
            self.corners.extend(hull.corners.iter().map(|corner| Corner { at: hull.at + corner.at, ..*corner }));
        }
        self.statics.push(def);
        Ok(StaticId(owner))
    }

    /// Indexes the statics.
    pub fn build(self) -> Level {
        let grid = StaticGrid::new(&self.pieces);
        self.finish(grid)
    }

    fn finish(self, grid: StaticGrid) -> Level {
        let Self { tiles, statics, corners, pieces } = self;
        let tile_bounds = tiles.as_ref().map_or(Aabb::EMPTY, TileGrid::bounds);
        let bounds = pieces.iter().fold(tile_bounds, |all, piece| all.union(&piece.bounds));
        Level(Arc::new(Shared { tiles, statics, corners, grid, bounds, hash: OnceBox::new() }))
    }
}

/// Tiles and statics. It never changes, and clones share it: each [`World`](crate::World) keeps its own edits.
#[derive(Clone, Debug)]
pub struct Level(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    tiles: Option<TileGrid>,
    statics: Vec<StaticDef>,
    /// Of every piece, in the world's frame.
    corners: Vec<Corner>,
    grid: StaticGrid,
    bounds: Aabb,
    hash: OnceBox<u64>,
}

impl Default for Level {
    /// A level with nothing in it.
    fn default() -> Self {
        LevelBuilder::new().build()
    }
}

impl From<TileGrid> for Level {
    fn from(tiles: TileGrid) -> Self {
        LevelBuilder { tiles: Some(tiles), ..LevelBuilder::new() }.build()
    }
}

impl Level {
    /// A builder that starts with all that this level has.
    pub fn to_builder(&self) -> LevelBuilder {
        let mut pieces = self.0.grid.pieces().to_vec();
        pieces.sort_unstable_by_key(|piece| piece.first_corner);
        let Shared { tiles, statics, corners, .. } = &*self.0;
        LevelBuilder { tiles: tiles.clone(), statics: statics.clone(), pieces, corners: corners.clone() }
    }

    /// The tile grid, if there is one.
    #[inline]
    pub fn tiles(&self) -> Option<&TileGrid> {
        self.0.tiles.as_ref()
    }

    /// The statics, by [`StaticId`].
    #[inline]
    pub fn statics(&self) -> &[StaticDef] {
        &self.0.statics
    }

    /// The index of the statics.
    #[inline]
    pub fn static_grid(&self) -> &StaticGrid {
        &self.0.grid
    }

    /// The rectangle around the tile grid and the statics, if there are any.
    #[inline]
    pub fn bounds(&self) -> Option<Aabb> {
        (!self.0.bounds.is_empty()).then_some(self.0.bounds)
    }

    /// The bytes of memory in use.
    pub fn memory(&self) -> usize {
        let Shared { tiles, statics, corners, grid, .. } = &*self.0;
        tiles.as_ref().map_or(0, TileGrid::memory)
            + statics.iter().map(StaticDef::memory).sum::<usize>()
            + size_of_val(&corners[..])
            + grid.memory()
    }

    /// A hash of the tiles and statics, by which a snapshot knows its level. It is not cryptographic.
    pub fn hash(&self) -> u64 {
        *self.0.hash.get_or_init(|| Box::new(hash_of(|out| self.write_content(out))))
    }

    /// The level as versioned bytes, with its polygons split and its index built.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        out.u32(FORMAT_VERSION);
        self.write_content(&mut out);
        self.0.grid.write(&mut out);
        out
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, and checks it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut from = Reader(bytes);
        from.version(FORMAT_VERSION)?;
        let mut builder = LevelBuilder { tiles: from.option(TileGrid::read)?, ..LevelBuilder::new() };
        for _ in 0..from.count()? {
            builder.add_static(StaticDef::read(&mut from)?)?;
        }
        let grid = StaticGrid::read(&mut from, &builder.pieces)?;
        from.finish()?;
        Ok(builder.finish(grid))
    }

    fn write_content(&self, out: &mut impl Sink) {
        out.option(self.tiles(), |out, tiles| tiles.write(out));
        out.list(self.statics(), |out, def| def.write(out));
    }

    #[inline]
    pub(crate) fn hull(&self, piece: &Piece) -> Hull<'_> {
        let corners = &self.0.corners[piece.first_corner as usize..][..piece.corner_count.into()];
        Hull { corners, at: DVec::ZERO, radius: piece.radius.into(), seams: piece.seams }
    }
}
