//! Plans the tile grid: which layers lie on it, and which of their tiles can be a kind.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use carom_core::limits::{MAX_BODY_POINTS, MAX_TILE_KINDS};
use carom_core::{Polygon, TileKind, Vec2};

use crate::rules::{Chosen, Extent, Pick};
use crate::scene::{Cells, Lattice, Outline, Point, UNIT_SQUARE};

/// Shapes are drawn by hand, so a corner this many pixels from the edge of its cell was meant to be on it.
const SNAP: f64 = 0.1;

pub struct GridPlan<'a> {
    /// Numbered from 1. The defaults are always there, so that any grid can be edited with them.
    pub kinds: Vec<TileKind>,
    /// The layers that have something for the grid, by their place among the chosen. The first sets the lattice.
    pub layers: BTreeMap<usize, GridLayer<'a>>,
    /// For each of `kinds`, whether a tile has it.
    is_used: [bool; MAX_TILE_KINDS],
}

pub struct GridLayer<'a> {
    pub cells: &'a Cells,
    /// The kind for each value that a cell of the layer can hold. It is 0 for those that stay out of the grid.
    pub kinds: Vec<u8>,
}

/// A tile that could be a kind.
struct Candidate<'a> {
    layer: usize,
    cells: &'a Cells,
    pick: &'a Pick<'a>,
    kind: TileKind,
}

impl<'a> GridPlan<'a> {
    pub fn new(chosen: &'a [Chosen<'a>]) -> Self {
        let mut candidates = candidates(chosen);
        let mut counts = BTreeMap::new();
        for candidate in &candidates {
            *counts.entry(alignment(&candidate.cells.lattice)).or_insert(0) += candidate.pick.thing.count;
        }
        // An empty room keeps the grid of its IntGrid, for later edits.
        let is_empty = !chosen.iter().any(Chosen::has_any);
        let commonest = counts.into_iter().filter(|&(_, count)| count > 0 || is_empty).max_by_key(|&(_, count)| count);
        candidates.retain(|it| commonest.is_some_and(|(commonest, _)| alignment(&it.cells.lattice) == commonest));
        // There may be more outlines than kinds to be had, and the rarest make the fewest statics.
        candidates.sort_by_key(|it| it.kind.outline.is_some().then_some(Reverse(it.pick.thing.count)));

        let mut plan = Self { kinds: TileKind::defaults(), layers: BTreeMap::new(), is_used: [false; MAX_TILE_KINDS] };
        for Candidate { layer, cells, pick, kind } in candidates {
            let Some(number) = plan.number_for(kind) else { continue };
            let new_layer = || GridLayer { cells, kinds: vec![0; chosen[layer].layer.things.len() + 1] };
            plan.layers.entry(layer).or_insert_with(new_layer).kinds[pick.index + 1] = number;
        }
        plan
    }

    /// The number of the kind that one thing of one chosen layer has in the grid.
    pub fn kind_of(&self, layer: usize, thing: usize) -> Option<u8> {
        Some(self.layers.get(&layer)?.kinds[thing + 1]).filter(|&kind| kind != TileKind::EMPTY)
    }

    fn number_for(&mut self, kind: TileKind) -> Option<u8> {
        // Rules that give `solid` a layer or a surface mean that for the `solid` of later edits too.
        let is_its_default = |known: &TileKind| known.name == kind.name && known.role == kind.role;
        let unused_default = || (0..self.kinds.len()).find(|&at| !self.is_used[at] && is_its_default(&self.kinds[at]));
        let known = self.kinds.iter().position(|known| *known == kind);
        let index = known.or_else(|| unused_default().filter(|_| kind.outline.is_none())).unwrap_or(self.kinds.len());
        let number = u8::try_from(index + 1).ok()?;
        self.is_used[index] = true;
        match self.kinds.get_mut(index) {
            Some(known) => *known = kind,
            None => self.kinds.push(kind),
        }
        Some(number)
    }
}

fn candidates<'a>(chosen: &'a [Chosen<'a>]) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    for (layer, chosen) in chosen.iter().enumerate() {
        let Some(cells) = chosen.layer.cells.as_ref().filter(|cells| cells.lattice.is_rectangular()) else { continue };
        for pick in &chosen.picks {
            candidates.extend(as_kind(pick, cells.lattice.size).map(|kind| Candidate { layer, cells, pick, kind }));
        }
    }
    candidates
}

/// The same for two lattices if their cells coincide.
fn alignment(lattice: &Lattice) -> [u64; 4] {
    let Lattice { size, origin, .. } = lattice;
    // Adding zero turns -0 into 0.
    [size.x, size.y, origin.x.rem_euclid(size.x) + 0.0, origin.y.rem_euclid(size.y) + 0.0].map(f64::to_bits)
}

/// The kind for a tile that is one convex polygon within its cell.
fn as_kind(pick: &Pick<'_>, cell: Point) -> Option<TileKind> {
    let [piece] = &pick.pieces[..] else { return None };
    let kind = TileKind::clone(&piece.kind);
    let Extent::Figure(figure) = &piece.extent else { return Some(kind) };
    let points = match &figure.outline {
        Outline::Rectangle(size) => UNIT_SQUARE.map(|corner| corner.times(*size)).to_vec(),
        Outline::Polygon(points) if points.len() <= MAX_BODY_POINTS => points.to_vec(),
        _ => return None,
    };
    let in_cell = |point: Point| Some(Vec2::new(fraction(point.x, cell.x)?, fraction(point.y, cell.y)?));
    let points = points.into_iter().map(|point| in_cell(figure.place.apply(point))).collect::<Option<Vec<_>>>()?;
    let outline = convex_outline(&points)?;
    Some(if outline.points() == UNIT_SQUARE.map(Point::to_vec2) { kind } else { kind.outline(outline) })
}

/// How far along a cell's side a coordinate is, if it is within the cell.
fn fraction(along: f64, side: f64) -> Option<f32> {
    let snap = SNAP.min(side / 100.0);
    let snapped = [0.0, side].into_iter().find(|edge| (along - edge).abs() <= snap).unwrap_or(along);
    (0.0..=side).contains(&snapped).then_some((snapped / side) as f32)
}

/// Starts at the top-left point, so that an outline equals itself however it was drawn or flipped.
fn convex_outline(points: &[Vec2]) -> Option<Polygon> {
    let mut ring = Polygon::new(points).ok()?.points().to_vec();
    let first = (0..ring.len()).min_by_key(|&index| (ring[index].y.to_bits(), ring[index].x.to_bits()))?;
    ring.rotate_left(first);
    let corner = |index: usize| Point::from(ring[index % ring.len()]);
    let is_convex = (0..ring.len()).all(|at| (corner(at + 1) - corner(at)).cross(corner(at + 2) - corner(at)) > 0.0);
    Polygon::new(&ring).ok().filter(|_| is_convex)
}
