//! Repairs a polygon that crosses or touches itself: a bow tie, or a room with a hole reached through a slit.

use std::collections::BTreeMap;

use crate::budget::Budget;
use crate::error::Result;
use crate::scene::{Point, point};

/// The work grows with the square of the points and more. Polygons that people draw are far below this.
const MAX_WORK: usize = 1 << 24;

/// An edge that is not level, from its top down.
#[derive(Clone, Copy)]
struct Edge {
    top: Point,
    bottom: Point,
}

impl Edge {
    fn at(self, y: f64) -> Point {
        let along = (y - self.top.y) / (self.bottom.y - self.top.y);
        point(self.top.x + (self.bottom.x - self.top.x) * along, y)
    }

    fn crossing_height(self, other: Self) -> Option<f64> {
        let (top, bottom) = (self.top.y.max(other.top.y), self.bottom.y.min(other.bottom.y));
        let [above, below] = [top, bottom].map(|y| self.at(y).x - other.at(y).x);
        (top < bottom && above * below < 0.0).then(|| top + (bottom - top) * above / (above - below))
    }
}

/// Covers what the even-odd rule fills, which is how Tiled draws a polygon. Empty if that would be too much work.
///
/// Between two heights at which edges end or cross, the edges keep their order, and every other gap is inside.
pub fn cut_into_trapezoids(points: &[Point], budget: &mut Budget) -> Result<Vec<[Point; 4]>> {
    let sides = points.iter().zip(points.iter().cycle().skip(1)).filter(|(a, b)| a.y != b.y);
    let edges: Vec<Edge> =
        sides.map(|(&a, &b)| if a.y < b.y { Edge { top: a, bottom: b } } else { Edge { top: b, bottom: a } }).collect();
    let Some(heights) = heights(&edges, budget)? else { return Ok(Vec::new()) };

    let mut trapezoids: Vec<[Point; 4]> = Vec::new();
    let mut above = BTreeMap::new();
    for &[top, bottom] in heights.array_windows() {
        let x_of = |index: usize| edges[index].at(top.midpoint(bottom)).x;
        let spans = |index: &usize| edges[*index].top.y <= top && edges[*index].bottom.y >= bottom;
        let mut crossing: Vec<usize> = (0..edges.len()).filter(spans).collect();
        crossing.sort_by(|&a, &b| x_of(a).total_cmp(&x_of(b)));
        let mut here = BTreeMap::new();
        for &[left, right] in crossing.as_chunks().0 {
            // A gap between the same two edges as in the slab above only makes that trapezoid taller.
            let index = above.get(&(left, right)).copied().unwrap_or_else(|| {
                trapezoids.push([edges[left].at(top), edges[right].at(top), Point::ZERO, Point::ZERO]);
                trapezoids.len() - 1
            });
            trapezoids[index][2..].copy_from_slice(&[edges[right].at(bottom), edges[left].at(bottom)]);
            here.insert((left, right), index);
        }
        above = here;
    }
    Ok(trapezoids)
}

/// The heights at which edges end or cross, in order. The work is charged, since a map may have many such polygons.
fn heights(edges: &[Edge], budget: &mut Budget) -> Result<Option<Vec<f64>>> {
    let is_affordable = |heights: &[f64]| heights.len().saturating_mul(edges.len()) <= MAX_WORK;
    let mut heights: Vec<f64> = edges.iter().flat_map(|edge| [edge.top.y, edge.bottom.y]).collect();
    for (index, edge) in edges.iter().enumerate() {
        if !is_affordable(&heights) {
            return Ok(None);
        }
        budget.charge(edges.len())?;
        heights.extend(edges[..index].iter().filter_map(|other| edge.crossing_height(*other)));
    }
    heights.sort_by(f64::total_cmp);
    heights.dedup();
    budget.charge_each(heights.len() as u64, edges.len() * size_of::<usize>())?;
    Ok(Some(heights))
}
