//! Points and lines in the tile grid, where cells are half-open.

use core::ops::ControlFlow;

use super::{TileKind, Tiles};
use crate::math::{DVec, floor};

/// Two crossings this close together, as a fraction of the line, are one crossing of a corner.
const SAME_TIME: f64 = 1e-12;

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
    cell: i32,
    step: i32,
    start: f64,
    time_per_cell: f64,
}

impl Axis {
    #[inline]
    fn next_time(&self) -> f64 {
        if self.step == 0 {
            return f64::INFINITY;
        }
        (f64::from(self.cell + i32::from(self.step > 0)) - self.start) * self.time_per_cell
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
        let lines = [(start.x, by.x, size.x, self.grid.columns()), (start.y, by.y, size.y, self.grid.rows())];
        let [mut x, mut y] = lines.map(|(start, by, size, count)| Axis {
            cell: floor(start).clamp(-1, count.into()) as i32,
            step: i32::from(by > 0.0) - i32::from(by < 0.0),
            start,
            time_per_cell: size / by,
        });
        // From outside, skip to just before the line reaches the grid.
        let outside = |axis: &Axis, count: u32| axis.cell as u32 >= count;
        let wait = |axis: &Axis, count: u32| if outside(axis, count) { axis.next_time() } else { 0.0 };
        let arrival = wait(&x, lines[0].3).max(wait(&y, lines[1].3));
        if arrival > 1.0 {
            return ControlFlow::Continue(());
        }
        for (axis, (.., count)) in [(&mut x, lines[0]), (&mut y, lines[1])] {
            if arrival > 0.0 && axis.step != 0 && axis.next_time() < arrival {
                let then = floor(axis.start + arrival / axis.time_per_cell) - i64::from(axis.step);
                let ahead = |cell: i64| cell * i64::from(axis.step);
                axis.cell =
                    core::cmp::max_by_key(then.clamp(-1, count.into()), axis.cell.into(), |&cell| ahead(cell)) as i32;
            }
        }
        let gone =
            |axis: &Axis, count: u32| outside(axis, count) && (axis.step == 0 || (axis.cell < 0) == (axis.step < 0));

        let (mut t, mut normal, mut at_corner) = (0.0, DVec::ZERO, false);
        let (across, down) = (DVec::new((-x.step).into(), 0.0), DVec::new(0.0, (-y.step).into()));
        let (mut x_time, mut y_time) = (x.next_time(), y.next_time());
        while !gone(&x, lines[0].3) && !gone(&y, lines[1].3) {
            let (cell, kind) = ([x.cell, y.cell], self.get([x.cell, y.cell]));
            if kind != TileKind::EMPTY {
                visit(Crossing { cell, kind, t, normal, at_corner, opposite: None })?;
            }
            t = if x_time < y_time { x_time } else { y_time };
            if t > 1.0 {
                break;
            }
            let (in_x, in_y) = (x_time <= t + SAME_TIME, y_time <= t + SAME_TIME);
            (normal, at_corner) = (if in_x { across } else { down }, false);
            if in_x && in_y {
                let [beside, below] =
                    [[x.cell + x.step, y.cell], [x.cell, y.cell + y.step]].map(|cell| (cell, self.get(cell)));
                if beside.1 != TileKind::EMPTY && below.1 != TileKind::EMPTY {
                    visit(Crossing { cell: beside.0, kind: beside.1, t, normal, at_corner, opposite: Some(below) })?;
                }
                at_corner = beside.1 == TileKind::EMPTY && below.1 == TileKind::EMPTY;
                // The side that a neighbour covers is a seam.
                if below.1 != TileKind::EMPTY && beside.1 == TileKind::EMPTY {
                    normal = down;
                }
            }
            if in_x {
                x.cell += x.step;
                x_time = x.next_time();
            }
            if in_y {
                y.cell += y.step;
                y_time = y.next_time();
            }
        }
        ControlFlow::Continue(())
    }
}
