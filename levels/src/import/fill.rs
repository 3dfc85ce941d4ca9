//! Writes the planned layers into the tile grid.

use carom_core::{Role, TileGrid, TileKind};

use super::grid::{GridLayer, GridPlan};
use super::statics::Statics;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::rules::Chosen;
use crate::scene::{Lattice, Layer, Point, point};

/// A cell holds one kind, so where layers disagree the lesser tile goes to `statics`.
pub fn fill(plan: &GridPlan<'_>, chosen: &[Chosen<'_>], statics: &mut Statics<'_, '_>) -> Result<Option<TileGrid>> {
    let Some(first) = plan.layers.values().next() else { return Ok(None) };
    let lattice = covering_lattice(plan, &first.cells.lattice);
    let mut grid = empty_grid(plan, &lattice, statics.budget()).map_err(|error| error.about("the tile grid"))?;
    let mut row_kinds = Vec::new();
    for (order, (&index, GridLayer { cells, kinds })) in plan.layers.iter().enumerate() {
        // The chunks of LDtk's tiles overlap where tiles are stacked.
        let finds_grid_empty = order == 0 && chosen[index].layer.artwork.is_none();
        for chunk in &cells.chunks {
            chunk.try_for_each_row(|row, values| {
                let start = cell_at(&lattice, cells.lattice.corner(chunk.column, row));
                let start = [start.x as i32, start.y as i32];
                row_kinds.clear();
                row_kinds.extend(values.iter().map(|&value| kinds[value as usize]));
                if finds_grid_empty {
                    Ok(grid.set_row(start, &row_kinds)?)
                } else {
                    overlay(&mut grid, start, &row_kinds, chosen[index].layer, statics)
                }
            })?;
        }
    }
    Ok(Some(grid))
}

/// The top-left and bottom-right corners of every chunk.
fn corners<'a>(plan: &'a GridPlan<'_>) -> impl Iterator<Item = Point> + 'a {
    plan.layers.values().flat_map(|GridLayer { cells, .. }| {
        cells.chunks.iter().flat_map(|chunk| {
            let ends = [(0, 0), (i64::from(chunk.width), i64::from(chunk.height))];
            ends.map(|(across, down)| cells.lattice.corner(chunk.column + across, chunk.row + down))
        })
    })
}

fn covering_lattice(plan: &GridPlan<'_>, like: &Lattice) -> Lattice {
    Lattice::rectangular(like.size, corners(plan).reduce(Point::min).unwrap_or(like.origin))
}

fn cell_at(lattice: &Lattice, corner: Point) -> Point {
    (corner - lattice.origin).over(lattice.size).map(f64::round)
}

fn empty_grid(plan: &GridPlan<'_>, lattice: &Lattice, budget: &mut Budget) -> Result<TileGrid> {
    let size = corners(plan).map(|corner| cell_at(lattice, corner)).fold(point(0.0, 0.0), Point::max);
    let (columns, rows) = (size.x as u32, size.y as u32);
    // A new grid is untouched memory, so it can be made first and give the better message.
    let grid = TileGrid::new(columns, rows, lattice.size.to_vec2(), lattice.origin.to_vec2(), plan.kinds.clone());
    let grid = grid.map_err(Error::from)?;
    budget.charge_each(u64::from(columns) * u64::from(rows) * u64::from(grid.bits_per_cell()) / 8, 1)?;
    Ok(grid)
}

fn overlay(
    grid: &mut TileGrid,
    start: [i32; 2],
    kinds: &[u8],
    layer: &Layer,
    statics: &mut Statics<'_, '_>,
) -> Result<()> {
    for (column, &new) in (start[0]..).zip(kinds).filter(|&(_, &kind)| kind != TileKind::EMPTY) {
        let cell = [column, start[1]];
        let old = grid.get(cell);
        let kind = |number: u8| &grid.kinds()[usize::from(number)];
        let new_wins = old == TileKind::EMPTY || rank(kind(new)) >= rank(kind(old));
        let (kept, lost) = if new_wins { (new, old) } else { (old, new) };
        if lost != TileKind::EMPTY && lost != kept && !hides(kind(kept), kind(lost)) {
            statics.add_displaced(grid, cell, lost, layer)?;
        }
        grid.set(cell, kept)?;
    }
    Ok(())
}

/// What blocks most keeps the cell, since that is what moves look at most.
fn rank(kind: &TileKind) -> (bool, bool, bool) {
    (kind.role == Role::Solid, kind.role == Role::OneWay, kind.outline.is_none())
}

/// Whether nothing that `inner` blocks can reach it through `outer`.
fn hides(outer: &TileKind, inner: &TileKind) -> bool {
    let is_wall = outer.role == Role::Solid && outer.outline.is_none();
    is_wall && inner.role != Role::Trigger && inner.layer & !outer.layer == 0
}
