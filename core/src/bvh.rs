//! A bounding volume hierarchy that is built once. Grids and rows are quicker, so it serves where they are overloaded.

use alloc::vec::Vec;
use core::cmp::Ordering;
use core::ops::Range;

use crate::buffer::bytes;
use crate::math::{Aabb, DVec};

/// The most items in a leaf.
const LEAF: usize = 8;

/// What is known of an item, or of all those under a node.
pub(crate) trait Volume: Copy {
    fn bounds(&self) -> &Aabb;

    fn union(&self, other: &Self) -> Self;

    /// How to divide items that lie on top of each other.
    fn order(&self, _other: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl Volume for Aabb {
    #[inline]
    fn bounds(&self) -> &Aabb {
        self
    }

    #[inline]
    fn union(&self, other: &Self) -> Self {
        self.union(other)
    }
}

/// Each node halves its items, so its place in the tree says which they are.
#[derive(Clone, Debug)]
pub(crate) struct Bvh<V> {
    /// Each with its id.
    items: Vec<(V, u32)>,
    /// The children of node `i` are `2i + 1` and `2i + 2`.
    volumes: Vec<V>,
}

impl<V> Default for Bvh<V> {
    fn default() -> Self {
        Self { items: Vec::new(), volumes: Vec::new() }
    }
}

struct Node {
    index: usize,
    items: Range<usize>,
}

impl Node {
    #[inline]
    fn children(&self) -> Option<[Self; 2]> {
        let Range { start, end } = self.items;
        let child = |side: usize, items| Self { index: 2 * self.index + side, items };
        (end - start > LEAF).then(|| [child(1, start..start.midpoint(end)), child(2, start.midpoint(end)..end)])
    }
}

impl<V: Volume> Bvh<V> {
    /// No item's bounds may be empty.
    pub fn new(items: impl Iterator<Item = (V, u32)>) -> Self {
        let mut tree = Self::default();
        tree.rebuild(items);
        tree
    }

    /// [`new`](Self::new), in the memory that it has.
    pub fn rebuild(&mut self, items: impl Iterator<Item = (V, u32)>) {
        self.items.clear();
        self.items.extend(items);
        self.volumes.clear();
        if let Some(root) = self.root() {
            self.volumes.resize(2 * self.items.len().div_ceil(LEAF).next_power_of_two() - 1, self.items[0].0);
            self.build(&root);
        }
    }

    fn root(&self) -> Option<Node> {
        (!self.items.is_empty()).then_some(Node { index: 0, items: 0..self.items.len() })
    }

    fn build(&mut self, node: &Node) -> V {
        let items = &mut self.items[node.items.clone()];
        self.volumes[node.index] = match node.children() {
            Some([first, second]) => {
                halve(items);
                self.build(&first).union(&self.build(&second))
            }
            None => items.iter().fold(items[0].0, |all, (volume, _)| all.union(volume)),
        };
        self.volumes[node.index]
    }

    pub fn items(&self) -> &[(V, u32)] {
        &self.items
    }

    /// Offers `found` the id of each item that `meets`, until it answers true, and gives that id. Whatever meets an
    /// item must meet any union that includes it.
    #[inline]
    pub fn find(&self, meets: impl Fn(&V) -> bool, mut found: impl FnMut(u32) -> bool) -> Option<u32> {
        self.find_under(&self.root().filter(|_| meets(&self.volumes[0]))?, &meets, &mut found)
    }

    fn find_under(&self, node: &Node, meets: &impl Fn(&V) -> bool, found: &mut impl FnMut(u32) -> bool) -> Option<u32> {
        let Some(children) = node.children() else {
            return self.items[node.items.clone()].iter().find(|(own, id)| meets(own) && found(*id)).map(|item| item.1);
        };
        let mut met = children.iter().filter(|child| meets(&self.volumes[child.index]));
        met.find_map(|child| self.find_under(child, meets, found))
    }

    /// Visits the id of each item that `meets`.
    #[inline]
    pub fn visit(&self, meets: impl Fn(&V) -> bool, mut visit: impl FnMut(u32)) {
        self.find(meets, |id| {
            visit(id);
            false
        });
    }

    /// Visits the items on a path, roughly nearest first. `reaches` gives the fraction at which the path comes to a
    /// volume, and `visit` answers with the fraction that is still `wanted`.
    pub fn visit_along(
        &self,
        wanted: &mut f64,
        reaches: impl Fn(&V) -> Option<f64>,
        mut visit: impl FnMut(u32) -> f64,
    ) {
        if let Some(root) = self.root() {
            self.visit_along_under(&root, wanted, &reaches, &mut visit);
        }
    }

    fn visit_along_under(
        &self,
        node: &Node,
        wanted: &mut f64,
        reaches: &impl Fn(&V) -> Option<f64>,
        visit: &mut impl FnMut(u32) -> f64,
    ) {
        let time = |volume: &V| reaches(volume).unwrap_or(f64::INFINITY);
        let Some(children) = node.children() else {
            for (volume, id) in &self.items[node.items.clone()] {
                if time(volume) <= *wanted {
                    *wanted = visit(*id);
                }
            }
            return;
        };
        let [first, second] = children.map(|child| (time(&self.volumes[child.index]), child));
        for (time, child) in if first.0 <= second.0 { [first, second] } else { [second, first] } {
            if time <= *wanted {
                self.visit_along_under(&child, wanted, reaches, visit);
            }
        }
    }

    pub fn memory(&self) -> usize {
        bytes(&self.items) + bytes(&self.volumes)
    }
}

/// Divides items at their median, along the axis on which they are most spread out for their size.
fn halve<V: Volume>(items: &mut [(V, u32)]) {
    /// Points count as this share of their spread in size, so that their longer axis is chosen.
    const LEAST_SIZE: f64 = 1e-6;
    let centre = |volume: &V| (volume.bounds().min + volume.bounds().max) * 0.5;
    let (mut centres, mut sizes) = (Aabb::EMPTY, DVec::ZERO);
    for (volume, _) in &*items {
        centres = centres.union(&Aabb::new(centre(volume), centre(volume)));
        sizes += volume.bounds().size().wide();
    }
    let spread = centres.size().wide();
    let size = sizes * (1.0 / items.len() as f64) + DVec::splat(spread.longest() * LEAST_SIZE);
    let along_x = spread.x * size.y >= spread.y * size.x;
    let along = |volume: &V| if along_x { centre(volume).x } else { centre(volume).y };
    let is_pile = spread.x <= size.x && spread.y <= size.y;
    items.select_nth_unstable_by(items.len() / 2, |(a, _), (b, _)| {
        let by_place = along(a).total_cmp(&along(b));
        if is_pile { a.order(b).then(by_place) } else { by_place.then_with(|| a.order(b)) }
    });
}
