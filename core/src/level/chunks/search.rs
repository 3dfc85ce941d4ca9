//! Searches among the tiles of a world that has chunks. Each gives what it would if they were all in one grid.

use core::hint::select_unpredictable;
use core::ops::ControlFlow;

use super::Pages;
use super::page::{BAND, Page, SHIFT, SIDE, cells_of, page_of, within};
use super::sparse::{Span, shared_span};
use crate::level::line::Line;
use crate::level::near_line::{NearLine, margin};
use crate::level::window::{USUAL_ROWS, Window};
use crate::level::{Crossing, Tiles, WINDOW_SIDE};
use crate::math::DVec;

impl Pages {
    /// The kind in a cell, unless the level shows through it.
    #[inline]
    pub(in crate::level) fn get(&self, cell: [i32; 2]) -> Option<u8> {
        self.grid.get(page_of(cell))?.get(cell)
    }

    /// Visits the part of each page that is within a span of cells.
    #[inline]
    fn visit_parts(&self, cells: Span, mut visit: impl FnMut(&Page, Span)) {
        self.grid.visit(cells.map(page_of), |place, page| {
            if let Some(part) = shared_span(cells, cells_of(place)) {
                visit(page, part);
            }
        });
    }

    /// Visits the occupied cells that a line may touch. Those that it does touch come in order.
    #[inline(always)]
    fn visit_near_line(
        &self,
        (start, by): (DVec, DVec),
        mut visit: impl FnMut([i32; 2], u8) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        // The line is worked out from the first page's corner, so that its cells are never negative.
        let [first_page, last_page] = self.grid.extent();
        let [origin, _] = cells_of(first_page);
        let counts = [0, 1].map(|axis| (last_page[axis].abs_diff(first_page[axis]) + 1) << SHIFT);
        let line = Line::new(start - DVec::new(origin[0].into(), origin[1].into()), by, margin(start, by), counts);
        let ([top, bottom], leftward, upward) = (line.row_span(), by.x < 0.0, by.y < 0.0);
        let mut last_found: ([i32; 2], Option<&Page>) = ([-1; 2], None);
        for band in Run::new(top / BAND, bottom / BAND, upward) {
            let (top, bottom) = (top.max(band * BAND), bottom.min(band * BAND + BAND - 1));
            let (above, below) = (line.columns(top), line.columns(bottom));
            let (left, right) = (above[0].min(below[0]), above[1].max(below[1]));
            for page_column in Run::new(left >> SHIFT, right >> SHIFT, leftward) {
                let (place, first_column) = ([page_column, top >> SHIFT], page_column << SHIFT);
                if place != last_found.0 {
                    let page = self.grid.get([first_page[0] + place[0], first_page[1] + place[1]]);
                    last_found = (place, page.map(|page| &**page));
                }
                let Some(page) = last_found.1 else { continue };
                if page.bands[within(top) / BAND as usize] & bits_between([left, right], first_column) == 0 {
                    continue;
                }
                for row in Run::new(top, bottom, upward) {
                    let mut rest = page.occupied[within(row)] & bits_between(line.columns(row), first_column);
                    while rest != 0 {
                        let bit = select_unpredictable(leftward, rest.ilog2(), rest.trailing_zeros());
                        let cell = [origin[0] + first_column + bit as i32, origin[1] + row];
                        visit(cell, page.kind(cell))?;
                        rest ^= 1 << bit;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }
}

/// The bits, in a page that starts at `first_column`, of the columns from one to another.
#[inline(always)]
fn bits_between([left, right]: [i32; 2], first_column: i32) -> u64 {
    let (left, right) = ((left - first_column).max(0), (right - first_column).min(SIDE - 1));
    let bits = u64::MAX.wrapping_shl(left as u32) & u64::MAX.wrapping_shr((SIDE - 1 - right) as u32);
    select_unpredictable(left <= right, bits, 0)
}

/// The numbers from one to another, in either direction, with no branch on which.
struct Run {
    next: i32,
    step: i32,
    count: i32,
}

impl Run {
    #[inline(always)]
    fn new(low: i32, high: i32, is_reversed: bool) -> Self {
        let (next, step) = select_unpredictable(is_reversed, (high, -1), (low, 1));
        Self { next, step, count: high - low + 1 }
    }
}

impl Iterator for Run {
    type Item = i32;

    #[inline(always)]
    fn next(&mut self) -> Option<i32> {
        let number = (self.count > 0).then_some(self.next)?;
        self.next += self.step;
        self.count -= 1;
        Some(number)
    }
}

impl Page {
    /// Adds some of its cells to the window that holds them, if the mask has all its layers.
    #[inline(always)]
    fn read_into(&self, window: &mut Window, [first, last]: Span, mask: u32) -> bool {
        let (shift, wanted) = (within(first[0]), u64::MAX >> (SIDE - 1 - (last[0] - first[0])));
        let [column, row] = [0, 1].map(|axis| first[axis] - window.first_cell[axis]);
        let rows = last[1] - first[1] + 1;
        let mut add = |index: i32| {
            // A row past the last is read as empty.
            let (at, wanted) = (within(first[1] + index), select_unpredictable(index < rows, wanted, 0));
            let cut = |mask: u64| ((mask >> shift & wanted) << column) as u8;
            let [triggers, others] = if self.is_plain { [0; 2] } else { self.special[at].map(cut) };
            window.add_masks(
                (row + index) % WINDOW_SIDE,
                [cut(self.occupied[at]) & !(triggers | others), triggers, others],
            );
        };
        (0..USUAL_ROWS).for_each(&mut add);
        (USUAL_ROWS..rows).for_each(add);
        self.layers & !mask == 0
    }
}

impl Tiles<'_> {
    #[inline]
    fn grid_meets(&self, [first, last]: Span) -> bool {
        let [columns, rows] = [self.grid.columns() as i32, self.grid.rows() as i32];
        (columns > 0) & (last[0] >= 0) & (last[1] >= 0) & (first[0] < columns) & (first[1] < rows)
    }

    #[inline(never)]
    pub(in crate::level) fn visit_with_chunks(&self, pages: &Pages, cells: Span, visit: &mut dyn FnMut([i32; 2], u8)) {
        if self.grid_meets(cells) {
            self.visit_grid(cells[0], cells[1], |cell, kind| {
                if pages.get(cell).is_none() {
                    visit(cell, kind);
                }
            });
        }
        pages.visit_parts(cells, |page, [first, last]| page.visit(first, last, &mut *visit));
    }

    #[inline(never)]
    pub(in crate::level) fn window_with_chunks(
        &self,
        pages: &Pages,
        min: DVec,
        max: DVec,
        mask: u32,
    ) -> Option<Window> {
        pages.note_search(self);
        let cells @ [first, last] = [self.grid.near_any(min)?, self.grid.near_any(max)?];
        if (last[0] - first[0] >= WINDOW_SIDE) | (last[1] - first[1] >= WINDOW_SIDE) {
            return None;
        }
        let (mut window, mut has_pages, mut is_read) = (Window::at(first), false, true);
        let mut read = |page: &Page, part| {
            has_pages = true;
            is_read &= page.read_into(&mut window, part, mask);
        };
        if page_of(first) != page_of(last) {
            pages.visit_parts(cells, read);
        } else if let Some(page) = pages.grid.get(page_of(first)) {
            read(page, cells);
        }
        match (self.grid_meets(cells), has_pages) {
            (false, _) if is_read => Some(window),
            (true, false) => self.grid_window(min, max, mask),
            _ => self.read_cells(min, max, mask),
        }
    }

    /// The line is in units of cells.
    #[inline(never)]
    pub(in crate::level) fn trace_with_chunks(
        &self,
        pages: &Pages,
        line @ (start, by): (DVec, DVec),
        time_per_cell: DVec,
        mut visit: impl FnMut(Crossing) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        pages.note_search(self);
        let (low, high) = (start.min(start + by), start.max(start + by));
        let [columns, rows] = [self.grid.columns(), self.grid.rows()].map(f64::from);
        if columns > 0.0 && high.x > -1.0 && high.y > -1.0 && low.x < columns + 1.0 && low.y < rows + 1.0 {
            let crossing =
                |cell, kind| self.cross(cell, kind, (start, time_per_cell), &mut ControlFlow::Break).break_value();
            return self.trace_both(pages, line, &crossing, &mut visit);
        }
        pages.visit_near_line(
            line,
            #[inline(always)]
            |cell, kind| self.cross(cell, kind, (start, time_per_cell), &mut visit),
        )
    }

    /// Merges the crossings of the pages with those of the level's own grid.
    #[inline(never)]
    fn trace_both(
        &self,
        pages: &Pages,
        line @ (start, by): (DVec, DVec),
        crossing: &impl Fn([i32; 2], u8) -> Option<Crossing>,
        visit: &mut impl FnMut(Crossing) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        // Each cell that a line comes to is a step on from the last, across or down.
        let [across, down] = [by.x, by.y].map(|along| if along < 0.0 { -1 } else { 1 });
        let progress = |crossing: &Crossing| crossing.cell[0] * across + crossing.cell[1] * down;
        let mut near = NearLine::new(self, start, by);
        let showing = core::iter::from_fn(|| near.next()).filter(|&(cell, _)| pages.get(cell).is_none());
        let mut own = showing.filter_map(|(cell, kind)| crossing(cell, kind)).peekable();
        pages.visit_near_line(line, |cell, kind| {
            let Some(next) = crossing(cell, kind) else { return ControlFlow::Continue(()) };
            while let Some(earlier) = own.next_if(|own| progress(own) < progress(&next)) {
                visit(earlier)?;
            }
            visit(next)
        })?;
        own.try_for_each(visit)
    }
}
