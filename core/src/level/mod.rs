//! Levels, which are fixed and which many worlds can share, and what each world changes of its own.

mod bits;
mod blocks;
mod chunk;
mod chunks;
mod edits;
mod kind;
mod line;
mod locate;
mod near_line;
mod palette;
mod static_grid;
mod statics;
mod switches;
mod tile_grid;
mod tiles;
mod trace;
mod window;

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem::take;

use once_cell::race::OnceBox;

pub use chunk::{Chunk, ChunkId, Placement};
use chunks::SharedPages;
pub(crate) use chunks::{ChunkList, Chunks, EditKey, JoinedStatics, Pages};
pub(crate) use edits::LevelEdits;
pub use kind::TileKind;
pub use static_grid::StaticGrid;
pub(crate) use static_grid::{AreaReach, Beam, Candidates, RayReach, Shortlist};
pub(crate) use statics::Piece;
pub use statics::{StaticDef, StaticId};
pub(crate) use switches::Switches;
pub use tile_grid::TileGrid;
pub(crate) use tiles::{TileEdits, Tiles};
pub(crate) use trace::Crossing;
pub(crate) use window::WINDOW_SIDE;

use crate::codec::{Reader, Sink, hash_of};
use crate::error::{Result, check_count};
use crate::geometry::{Corner, Corners, Hull};
use crate::limits::MAX_STATICS;
use crate::math::{Aabb, DVec, Frame};
use crate::prefetch::prefetch;
use crate::surface::{Effects, Role};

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
    /// Of the statics.
    bounds: Option<Aabb>,
    passable_layers: u32,
    effects: Effects,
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
            let bounds = hull.bounds();
            self.bounds = Some(self.bounds.map_or(bounds, |all| all.union(&bounds)));
            self.pieces.push(Piece {
                bounds,
                owner,
                user: def.user,
                layer: def.layer,
                role: def.role,
                first_corner: self.corners.len() as u32,
                corner_count: hull.corners.len() as u8,
                seams: hull.seams,
                radius: hull.radius as f32,
            });
            self.corners.extend(hull.corners.iter().map(|corner| Corner { at: hull.at + corner.at, ..*corner }));
        }
        self.passable_layers |= passable(def.role, def.layer);
        self.effects = self.effects.and(def.surface.effects());
        self.statics.push(def);
        Ok(StaticId(owner))
    }

    /// Indexes the statics.
    pub fn build(mut self) -> Level {
        let grid = StaticGrid::new(take(&mut self.pieces));
        self.finish(grid)
    }

    fn finish(self, grid: StaticGrid) -> Level {
        let Self { tiles, statics, corners, bounds: static_bounds, passable_layers, effects, .. } = self;

        let bounds =
            tiles.iter().map(TileGrid::bounds).chain(static_bounds).fold(Aabb::EMPTY, |all, part| all.union(&part));
        let kinds = tiles.iter().flat_map(TileGrid::kinds);
        let passable_layers = kinds.fold(passable_layers, |all, kind| all | passable(kind.role, kind.layer));

        let tile_grain = tiles.as_ref().map_or(f32::INFINITY, TileGrid::grain);
        let grain = if statics.is_empty() { tile_grain } else { tile_grain.min(2.0 * grid.cell_size()) };
        let surfaces = tiles.iter().flat_map(TileGrid::kinds).map(|kind| &kind.surface);
        let effects = effects.and(Effects::of(surfaces));
        let (hash, palette, pages) = Default::default();
        Level(Arc::new(Shared {
            tiles,
            statics,
            corners,
            grid,
            bounds,
            static_bounds,
            grain,
            passable_layers,
            effects,
            hash,
            palette,
            pages,
        }))
    }
}

fn passable(role: Role, layer: u32) -> u32 {
    if role == Role::Solid { 0 } else { layer }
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
    static_bounds: Option<Aabb>,
    grain: f32,
    /// The layers of the tile kinds and statics that are not solid.
    passable_layers: u32,
    effects: Effects,
    hash: OnceBox<u64>,
    palette: OnceBox<Arc<TileGrid>>,
    pages: OnceBox<SharedPages>,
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
        let (Shared { tiles, statics, corners, .. }, pieces) = (&*self.0, self.0.grid.pieces().to_vec());
        LevelBuilder {
            tiles: tiles.clone(),
            statics: statics.clone(),
            bounds: self.0.static_bounds,
            effects: Effects::of(statics.iter().map(|def| &def.surface)),
            passable_layers: pieces.iter().fold(0, |all, piece| all | passable(piece.role, piece.layer)),
            pieces,
            corners: corners.clone(),
        }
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
            + self.0.pages.get().map_or(0, SharedPages::memory)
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
        let grid = StaticGrid::read(&mut from, take(&mut builder.pieces))?;
        from.finish()?;
        Ok(builder.finish(grid))
    }

    fn write_content(&self, out: &mut impl Sink) {
        out.option(self.tiles(), |out, tiles| tiles.write(out));
        out.list(self.statics(), |out, def| def.write(out));
    }

    /// Its grid's lattice and kinds, without the cells.
    pub(crate) fn palette(&self) -> Option<&Arc<TileGrid>> {
        self.tiles().map(|grid| self.0.palette.get_or_init(|| Box::new(Arc::new(grid.to_palette()))))
    }

    fn shared_pages(&self) -> &OnceBox<SharedPages> {
        &self.0.pages
    }

    pub(crate) fn static_bounds(&self) -> Option<Aabb> {
        self.0.static_bounds
    }

    /// Whether any tile kind or static on these layers can be passed through.
    #[inline]
    pub(crate) fn has_passable(&self, mask: u32) -> bool {
        self.0.passable_layers & mask != 0
    }

    #[inline]
    pub(crate) fn effects(&self) -> Effects {
        self.0.effects
    }

    /// The side of a square that is cheap to search.
    #[inline]
    pub(crate) fn grain(&self) -> f64 {
        self.0.grain.into()
    }

    /// Asks for a piece's corners: all of them, if they are few.
    #[inline]
    fn prefetch(&self, piece: &Piece) {
        // Two corners fill a cache line, and the last may reach into that of the next.
        let (first, last) =
            (piece.first_corner as usize, piece.first_corner as usize + usize::from(piece.corner_count) - 1);
        for corner in [first, first + 2, first.midpoint(last), last.wrapping_sub(1), last + 1] {
            prefetch(&self.0.corners, corner);
        }
    }

    #[inline]
    pub(crate) fn hull(&self, piece: &Piece) -> Hull<'_> {
        let corners = &self.0.corners[piece.first_corner as usize..][..piece.corner_count.into()];
        Hull { corners, at: DVec::ZERO, radius: piece.radius.into(), seams: piece.seams }
    }
}
