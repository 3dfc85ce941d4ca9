//! The cells of a uniform grid that a line may meet, as one span of columns for each row.
//!
//! Going by rows needs no choice at each cell between across and down, which a processor would often guess wrongly.

use core::hint::select_unpredictable;

use crate::math::DVec;

/// Lengths along a row are whole numbers with this many bits of fraction.
const FRACTION: u32 = 16;
const ONE: f64 = (1 << FRACTION) as f64;
/// A line that takes more columns than this to cross a row, or is farther away, is given all that is within its bounds.
const FLAT: f64 = (1 << 20) as f64;
const FAR: f64 = (1u64 << 34) as f64;

/// A line with some thickness, in a grid of unit cells.
#[derive(Clone, Copy)]
pub(super) struct Line {
    /// Its left within row 0, were it endless.
    left: i64,
    /// How far that shifts from one row to the next.
    slope: i64,
    width: i64,
    /// The first and last column and row of its bounds, within the grid.
    min: [i32; 2],
    max: [i32; 2],
    /// From one row to the next that it comes to: 1 or −1.
    step: i32,
}

/// Some rows, in the order in which a line comes to them.
#[derive(Clone, Copy)]
pub(super) struct Rows {
    next: i32,
    count: i32,
}

impl Rows {
    pub const NONE: Self = Self { next: 0, count: 0 };

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count <= 0
    }
}

/// How a grid's cells are packed in a string of bits, row after row.
#[derive(Clone, Copy)]
pub(super) struct Packing {
    pub columns: u32,
    /// A cell takes `1 << shift` bits.
    pub shift: u32,
}

impl Line {
    /// What lies beyond the grid counts as in its outermost columns and rows.
    #[inline(always)]
    pub fn new(start: DVec, by: DVec, margin: f64, [columns, rows]: [u32; 2]) -> Self {
        let last = DVec::new(f64::from(columns as i32 - 1), f64::from(rows as i32 - 1));
        // Half a cell short, so that the nearest whole number is the cell.
        let cell = |point: DVec, margin: f64| {
            let within = (point + DVec::splat(margin - 0.5)).max(DVec::ZERO).min(last);
            [rounded(within.x) as i32, rounded(within.y) as i32]
        };
        let (min, max) = (cell(start.min(start + by), -margin), cell(start.max(start + by), margin));
        let (slope, step) = (by.x / by.y, if by.y < 0.0 { -1 } else { 1 });
        let spread = 0.5 * slope.abs() + margin * (1.0 + slope.abs());
        let top_left = start.x + (f64::from(min[1]) + 0.5 - start.y) * slope - spread;
        if spread < FLAT && top_left.abs() < FAR {
            // The slope is rounded, and each row adds that error again.
            let (slope, slack) = (rounded(slope * ONE), i64::from(max[1] - min[1]) + 2);
            let left = (rounded(top_left * ONE) - slack).wrapping_sub(slope.wrapping_mul(min[1].into()));
            Self { left, slope, width: rounded(2.0 * ONE * spread) + 2 * slack, min, max, step }
        } else {
            let (left, width) = (i64::from(min[0]) << FRACTION, i64::from(max[0] - min[0]) << FRACTION);
            Self { left, slope: 0, width, min, max, step }
        }
    }

    /// The same line among square blocks of `1 << shift` cells a side.
    #[inline]
    pub fn coarse(&self, shift: u32) -> Self {
        let (min, max) = (self.min.map(|cell| cell >> shift), self.max.map(|cell| cell >> shift));
        let drift = self.slope * ((1 << shift) - 1);
        let top_left = (self.left_in(min[1] << shift) + drift.min(0)) >> shift;
        let left = top_left.wrapping_sub(self.slope.wrapping_mul(min[1].into()));
        Self { left, width: ((self.width + drift.abs()) >> shift) + 2, min, max, ..*self }
    }

    #[inline]
    fn left_in(&self, row: i32) -> i64 {
        self.left.wrapping_add(self.slope.wrapping_mul(row.into()))
    }

    /// The first and last column within a row.
    #[inline]
    pub fn columns(&self, row: i32) -> [i32; 2] {
        let left = self.left_in(row);
        let column = |along: i64| (along >> FRACTION).max(self.min[0].into()).min(self.max[0].into()) as i32;
        [column(left), column(left.wrapping_add(self.width))]
    }

    /// Those of its rows that are from `top` to `bottom`.
    #[inline]
    pub fn rows(&self, [top, bottom]: [i32; 2]) -> Rows {
        let (top, bottom) = (top.max(self.min[1]), bottom.min(self.max[1]));
        Rows { next: select_unpredictable(self.step < 0, bottom, top), count: bottom - top + 1 }
    }

    /// Its top and bottom row.
    #[inline]
    pub fn row_span(&self) -> [i32; 2] {
        [self.min[1], self.max[1]]
    }

    /// The longer side of its bounds, in cells.
    #[inline]
    pub fn extent(&self) -> i32 {
        (self.max[0] - self.min[0]).max(self.max[1] - self.min[1])
    }

    /// Takes rows up to the first in which a bit may be set near the line, and gives that row. `words` gives the word
    /// with an index and the one after it, if there are both.
    ///
    /// It pays no heed to the line's ends or the grid's sides, so that one addition takes it from row to row.
    #[inline(always)]
    pub fn scan(&self, rows: &mut Rows, packing: Packing, words: impl Fn(usize) -> Option<[u64; 2]>) -> Option<i32> {
        let per_row = self.slope + (i64::from(packing.columns) << FRACTION);
        let mut place = self.left.wrapping_add(per_row.wrapping_mul(rows.next.into())) << packing.shift;
        let (stride, width) = ((per_row * i64::from(self.step)) << packing.shift, self.width << packing.shift);
        let rest_of_cell = (1 << packing.shift) - 1;
        let (fits_a_word, mut count) = (width >> FRACTION < 62 - 2 * rest_of_cell, rows.count);
        while fits_a_word && count > 0 {
            let (first, last) =
                (place >> FRACTION & !rest_of_cell, place.wrapping_add(width) >> FRACTION | rest_of_cell);
            let Some([high, low]) = words((first as u64 / 64).min(usize::MAX as u64 / 2) as usize) else { break };
            let bits = ((u128::from(high) << 64 | u128::from(low)) << (first & 63) >> 64) as u64;
            if bits >> (!(last - first) & 63) != 0 {
                break;
            }
            (place, count) = (place.wrapping_add(stride), count - 1);
        }
        let row = (count > 0).then_some(rows.next + (rows.count - count) * self.step)?;
        *rows = Rows { next: row + self.step, count: count - 1 };
        Some(row)
    }
}

/// The nearest whole number to one within ±2^51. A cast would also pay for numbers that do not fit.
#[inline]
fn rounded(value: f64) -> i64 {
    /// Adding this leaves the whole number in the low bits.
    const WHOLE: f64 = (3u64 << 51) as f64;
    (value + WHOLE).to_bits().wrapping_sub(WHOLE.to_bits()) as i64
}
