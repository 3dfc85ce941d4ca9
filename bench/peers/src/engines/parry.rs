use parry2d::bounding_volume::Aabb;
use parry2d::math::{IVector, Vector};
use parry2d::partitioning::{Bvh, BvhBuildStrategy};
use parry2d::shape::{ConvexPolygon, Voxels};
use workloads::Point;
use workloads::tiles::Map;

#[inline]
pub fn aabb([left, top, right, bottom]: [f32; 4]) -> Aabb {
    Aabb::new([left, top].into(), [right, bottom].into())
}

/// A tree from the builder whose trees are quickest to search.
pub fn tree(bounds: impl Iterator<Item = [f32; 4]>) -> Bvh {
    Bvh::from_iter(BvhBuildStrategy::Binned, bounds.map(aabb).enumerate())
}

pub fn polygon(points: &[Point]) -> ConvexPolygon {
    ConvexPolygon::from_convex_polyline_unmodified(points.iter().map(|&point| point.into()).collect()).unwrap()
}

/// The solid cells as one shape, with one unit to a cell.
pub fn voxels(map: &Map) -> Voxels {
    Voxels::new(Vector::ONE, &map.solid_cells().map(IVector::from).collect::<Vec<_>>())
}
