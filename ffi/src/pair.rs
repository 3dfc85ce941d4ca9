//! Tests between two shapes, which need no world.

use std::mem::MaybeUninit;

use carom_core::{Pose, Shape, pair};

use crate::boundary::{Outcome, carom_status, guard, need};
use crate::records::{Plain, Twin, carom_distance, carom_impact, carom_manifold, carom_vec2};
use crate::shape::carom_placed;

/// # Safety
/// The shapes' pointers are null or valid.
#[inline]
unsafe fn test<T>(
    [a, b]: [Option<&carom_placed>; 2],
    (name, out): (&str, Option<&mut MaybeUninit<T>>),
    test: impl FnOnce(&Shape, Pose, &Shape, Pose) -> Outcome<T>,
) -> carom_status {
    guard(|| {
        // SAFETY: the caller vouches for them.
        let ((a, pose_a), (b, pose_b)) = unsafe { (need("a", a)?.to_core()?, need("b", b)?.to_core()?) };
        need(name, out)?.write(test(&a, pose_a, &b, pose_b)?);
        Ok(())
    })
}

/// Whether the interiors of two shapes overlap. Touching is no overlap.
///
/// The pair tests take any shapes, chains and concave polygons too, and use the tolerances of a world in pixels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_pair_overlap(
    a: Option<&carom_placed>,
    b: Option<&carom_placed>,
    overlaps: Option<&mut MaybeUninit<bool>>,
) -> carom_status {
    let overlap = |a: &Shape, pose_a, b: &Shape, pose_b| Ok(pair::overlap(a, pose_a, b, pose_b)?);
    // SAFETY: the header asks for valid shapes.
    unsafe { test([a, b], ("overlaps", overlaps), overlap) }
}

/// The normal, depth and contact points of two shapes. For a shape of several pieces, those of the deepest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_pair_manifold(
    a: Option<&carom_placed>,
    b: Option<&carom_placed>,
    manifold: Option<&mut MaybeUninit<carom_manifold>>,
) -> carom_status {
    let find = |a: &Shape, pose_a, b: &Shape, pose_b| {
        Ok(pair::manifold(a, pose_a, b, pose_b)?.map(Twin::of).unwrap_or_default())
    };
    // SAFETY: the header asks for valid shapes.
    unsafe { test([a, b], ("manifold", manifold), find) }
}

/// The distance between two shapes, and their nearest points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_pair_distance(
    a: Option<&carom_placed>,
    b: Option<&carom_placed>,
    distance: Option<&mut MaybeUninit<carom_distance>>,
) -> carom_status {
    let measure = |a: &Shape, pose_a, b: &Shape, pose_b| Ok(Twin::of(pair::distance(a, pose_a, b, pose_b)?));
    // SAFETY: the header asks for valid shapes.
    unsafe { test([a, b], ("distance", distance), measure) }
}

/// Whether and when `a`, moving `by`, comes to overlap `b`. If both move, give the difference of their moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_pair_impact(
    a: Option<&carom_placed>,
    by: carom_vec2,
    b: Option<&carom_placed>,
    meets: Option<&mut MaybeUninit<bool>>,
    impact: Option<&mut MaybeUninit<carom_impact>>,
) -> carom_status {
    let sweep = |a: &Shape, pose_a, b: &Shape, pose_b| {
        let found = pair::time_of_impact(a, pose_a, by.core(), b, pose_b)?;
        need("meets", meets)?.write(found.is_some());
        Ok(found.map(Twin::of).unwrap_or_default())
    };
    // SAFETY: the header asks for valid shapes.
    unsafe { test([a, b], ("impact", impact), sweep) }
}
