//! Points and lines in the tile grid, where cells are half-open.
//!
//! A rough search by rows finds the tiles near a line, and only those are tested exactly.

use core::ops::ControlFlow;

use super::bits::{first_set, last_set};
use super::blocks::{self, Blocks};
use super::line::Line;
use super::{TileKind, Tiles};
use crate::math::DVec;

/// Two crossings this close together, as a fraction of the line, are one crossing of a corner.
const SAME_TIME: f64 = 1e-12;
/// A line that spans more cells than this looks at blocks first.
const LONG: f64 = 24.0;

/// A cell that a line comes to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    pub cell: [i32; 2],
    pub kind: u8,
    pub t: f64,
    /// Out of the side by which the line came in. Zero for the cell in which it starts.
    pub normal: DVec,
    /// It came in at a corner, with no tile beside it to say which side is the surface.
    pub at_corner: bool,
    /// If the line only squeezes past this cell's corner, the tile on its other hand.
    pub opposite: Option<([i32; 2], u8)>,
}

/// A line's progress along one axis, in cells.
struct Axis {
    start: f64,
    step: i32,
    time_per_cell: f64,
}

impl Axis {
    #[inline]
    fn new(start: f64, by: f64, cell_size: f64) -> Self {
        Self { start, step: i32::from(by > 0.0) - i32::from(by < 0.0), time_per_cell: cell_size / by }
    }

    /// When the line comes to a column or row, and when it leaves. It came to the one in which it starts at −∞, and
    /// comes to those behind it at +∞.
    #[inline]
    fn times(&self, cell: i32) -> (f64, f64) {
        let [low, high] = [cell, cell + 1].map(|edge| f64::from(edge) - self.start);
        let [a, b] = [low, high].map(|distance| distance * self.time_per_cell);
        let (enter, leave) = (if a < b { a } else { b }, if a > b { a } else { b });
        let enter = if enter >= 0.0 { enter } else { f64::INFINITY };
        let starts_here = (low <= 0.0) & (high > 0.0);
        (if starts_here { f64::NEG_INFINITY } else { enter }, if self.step == 0 { f64::INFINITY } else { leave })
    }
}

impl Tiles<'_> {
    /// Whether the tile in a point's cell holds the point. An outline owns its cell's top and left sides.
    #[inline]
    pub fn holds(&self, cell: [i32; 2], kind: u8, point: DVec) -> bool {
        if self.kind(kind).outline.is_none() {
            return kind != TileKind::EMPTY;
        }
        let hull = self.grid.hull(cell, kind);
        hull.corners.iter().enumerate().all(|(face, corner)| {
            let owned =
                (corner.normal.x == -1.0 && corner.at.x == 0.0) || (corner.normal.y == -1.0 && corner.at.y == 0.0);
            owned || hull.height(face, point) < -1e-9
        })
    }

    /// Visits the cells that are not empty along a line, in order.
    #[inline]
    pub fn trace(&self, from: DVec, by: DVec, mut visit: impl FnMut(Crossing) -> ControlFlow<()>) -> ControlFlow<()> {
        let (start, size) = (self.grid.in_cells(from), self.grid.cell_size().wide());
        let axes = [Axis::new(start.x, by.x, size.x), Axis::new(start.y, by.y, size.y)];
        self.visit_near_line(start, self.grid.per_cell(by), |cell| match self.crossing(cell, &axes) {
            Some(crossing) if crossing.t <= 1.0 => visit(crossing),
            _ => ControlFlow::Continue(()),
        })
    }

    /// Visits the cells that are not empty and that a line may touch, in order. The line is in units of cells.
    #[inline]
    fn visit_near_line(
        &self,
        start: DVec,
        by: DVec,
        mut visit: impl FnMut([i32; 2]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if self.grid.words().is_empty() {
            return ControlFlow::Continue(());
        }
        let margin = 10.0 * SAME_TIME * (1.0 + start.longest() + by.longest());
        let line = Line::new(start, by, margin, [self.grid.columns(), self.grid.rows()]);
        let mut visit_rows = |top, bottom| {
            for row in line.rows_within(top, bottom) {
                self.visit_row(row, line.columns(row), by.x < 0.0, &mut visit)?;
            }
            ControlFlow::Continue(())
        };
        if line.extent() <= LONG {
            return visit_rows(0, i32::MAX);
        }
        let (side, scale) = (blocks::SIDE as i32, 1.0 / f64::from(blocks::SIDE));
        let coarse = Line::new(start * scale, by * scale, margin, Blocks::counts(self.grid));
        let (original, edited) = (self.grid.blocks(), self.edits.blocks());
        for band in coarse.rows() {
            let [first, last] = coarse.columns(band).map(|column| Blocks::bit(self.grid, [column, band]));
            if first_set(|word| original.word(word) | edited.word(word), first..last + 1).is_some() {
                visit_rows(band * side, band * side + side - 1)?;
            }
        }
        ControlFlow::Continue(())
    }

    #[inline]
    fn visit_row(
        &self,
        row: i32,
        [mut left, mut right]: [i32; 2],
        leftward: bool,
        visit: &mut impl FnMut([i32; 2]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let word = |index| self.word(index);
        while let Some(first) = first_set(word, self.grid.bits(row, [left, right])) {
            let last = last_set(word, self.grid.bits(row, [left, right]).end);
            [left, right] = [first, last].map(|bit| self.grid.column_of(row, bit));
            visit([if leftward { right } else { left }, row])?;
            if left == right {
                break;
            }
            (left, right) = if leftward { (left, right - 1) } else { (left + 1, right) };
        }
        ControlFlow::Continue(())
    }

    /// How an endless line comes to a cell that is not empty, if it does.
    #[inline]
    fn crossing(&self, cell: [i32; 2], [x, y]: &[Axis; 2]) -> Option<Crossing> {
        let ([column, row], kind) = (cell, self.get(cell));
        let ((x_enter, x_leave), (y_enter, y_leave)) = (x.times(column), y.times(row));
        let (across, down) = (DVec::new((-x.step).into(), 0.0), DVec::new(0.0, (-y.step).into()));
        let plain = |t, normal| Crossing { cell, kind, t, normal, at_corner: false, opposite: None };
        let together = |a: f64, b: f64| (a - b).abs() <= SAME_TIME;

        if together(x_enter, y_leave) && y_enter < f64::INFINITY {
            let opposite = [column - x.step, row + y.step];
            let squeeze =
                Crossing { opposite: Some((opposite, self.get(opposite))), ..plain(x_enter.min(y_leave), across) };
            return (self.get(opposite) != TileKind::EMPTY).then_some(squeeze);
        }
        if (x_enter > y_leave) | (y_enter + SAME_TIME >= x_leave) {
            return None;
        }
        if together(x_enter, y_enter) {
            // The side that a neighbour covers is a seam.
            let [x_covered, y_covered] =
                [[column - x.step, row], [column, row - y.step]].map(|cell| self.get(cell) != TileKind::EMPTY);
            let normal = if x_covered && !y_covered { down } else { across };
            return Some(Crossing { at_corner: !x_covered && !y_covered, ..plain(x_enter.min(y_enter), normal) });
        }
        let (t, normal) = [(y_enter, down), (x_enter, across)][usize::from(x_enter > y_enter)];
        Some(if t < 0.0 { plain(0.0, DVec::ZERO) } else { plain(t, normal) })
    }
}
