//! Points and lines in the tile grid, where cells are half-open.
//!
//! A rough search by rows finds the tiles near a line, and only those are tested exactly.

use core::ops::ControlFlow;

use super::near_line::NearLine;
use super::{TileKind, Tiles};
use crate::math::DVec;

/// Two crossings this close together, as a fraction of the line, are one crossing of a corner.
pub(super) const SAME_TIME: f64 = 1e-12;

/// A cell that a line comes to.
#[derive(Clone, Copy, Debug, PartialEq)]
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
    fn new(start: f64, time_per_cell: f64) -> Self {
        Self { start, step: if time_per_cell.is_finite() { time_per_cell.signum() as i32 } else { 0 }, time_per_cell }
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
        let hull = self.hull(cell, kind);
        hull.corners.iter().enumerate().all(|(face, corner)| {
            let owned =
                (corner.normal.x == -1.0 && corner.at.x == 0.0) || (corner.normal.y == -1.0 && corner.at.y == 0.0);
            owned || hull.height(face, point) < -1e-9
        })
    }

    /// Visits the cells that are not empty along a line, in order.
    #[inline(always)]
    pub fn trace(&self, from: DVec, by: DVec, visit: impl FnMut(Crossing) -> ControlFlow<()>) -> ControlFlow<()> {
        let (start, size) = (self.grid.in_cells(from), self.grid.cell_size().wide());
        let time_per_cell = DVec::new(size.x / by.x, size.y / by.y);
        let line = (start, self.grid.per_cell(by));
        // Two copies of the search spare a world without chunks the offset.
        match self.pages.map(|pages| (pages, pages.joined())) {
            None => self.trace_grid((self, [0; 2]), line, time_per_cell, visit),
            Some((_, Some(joined))) => self.trace_grid((&joined.tiles(), joined.first), line, time_per_cell, visit),
            Some((pages, None)) => self.trace_with_chunks(pages, line, time_per_cell, visit),
        }
    }

    /// The same among one grid that has them all, with the world's cell in which its first lies. The line is in units of cells.
    #[inline(always)]
    fn trace_grid(
        &self,
        (tiles, [left, top]): (&Tiles<'_>, [i32; 2]),
        (start, by): (DVec, DVec),
        time_per_cell: DVec,
        mut visit: impl FnMut(Crossing) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut near = NearLine::new(tiles, start - DVec::new(left.into(), top.into()), by);
        while let Some(([column, row], kind)) = near.next() {
            self.cross([column + left, row + top], kind, (start, time_per_cell), &mut visit)?;
        }
        ControlFlow::Continue(())
    }

    /// Visits a cell that is not empty, if a line comes to it before its end.
    #[inline(always)]
    pub(super) fn cross<B>(
        &self,
        cell: [i32; 2],
        kind: u8,
        (start, time_per_cell): (DVec, DVec),
        visit: &mut impl FnMut(Crossing) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        match side_crossing(cell, start, time_per_cell) {
            Some((t, _)) if t > 1.0 => ControlFlow::Continue(()),
            Some((t, normal)) => visit(Crossing { cell, kind, t, normal, at_corner: false, opposite: None }),
            None => match self.any_crossing(cell, start, time_per_cell) {
                Some(crossing) if crossing.t <= 1.0 => visit(crossing),
                _ => ControlFlow::Continue(()),
            },
        }
    }

    /// How an endless line comes to a cell that is not empty, if it does.
    #[cold]
    fn any_crossing(&self, cell: [i32; 2], start: DVec, time_per_cell: DVec) -> Option<Crossing> {
        let (x, y) = (Axis::new(start.x, time_per_cell.x), Axis::new(start.y, time_per_cell.y));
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

/// When and by which side an endless line comes to a cell, if that is after its start and well away from the corners.
#[inline(always)]
fn side_crossing(cell: [i32; 2], start: DVec, time_per_cell: DVec) -> Option<(f64, DVec)> {
    let times = |edges: DVec| DVec::new((edges.x - start.x) * time_per_cell.x, (edges.y - start.y) * time_per_cell.y);
    let corner = DVec::new(cell[0].into(), cell[1].into());
    let (a, b) = (times(corner), times(corner + DVec::splat(1.0)));
    let (enter, leave) = (a.min(b), a.max(b));
    let (t, lead) = (if enter.x > enter.y { enter.x } else { enter.y }, enter.x - enter.y);
    // Of the two parts of the normal, that of the axis which was entered earlier is zero.
    let across = 0.5 + 0.5f64.copysign(lead);
    let normal = DVec::new(across.copysign(-time_per_cell.x), (1.0 - across).copysign(-time_per_cell.y)) + DVec::ZERO;
    let clear = |time: f64| time > 2.0 * SAME_TIME;
    (t > 0.0 && clear(leave.x - t) && clear(leave.y - t) && clear(lead.abs())).then_some((t, normal))
}

#[cfg(test)]
mod tests {
    use alloc::vec;
    use alloc::vec::Vec;

    use super::*;
    use crate::level::{TileEdits, TileGrid};
    use crate::surface::Role;

    #[test]
    fn a_trace_finds_what_testing_every_cell_does() {
        let mut crossed = 0;
        for seed in 0..60 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let (counts, size) = ([rng.i32(1..90), rng.i32(1..90)], [[16.0, 16.0], [10.0, 7.0]][rng.usize(..2)]);
            let kinds = vec![TileKind::new("solid", Role::Solid); [1, 3, 9, 40][rng.usize(..4)]];
            let mut grid = TileGrid::new(counts[0] as u32, counts[1] as u32, size, [0.0, 0.0], kinds).unwrap();
            let cells: Vec<[i32; 2]> = (0..rng.u32(1..300)).map(|_| counts.map(|count| rng.i32(0..count))).collect();
            let ((built, edited), mut edits) = (cells.split_at(cells.len() >> (seed % 2)), TileEdits::default());
            built.iter().for_each(|&cell| grid.set(cell, 1).unwrap());
            edited.iter().for_each(|&cell| edits.set(&grid, cell, 1).unwrap());
            let (tiles, size) = (Tiles::of_grid(&grid, &edits), grid.cell_size().wide());

            for _ in 0..200 {
                // Whole and half cells make lines that run along edges and through corners.
                let (parts, beyond) = ([1, 2, 1024][rng.usize(..3)], [3, 3, 2000][rng.usize(..3)]);
                let mut along =
                    |count: i32| f64::from(rng.i32(-beyond * parts..(count + beyond) * parts)) / f64::from(parts);
                let [from, to] = [(); 2].map(|()| DVec::new(along(counts[0]) * size.x, along(counts[1]) * size.y));
                let DVec { x, y } = to - from;
                let by = [[x, y], [x, y], [x, 0.0], [0.0, y], [x, x], [x, 1e-5]].map(|[x, y]| DVec::new(x, y))
                    [rng.usize(..6)];

                let (start, time_per_cell) = (grid.in_cells(from), DVec::new(size.x / by.x, size.y / by.y));
                let every = cells.iter().filter_map(|&cell| tiles.any_crossing(cell, start, time_per_cell));
                let (mut expected, mut found): (Vec<_>, _) = (every.filter(|it| it.t <= 1.0).collect(), Vec::new());
                let _ = tiles.trace(from, by, |crossing| {
                    found.push(crossing);
                    ControlFlow::Continue(())
                });
                assert!(found.is_sorted_by(|a, b| a.t <= b.t + SAME_TIME), "{seed}: {from:?} {by:?}");
                [&mut expected, &mut found].into_iter().for_each(|list| list.sort_by_key(|crossing| crossing.cell));
                expected.dedup();
                assert_eq!(found, expected, "{seed}: {from:?} {by:?}");
                crossed += found.len();
            }
        }
        assert!(crossed > 5000, "{crossed}");
    }
}
