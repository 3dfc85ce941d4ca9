//! A grid without bounds, in which only what is there takes memory.

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

/// The first and last column and row of a rectangle.
pub(in crate::level) type Span = [[i32; 2]; 2];

/// What two spans share, if they meet.
#[inline]
pub(in crate::level) fn shared_span([a_first, a_last]: Span, [b_first, b_last]: Span) -> Option<Span> {
    let first = [a_first[0].max(b_first[0]), a_first[1].max(b_first[1])];
    let last = [a_last[0].min(b_last[0]), a_last[1].min(b_last[1])];
    ((first[0] <= last[0]) & (first[1] <= last[1])).then_some([first, last])
}

#[derive(Debug)]
pub(crate) struct SparseGrid<T> {
    items: HashMap<u64, T, FxBuildHasher>,
    /// Holds every item, but does not shrink until the last is gone.
    extent: Span,
}

impl<T> Default for SparseGrid<T> {
    fn default() -> Self {
        Self { items: HashMap::default(), extent: [[0; 2]; 2] }
    }
}

#[inline]
fn key([column, row]: [i32; 2]) -> u64 {
    u64::from(row as u32) << 32 | u64::from(column as u32)
}

fn place(key: u64) -> [i32; 2] {
    [key as i32, (key >> 32) as i32]
}

impl<T> SparseGrid<T> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    #[inline]
    pub fn extent(&self) -> Span {
        self.extent
    }

    #[inline]
    pub fn get(&self, place: [i32; 2]) -> Option<&T> {
        self.items.get(&key(place))
    }

    pub fn get_mut(&mut self, place: [i32; 2]) -> Option<&mut T> {
        self.items.get_mut(&key(place))
    }

    pub fn insert(&mut self, place: [i32; 2], item: T) {
        let [first, last] = if self.is_empty() { [place; 2] } else { self.extent };
        self.extent = [[0, 1].map(|axis| first[axis].min(place[axis])), [0, 1].map(|axis| last[axis].max(place[axis]))];
        self.items.insert(key(place), item);
    }

    pub fn remove(&mut self, place: [i32; 2]) {
        self.items.remove(&key(place));
    }

    pub fn places(&self) -> impl Iterator<Item = [i32; 2]> + Clone {
        self.items.keys().map(|&key| place(key))
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.items.values()
    }

    /// Visits the items in a span, in no fixed order. It costs the span's area or their number, whichever is less.
    #[inline]
    pub fn visit<'a>(&'a self, span: Span, mut visit: impl FnMut([i32; 2], &'a T)) {
        let Some(span @ [first, last]) = shared_span(span, self.extent) else { return };
        let side = |axis: usize| u64::from(last[axis].abs_diff(first[axis])) + 1;
        if side(0).saturating_mul(side(1)) > self.items.len().max(4) as u64 {
            return self.scan(span, &mut visit);
        }
        for row in first[1]..last[1] + 1 {
            for column in first[0]..last[0] + 1 {
                if let Some(item) = self.get([column, row]) {
                    visit([column, row], item);
                }
            }
        }
    }

    #[cold]
    fn scan<'a>(&'a self, span: Span, visit: &mut dyn FnMut([i32; 2], &'a T)) {
        let all = self.items.iter().map(|(&key, item)| (place(key), item));
        all.filter(|&(place, _)| shared_span(span, [place; 2]).is_some()).for_each(|(place, item)| visit(place, item));
    }

    pub fn memory(&self) -> usize {
        self.items.allocation_size()
    }
}
