//! Squares of 64 by 64 of a world's cells, as bitmasks, in which chunks' tiles are searched.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::broad::lanes::ones;
use crate::level::{Chunk, TileEdits, TileGrid, TileKind, Tiles};
use crate::surface::Role;

pub(in crate::level) const SHIFT: u32 = 6;
/// The cells along a page's side.
pub(in crate::level) const SIDE: i32 = 1 << SHIFT;
const ROWS: usize = SIDE as usize;
/// The rows in a band, which a line can skip at once.
pub(in crate::level) const BAND: i32 = 8;

/// The page that holds a cell.
#[inline]
pub(in crate::level) fn page_of(cell: [i32; 2]) -> [i32; 2] {
    cell.map(|along| along >> SHIFT)
}

/// A column's or row's place within its page.
#[inline]
pub(in crate::level) fn within(along: i32) -> usize {
    (along & (SIDE - 1)) as usize
}

/// The first and last cell of a page.
#[inline]
pub(in crate::level) fn cells_of(page: [i32; 2]) -> [[i32; 2]; 2] {
    [page.map(|along| along << SHIFT), page.map(|along| (along << SHIFT) + (SIDE - 1))]
}

/// What a kind is to the short cut for moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Class {
    Full = 0,
    Trigger = 1,
    Other = 2,
}

/// All that a page needs to know of a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Brush {
    kind: u8,
    class: Class,
    layer: u32,
}

impl Brush {
    pub fn of(palette: &TileGrid, kind: u8) -> Self {
        let def = &palette.kinds()[usize::from(kind)];
        let class = match def.role {
            Role::Trigger => Class::Trigger,
            Role::Solid if def.outline.is_none() && def.layer != 0 => Class::Full,
            _ => Class::Other,
        };
        Self { kind, class, layer: def.layer }
    }
}

/// Each mask has a word for each row, with the first column in its lowest bit. What every search reads comes first.
#[derive(Clone, Debug)]
#[repr(C)]
pub(in crate::level) struct Page {
    /// Of every kind that was ever put here.
    pub layers: u32,
    /// Whether every tile that was ever put here is full and solid.
    pub is_plain: bool,
    /// The kind of each [`Class`]'s tiles, while each has only one.
    kind_of_class: [u8; 3],
    /// The kind of each cell, from then on.
    kinds: Option<Box<[[u8; ROWS]; ROWS]>>,
    /// For each band, the columns in which a tile was ever put.
    pub bands: [u64; ROWS / BAND as usize],
    pub occupied: [u64; ROWS],
    /// The triggers, and the other tiles that are not full and solid.
    pub special: [[u64; 2]; ROWS],
    /// The cells that an edit has emptied, through which the level does not show.
    cleared: [u64; ROWS],
}

impl Page {
    pub const EMPTY: Self = Self {
        layers: 0,
        is_plain: true,
        kind_of_class: [TileKind::EMPTY; 3],
        kinds: None,
        bands: [0; _],
        occupied: [0; ROWS],
        special: [[0; 2]; ROWS],
        cleared: [0; ROWS],
    };

    /// The kind in a cell that is occupied.
    #[inline]
    pub fn kind(&self, [column, row]: [i32; 2]) -> u8 {
        let (column, row) = (within(column), within(row));
        match &self.kinds {
            Some(kinds) => kinds[row][column],
            None if self.is_plain => self.kind_of_class[Class::Full as usize],
            None => {
                let [trigger, other] = self.special[row].map(|mask| (mask >> column & 1) as usize);
                self.kind_of_class[if trigger != 0 { Class::Trigger as usize } else { other * Class::Other as usize }]
            }
        }
    }

    /// The kind in a cell, unless the level shows through it.
    #[inline]
    pub fn get(&self, cell: [i32; 2]) -> Option<u8> {
        let (bit, row) = (1 << within(cell[0]), within(cell[1]));
        if self.occupied[row] & bit != 0 {
            return Some(self.kind(cell));
        }
        (self.cleared[row] & bit != 0).then_some(TileKind::EMPTY)
    }

    pub(super) fn put(&mut self, cell: [i32; 2], Brush { kind, class, layer }: Brush) {
        let is_tile = kind != TileKind::EMPTY;
        if is_tile {
            self.note_kind(cell, kind, class);
            self.layers |= layer;
            self.bands[within(cell[1]) / BAND as usize] |= 1 << within(cell[0]);
            self.is_plain &= class == Class::Full;
        }
        let (column, row) = (within(cell[0]), within(cell[1]));
        let set = |mask: &mut u64, on: bool| *mask = *mask & !(1 << column) | u64::from(on) << column;
        set(&mut self.occupied[row], is_tile);
        set(&mut self.cleared[row], !is_tile);
        set(&mut self.special[row][0], is_tile && class == Class::Trigger);
        set(&mut self.special[row][1], is_tile && class == Class::Other);
    }

    fn note_kind(&mut self, [column, row]: [i32; 2], kind: u8, class: Class) {
        let only = &mut self.kind_of_class[class as usize];
        if *only == TileKind::EMPTY {
            *only = kind;
        }
        if *only != kind && self.kinds.is_none() {
            let row = |row: usize| core::array::from_fn(|column| self.kind([column as i32, row as i32]));
            self.kinds = Some(Box::new(core::array::from_fn(row)));
        }
        if let Some(kinds) = &mut self.kinds {
            kinds[within(row)][within(column)] = kind;
        }
    }

    /// Visits the occupied cells from `first` to `last`, which are both in this page, row by row.
    #[inline]
    pub fn visit(&self, first: [i32; 2], last: [i32; 2], mut visit: impl FnMut([i32; 2], u8)) {
        let wanted = u64::MAX >> (SIDE - 1 - (last[0] - first[0]));
        for row in first[1]..last[1] + 1 {
            for along in ones(self.occupied[within(row)] >> within(first[0]) & wanted) {
                let cell = [first[0] + along as i32, row];
                visit(cell, self.kind(cell));
            }
        }
    }

    /// Puts another page's tiles over its own.
    pub(super) fn cover(&mut self, top: &Self, palette: &TileGrid) {
        top.visit([0; 2], [SIDE - 1; 2], |cell, kind| self.put(cell, Brush::of(palette, kind)));
    }

    pub(super) fn memory(&self) -> usize {
        size_of::<Self>() + self.kinds.as_ref().map_or(0, |kinds| size_of_val(&**kinds))
    }
}

/// How a chunk's grid turns into pages: where it starts within one, and what its kinds become.
#[derive(Debug, PartialEq)]
struct Cut {
    phase: [i32; 2],
    brushes: Vec<Brush>,
}

impl Cut {
    /// One of the grid's pages, counted from its first, unless that is empty.
    fn page(&self, grid: &TileGrid, place: [i32; 2]) -> Option<Arc<Page>> {
        let [first, last] = cells_of(place).map(|[column, row]| [column - self.phase[0], row - self.phase[1]]);
        let mut page = None;
        Tiles::of_grid(grid, &TileEdits::default()).visit_cells(first, last, |[column, row], kind| {
            let cell = [column - first[0], row - first[1]];
            page.get_or_insert(Page::EMPTY).put(cell, self.brushes[usize::from(kind)]);
        });
        page.map(Arc::new)
    }
}

/// A level's tiles as the pages that they made when it was first a chunk. Whoever adds it in the same way shares them.
#[derive(Debug)]
pub(in crate::level) struct SharedPages {
    cut: Cut,
    /// Row by row.
    pages: Vec<Option<Arc<Page>>>,
}

impl SharedPages {
    pub fn memory(&self) -> usize {
        size_of_val(&self.pages[..]) + self.pages.iter().flatten().map(|page| page.memory()).sum::<usize>()
    }
}

impl Chunk {
    /// The pages that its grid reaches into.
    pub(super) fn page_places(&self) -> impl Iterator<Item = [i32; 2]> + use<> {
        self.cells().into_iter().flat_map(|cells| places(cells.map(page_of)))
    }

    /// Its tiles in one of those pages, if it has any there.
    pub(super) fn page(&self, place: [i32; 2], palette: &TileGrid) -> Option<Arc<Page>> {
        let (grid, cells) = (self.level().tiles()?, self.cells()?);
        let [first, last] = cells.map(page_of);
        let own = |[column, row]: [i32; 2]| [column - first[0], row - first[1]];
        let cut = || Cut {
            phase: cells[0].map(|along| within(along) as i32),
            brushes: self.placement().kinds.iter().map(|&kind| Brush::of(palette, kind)).collect(),
        };
        let shared = self.level().shared_pages().get_or_init(|| {
            let cut = cut();
            let pages = self.page_places().map(|place| cut.page(grid, own(place))).collect();
            Box::new(SharedPages { cut, pages })
        });
        let (cut, [column, row]) = (cut(), own(place));
        if cut == shared.cut {
            shared.pages[row as usize * (own(last)[0] as usize + 1) + column as usize].clone()
        } else {
            cut.page(grid, [column, row])
        }
    }
}

/// Every column and row from the first to the last, row by row.
#[inline]
pub(in crate::level) fn places([first, last]: [[i32; 2]; 2]) -> impl Iterator<Item = [i32; 2]> {
    (first[1]..last[1] + 1).flat_map(move |row| (first[0]..last[0] + 1).map(move |column| [column, row]))
}
