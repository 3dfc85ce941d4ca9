//! A *palette* is a tile grid with no cells: the lattice and the kinds that a world's tiles have in common.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use super::{TileGrid, TileKind};
use crate::error::Result;
use crate::math::{DVec, Vec2};

/// A corner within this share of a cell from a line of the lattice is on it, since sizes such as 0.16 are not exact.
const ALIGNED: f64 = 1e-3;

impl TileGrid {
    pub(super) fn to_palette(&self) -> Self {
        self.palette_of(self.origin(), self.kinds()[1..].to_vec()).expect("a grid's own parts are valid")
    }

    fn palette_of(&self, origin: Vec2, kinds: Vec<TileKind>) -> Result<Self> {
        Self::new(0, 0, self.cell_size(), origin, kinds)
    }

    /// The palette of a world that had no tiles until this grid was added at an offset. Its origin is as near to the
    /// world's as it can be, so that cells have the same numbers whichever chunk comes first.
    pub(super) fn first_palette(&self, at: Vec2) -> Result<Self> {
        let (corner, size) = (self.origin().wide() + at.wide(), self.cell_size().wide());
        let at_zero = self.palette_of(Vec2::ZERO, self.kinds()[1..].to_vec())?;
        if at_zero.cell_with_corner(corner).is_some() {
            return Ok(at_zero);
        }
        let rest = |along: f64, side: f64| along - libm::floor(along / side) * side;
        self.palette_of(DVec::new(rest(corner.x, size.x), rest(corner.y, size.y)).narrow(), self.kinds()[1..].to_vec())
    }

    /// The cell whose top-left corner is at a point, if there is one.
    pub(crate) fn cell_with_corner(&self, corner: DVec) -> Option<[i32; 2]> {
        let cells = self.in_cells(corner);
        // The corner and the cell size were each rounded to an `f32`.
        let is_whole =
            |along: f64| (along - libm::round(along)).abs() <= ALIGNED + along.abs() * f64::from(f32::EPSILON);
        (is_whole(cells.x) && is_whole(cells.y)).then(|| [cells.x, cells.y].map(|along| libm::round(along) as i32))
    }

    /// Whether this has another grid's lattice, and starts with its kinds.
    pub(crate) fn extends(&self, other: &Self) -> bool {
        (self.origin(), self.cell_size()) == (other.origin(), other.cell_size())
            && self.kinds().starts_with(other.kinds())
    }

    /// The number here for one of another grid's kinds.
    ///
    /// Kinds are matched by name. But a map's slopes share the name `solid`, so the geometry must agree too, and where
    /// the other grid has a name and geometry twice, so must all the rest.
    pub(crate) fn number_for(&self, other: &Self, kind: u8) -> Option<u8> {
        if kind == TileKind::EMPTY {
            return Some(kind);
        }
        let kind = other.kinds().get(usize::from(kind))?;
        let is_alike =
            |it: &TileKind| it.name == kind.name && it.outline == kind.outline && it.open_side == kind.open_side;
        let is_unique = || other.kinds()[1..].iter().filter(|it| is_alike(it)).count() == 1;
        let known = &self.kinds()[1..];
        let same = known.iter().position(|known| known == kind);
        let index = same.or_else(|| known.iter().position(is_alike).filter(|_| is_unique()))?;
        Some(index as u8 + 1)
    }
}

/// A palette that has all the kinds of a grid, and its number for each of them.
pub(super) fn merged(palette: Arc<TileGrid>, grid: &TileGrid) -> Result<(Arc<TileGrid>, Vec<u8>)> {
    let (mut numbers, mut new_kinds) = (vec![0; grid.kinds().len()], Vec::new());
    for (own, (number, kind)) in numbers.iter_mut().zip(grid.kinds()).enumerate() {
        *number = palette.number_for(grid, own as u8).unwrap_or_else(|| {
            new_kinds.push(kind.clone());
            // If this wraps, the kinds are too many for the palette below.
            (palette.kinds().len() + new_kinds.len() - 1) as u8
        });
    }
    if new_kinds.is_empty() {
        return Ok((palette, numbers));
    }
    let kinds = [&palette.kinds()[1..], &new_kinds].concat();
    Ok((Arc::new(palette.palette_of(palette.origin(), kinds)?), numbers))
}
