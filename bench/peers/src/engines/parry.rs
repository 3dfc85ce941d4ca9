use parry2d::bounding_volume::Aabb;
use parry2d::partitioning::{Bvh, BvhBuildStrategy};

#[inline]
pub fn aabb([left, top, right, bottom]: [f32; 4]) -> Aabb {
    Aabb::new([left, top].into(), [right, bottom].into())
}

/// A tree from the builder whose trees are quickest to search.
pub fn tree(bounds: impl Iterator<Item = [f32; 4]>) -> Bvh {
    Bvh::from_iter(BvhBuildStrategy::Binned, bounds.map(aabb).enumerate())
}
