//! The chunks in a world, and the indexes through which their tiles and statics are met.
//!
//! Tiles lie in layers: the level, and then each chunk in the order of adding, each under its own edits. All but the level
//! are flattened into [`Page`]s whenever they change. Statics stay in their chunk's own index, which is searched in the
//! chunk's coordinates.

mod index;
mod joined;
mod list;
mod page;
mod search;
mod sparse;
mod statics;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::sync::Arc;
use alloc::vec::Vec;

use index::ChunkIndex;
pub(crate) use joined::JoinedStatics;
use joined::JoinedTiles;
pub(crate) use list::{ChunkList, EditKey};
pub(super) use page::SharedPages;
use page::{Brush, Page, cells_of, page_of};
use sparse::{Span, SparseGrid, shared_span};

use super::chunk::DAMAGED;
use super::{Chunk, ChunkId, Level, Placement, TileGrid, TileKind, palette, passable};
use crate::codec::Sink;
use crate::error::{Error, Result, check_count};
use crate::lazy::LazyIndex;
use crate::limits::{ADDED_STATIC_IDS, MAX_CHUNKS};
use crate::math::{Aabb, Vec2};
use crate::surface::Effects;

/// The chunks' tiles, flattened.
#[derive(Debug, Default)]
pub(crate) struct Pages {
    grid: SparseGrid<Arc<Page>>,
    /// It holds nothing if they lie too far apart.
    joined: LazyIndex<Option<JoinedTiles>>,
}

#[derive(Debug, Default)]
pub(crate) struct Chunks {
    list: ChunkList,
    /// The sum of a hash of each chunk and each edit.
    digest: u64,
    pages: Pages,
    with_tiles: ChunkIndex,
    with_statics: ChunkIndex,
    /// The same chunks as `with_statics`, by the id of their first static.
    by_static: BTreeMap<u32, Chunk>,
    piece_count: usize,
    joined_statics: LazyIndex<JoinedStatics>,
    /// The layers of all that is not solid and was ever here.
    passable_layers: u32,
    /// What any surface does that was ever here.
    effects: Effects,
}

impl Chunks {
    /// No chunks, and none of the ids that a list has issued.
    pub fn after(list: &ChunkList, palette: Option<Arc<TileGrid>>) -> Self {
        let (last_id, statics_issued) = (list.last_id, list.statics_issued);
        let mut chunks = Self::default();
        chunks.restore(&ChunkList { palette, last_id, statics_issued, ..ChunkList::default() });
        chunks
    }

    #[inline]
    pub fn list(&self) -> &ChunkList {
        &self.list
    }

    #[inline]
    pub fn palette(&self) -> Option<&TileGrid> {
        self.list.palette.as_deref()
    }

    #[inline]
    pub fn pages(&self) -> Option<&Pages> {
        (!self.pages.grid.is_empty()).then_some(&self.pages)
    }

    pub fn get(&self, id: ChunkId) -> Result<&Chunk> {
        self.list.chunks.get(&id).ok_or(Error::NoSuchChunk(id.0))
    }

    /// Visits the chunks that meet an area, some twice.
    pub fn visit<'a>(&'a self, area: &Aabb, mut visit: impl FnMut(&'a Chunk)) {
        self.with_tiles.visit(area, &mut visit);
        self.with_statics.visit(area, visit);
    }

    #[inline]
    pub fn has_passable(&self, mask: u32) -> bool {
        self.passable_layers & mask != 0
    }

    #[inline]
    pub fn effects(&self) -> Effects {
        self.effects
    }

    /// The side of a square that is cheap to search.
    #[inline]
    pub fn grain(&self) -> f64 {
        self.palette().map_or(f64::INFINITY, |palette| palette.grain().into()).min(self.with_statics.grain())
    }

    /// Refuses so many more chunks if they would be too many.
    pub fn check_room(&self, count: usize) -> Result<()> {
        check_count("chunks and added statics", self.list.chunks.len() + count, MAX_CHUNKS as usize)?;
        check_count("chunks and statics ever added", count, (u32::MAX - self.list.last_id) as usize)
    }

    /// Adds a level over all that is here. `base` is the world's own.
    pub fn add(&mut self, base: &Level, level: Level, at: Vec2, data: Arc<[u8]>, is_static: bool) -> Result<Chunk> {
        self.check_room(1)?;
        let (id, first_static) = (ChunkId(self.list.last_id + 1), self.free_static_ids(level.statics().len() as u32)?);
        let chunk = self.fit(base, Placement { id, level, at, data, first_static, kinds: Vec::new(), is_static })?;
        self.list.last_id = id.0;
        self.list.statics_issued = chunk.static_ids().end - ADDED_STATIC_IDS.start;
        Ok(chunk)
    }

    /// Adds a chunk whose ids are settled, and matches its kinds anew.
    pub fn fit(&mut self, base: &Level, mut placement: Placement) -> Result<Chunk> {
        let mut palette = self.list.palette.clone();
        if let Some(grid) = placement.level.tiles() {
            placement.at.check("a chunk's offset")?;
            let known = match palette.or_else(|| base.palette().cloned()) {
                Some(known) => known,
                None => Arc::new(grid.first_palette(placement.at)?),
            };
            let (merged, numbers) = palette::merged(known, grid)?;
            (palette, placement.kinds) = (Some(merged), numbers);
        }
        let chunk = Chunk::new(placement, palette.as_deref())?;
        self.set_palette(palette);
        self.link(&chunk);
        chunk.page_places().for_each(|place| self.flatten(place));
        Ok(chunk)
    }

    /// Adds a chunk just as another world did.
    pub fn adopt(&mut self, placement: Placement) -> Result<Chunk> {
        self.check_room(1)?;
        let chunk = Chunk::new(placement, self.palette())?;
        if self.get(chunk.id()).is_ok() || self.last_with_statics_among(chunk.static_ids()).is_some() {
            return Err(DAMAGED);
        }
        self.list.last_id = self.list.last_id.max(chunk.id().0);
        self.link(&chunk);
        chunk.page_places().for_each(|place| self.flatten(place));
        Ok(chunk)
    }

    /// Takes up another world's lattice and kinds, which must have all that is in use here.
    pub fn adopt_palette(&mut self, base: &Level, grid: &TileGrid) -> Result<()> {
        if self.palette().or(base.tiles()).is_some_and(|known| !grid.extends(known)) {
            return Err(DAMAGED);
        }
        self.set_palette(Some(Arc::new(grid.to_palette())));
        Ok(())
    }

    pub fn remove(&mut self, id: ChunkId) -> Result<Chunk> {
        let chunk = self.get(id)?.clone();
        self.unlink(&chunk);
        for (key, kind) in self.list.edits.extract_if(EditKey::range(id, None), |_, _| true) {
            self.digest = self.digest.wrapping_sub(key.digest(kind));
        }
        for ids in [&mut self.list.off, &mut self.list.removed] {
            ids.extract_if(chunk.static_ids(), |_| true).for_each(drop);
        }
        chunk.page_places().for_each(|place| self.flatten(place));
        Ok(chunk)
    }

    /// Goes over to another list, at the cost of comparing the two and of what differs.
    pub fn restore(&mut self, list: &ChunkList) {
        let lacking = |from: &ChunkList, to: &ChunkList| -> Vec<Chunk> {
            let is_kept = |chunk: &Chunk| to.chunks.get(&chunk.id()).is_some_and(|other| other.is(chunk));
            from.chunks.values().filter(|chunk| !is_kept(chunk)).cloned().collect()
        };
        let (gone, new) = (lacking(&self.list, list), lacking(list, &self.list));
        let mut stale: BTreeSet<_> = gone.iter().chain(&new).flat_map(Chunk::page_places).collect();
        if self.list.edits != list.edits || self.list.palette != list.palette {
            stale.extend(self.list.edits.keys().chain(list.edits.keys()).map(|key| key.page));
            let sum =
                |list: &ChunkList| list.edits.iter().map(|(key, &kind)| key.digest(kind)).fold(0, u64::wrapping_add);
            self.digest = self.digest.wrapping_sub(sum(&self.list)).wrapping_add(sum(list));
            self.list.edits = list.edits.clone();
        }
        gone.iter().for_each(|chunk| self.unlink(chunk));
        self.set_palette(list.palette.clone());
        new.iter().for_each(|chunk| self.link(chunk));
        (self.list.last_id, self.list.statics_issued) = (list.last_id, list.statics_issued);
        (self.list.off, self.list.removed) = (list.off.clone(), list.removed.clone());
        stale.into_iter().for_each(|place| self.flatten(place));
    }

    fn set_palette(&mut self, palette: Option<Arc<TileGrid>>) {
        self.forget_joined();
        let kinds = palette.iter().flat_map(|palette| palette.kinds());
        self.effects = self.effects.and(Effects::of(kinds.clone().map(|kind| &kind.surface)));
        self.passable_layers = kinds.fold(self.passable_layers, |all, kind| all | passable(kind.role, kind.layer));
        self.list.palette = palette;
    }

    /// Puts a chunk in the list and the indexes, but not in the pages.
    fn link(&mut self, chunk: &Chunk) {
        self.forget_joined();
        self.piece_count += chunk.level().static_grid().piece_count();
        if let Some(cells) = chunk.cells() {
            self.with_tiles.insert(self.area_of(cells), chunk);
        }
        if let Some(bounds) = chunk.level().static_bounds() {
            self.with_statics.insert(chunk.place(&bounds), chunk);
            self.by_static.insert(chunk.static_ids().start, chunk.clone());
            self.passable_layers |= chunk.level().0.passable_layers;
            self.effects = self.effects.and(chunk.level().effects());
        }
        self.list.chunks.insert(chunk.id(), chunk.clone());
        self.digest = self.digest.wrapping_add(chunk.digest());
    }

    fn unlink(&mut self, chunk: &Chunk) {
        self.forget_joined();
        self.piece_count -= chunk.level().static_grid().piece_count();
        if let Some(cells) = chunk.cells() {
            self.with_tiles.remove(self.area_of(cells), chunk);
        }
        if let Some(bounds) = chunk.level().static_bounds() {
            self.with_statics.remove(chunk.place(&bounds), chunk);
            self.by_static.remove(&chunk.static_ids().start);
        }
        self.list.chunks.remove(&chunk.id());
        self.digest = self.digest.wrapping_sub(chunk.digest());
    }

    fn area_of(&self, cells: Span) -> Aabb {
        self.palette().map_or(Aabb::EMPTY, |palette| palette.area_of(cells))
    }

    /// The chunks whose grids cover any of these cells, lowest first.
    fn covering(&self, cells: Span) -> Vec<&Chunk> {
        let mut found = Vec::new();
        self.with_tiles.visit(&self.area_of(cells), |chunk| {
            found.extend(chunk.cells().and_then(|own| shared_span(own, cells)).map(|_| chunk));
        });
        found.sort_unstable_by_key(|chunk| chunk.id());
        found
    }

    /// Makes a page anew from the layers. One that is all of one chunk, and not edited, is that chunk's own.
    fn flatten(&mut self, place: [i32; 2]) {
        let Some(palette) = self.palette() else { return self.pages.grid.remove(place) };
        let mut page = None;
        let edit = |page: &mut Option<Arc<Page>>, owner| {
            for (key, &kind) in self.list.edits.range(EditKey::range(owner, Some(place))) {
                let page = page.get_or_insert_with(|| Arc::new(Page::EMPTY));
                Arc::make_mut(page).put(key.cell, Brush::of(palette, kind));
            }
        };
        edit(&mut page, ChunkId::LEVEL);
        for chunk in self.covering(cells_of(place)) {
            match (&mut page, chunk.page(place, palette)) {
                (Some(below), Some(top)) => Arc::make_mut(below).cover(&top, palette),
                (None, top) => page = top,
                (_, None) => {}
            }
            edit(&mut page, chunk.id());
        }
        match page {
            Some(page) => self.pages.grid.insert(place, page),
            None => self.pages.grid.remove(place),
        }
    }

    /// The highest chunk that has a tile or an edit in a cell.
    fn showing(&self, cell: [i32; 2]) -> Option<ChunkId> {
        self.pages.grid.get(page_of(cell))?.get(cell)?;
        let shows = |chunk: &&Chunk| {
            chunk.tile(cell) != Some(TileKind::EMPTY) || self.list.edits.contains_key(&EditKey::new(chunk.id(), cell))
        };
        self.covering([cell; 2]).into_iter().rfind(shows).map(Chunk::id)
    }

    /// Whose cell an edit changes: the chunk that shows there, or else the lowest layer that covers it.
    pub fn owner(&self, base: &Level, cell: [i32; 2]) -> Option<ChunkId> {
        let level = || base.tiles()?.address(cell).map(|_| ChunkId::LEVEL);
        self.showing(cell).or_else(level).or_else(|| self.covering([cell; 2]).first().map(|chunk| chunk.id()))
    }

    /// The kind that a chunk has for one of the world's cells before any edit.
    pub fn unedited(&self, owner: ChunkId, cell: [i32; 2]) -> Result<u8> {
        self.get(owner)?.tile(cell).ok_or(Error::NoSuchCell(cell))
    }

    /// Records an edit with a kind of the palette, or takes it back.
    pub fn edit(&mut self, key: EditKey, kind: Option<u8>) {
        self.pages.joined = LazyIndex::default();
        let old = match kind {
            Some(kind) => self.list.edits.insert(key, kind),
            None => self.list.edits.remove(&key),
        };
        if old == kind {
            return;
        }
        let share = |kind: Option<u8>| kind.map_or(0, |kind| key.digest(kind));
        self.digest = self.digest.wrapping_sub(share(old)).wrapping_add(share(kind));
        let is_on_top = self.showing(key.cell).is_none_or(|top| top <= key.owner);
        let brush = kind.zip(self.palette()).map(|(kind, palette)| Brush::of(palette, kind));
        match (brush, self.pages.grid.get_mut(key.page)) {
            (Some(brush), Some(page)) if is_on_top => Arc::make_mut(page).put(key.cell, brush),
            _ => self.flatten(key.page),
        }
    }

    pub fn edits_of(&self, owner: ChunkId) -> impl Iterator<Item = ([i32; 2], u8)> {
        self.list.edits.range(EditKey::range(owner, None)).map(|(key, &kind)| (key.cell, kind))
    }

    /// Writes what stands for the list in a hash, in a time that depends on neither the chunks nor the edits.
    pub fn write_digest(&self, out: &mut impl Sink) {
        if !self.list.is_untouched() {
            self.list.write_head(out);
            out.u64(self.digest);
        }
    }

    /// What the chunks' levels take, which other worlds may share.
    pub fn shared_memory(&self) -> usize {
        let levels: BTreeMap<_, _> =
            self.list.chunks.values().map(|it| (Arc::as_ptr(&it.level().0), it.level())).collect();
        levels.into_values().map(Level::memory).sum()
    }

    /// What this world alone takes for them.
    pub fn memory(&self) -> usize {
        let own_pages = self.pages.grid.values().filter(|page| Arc::strong_count(page) == 1);
        own_pages.map(|page| page.memory()).sum::<usize>()
            + self.pages.grid.memory()
            + self.pages.joined().map_or(0, JoinedTiles::memory)
            + self.joined_statics.get().map_or(0, JoinedStatics::memory)
            + self.with_tiles.memory()
            + self.with_statics.memory()
            + self.list.chunks.len() * size_of::<Placement>()
            + self.list.edits.len() * size_of::<(EditKey, u8)>()
    }
}
