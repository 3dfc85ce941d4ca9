//! The cells of a uniform grid that a line may meet, as one span of columns for each row.
//!
//! Going by rows needs no choice at each cell between across and down, which a processor would often guess wrongly.

use crate::math::DVec;

/// A line with some thickness, in a grid of unit cells. Every coordinate is kept half a cell short, so that rounding it
/// to the nearest whole number finds its cell.
pub(super) struct Line {
    /// The line's left and right within row 0, were it endless.
    ends: [f64; 2],
    /// How far they shift from one row to the next.
    slope: f64,
    /// The line's bounds, within the grid.
    min: DVec,
    max: DVec,
    upward: bool,
}

impl Line {
    /// What lies beyond the grid, which must not be empty, counts as in its outermost columns and rows.
    #[inline]
    pub fn new(start: DVec, by: DVec, margin: f64, [columns, rows]: [u32; 2]) -> Self {
        let last = DVec::new(f64::from(columns - 1), f64::from(rows - 1));
        let within = |point: DVec, by: f64| (point + DVec::splat(by - 0.5)).max(DVec::ZERO).min(last);
        let (slope, spread) = if by.y.abs() > margin {
            let slope = by.x / by.y;
            (slope, 0.5 * slope.abs() + margin * (1.0 + slope.abs()))
        } else {
            (0.0, f64::INFINITY)
        };
        let middle = start.x + (0.5 - start.y) * slope - 0.5;
        let (min, max) = (within(start.min(start + by), -margin), within(start.max(start + by), margin));
        Self { ends: [middle - spread, middle + spread], slope, min, max, upward: by.y < 0.0 }
    }

    /// The first and last column.
    #[inline]
    pub fn all_columns(&self) -> [i32; 2] {
        [nearest(self.min.x), nearest(self.max.x)]
    }

    /// The first and last column within a row.
    #[inline]
    pub fn columns(&self, row: i32) -> [i32; 2] {
        let ends = DVec::new(self.ends[0], self.ends[1]) + DVec::splat(f64::from(row) * self.slope);
        let ends = ends.max(DVec::splat(self.min.x)).min(DVec::splat(self.max.x));
        [nearest(ends.x), nearest(ends.y)]
    }

    /// The rows, in the order in which the line comes to them.
    #[inline]
    pub fn rows(&self) -> impl Iterator<Item = i32> + use<> {
        self.rows_within(0, i32::MAX)
    }

    /// Those of the [rows](Self::rows) from `top` to `bottom`.
    #[inline]
    pub fn rows_within(&self, top: i32, bottom: i32) -> impl Iterator<Item = i32> + use<> {
        let (top, bottom) = (top.max(nearest(self.min.y)), bottom.min(nearest(self.max.y)));
        let (first, step) = if self.upward { (bottom, -1) } else { (top, 1) };
        (0..bottom - top + 1).map(move |index| first + index * step)
    }

    /// The longer side of the line's bounds, in cells.
    #[inline]
    pub fn extent(&self) -> f64 {
        (self.max - self.min).longest()
    }
}

/// Adding 2^52 leaves the nearest whole number in the low bits. A cast would also pay for numbers that do not fit.
#[inline]
fn nearest(positive: f64) -> i32 {
    (positive + (1u64 << 52) as f64).to_bits() as i32
}
