//! Tests between two shapes, which need no world.
//!
//! They take any shapes, chains and concave polygons too, and use the tolerances of a world in pixels. Normals point
//! out of `b`, toward `a`.
//!
//! ```
//! use carom_core::{Shape, pair};
//!
//! let (crate_, ball) = (Shape::rect(10.0, 10.0), Shape::circle(2.0));
//! let impact = pair::time_of_impact(&ball, [-17.0, 0.0], [20.0, 0.0], &crate_, [0.0, 0.0])?.unwrap();
//! assert_eq!((impact.t, impact.normal.x), (0.5, -1.0));
//! # Ok::<(), carom_core::Error>(())
//! ```

use crate::error::Result;
use crate::geometry::{Corners, Hull, Sweep, Tolerance, closest_points, contact_point, contact_points};
use crate::math::{DVec, Frame, Pose, Vec2};
use crate::shape::Shape;

/// How two shapes overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Manifold {
    /// The direction in which `a` gets out soonest.
    pub normal: Vec2,
    /// How far it must go.
    pub depth: f32,
    /// How many of `points` and `depths` count: 1 or 2.
    pub count: u32,
    /// Points on the surface of `b`.
    pub points: [Vec2; 2],
    /// The overlap at each.
    pub depths: [f32; 2],
}

/// How far apart two shapes are.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Distance {
    /// Zero if they touch or overlap.
    pub distance: f32,
    /// The point of `a` that is nearest to `b`. If they overlap, it is in both.
    pub on_a: Vec2,
    /// The point of `b` that is nearest to `a`.
    pub on_b: Vec2,
}

/// Where a moving shape meets another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Impact {
    /// The fraction of the move. Zero if they overlap at the start.
    pub t: f32,
    /// Where they touch.
    pub point: Vec2,
    /// Out of `b`.
    pub normal: Vec2,
}

/// Whether the interiors of two shapes overlap. Touching is no overlap.
pub fn overlap(a: &Shape, pose_a: impl Into<Pose>, b: &Shape, pose_b: impl Into<Pose>) -> Result<bool> {
    let found =
        best(a, pose_a.into(), b, pose_b.into(), |a, b, touch| b.overlap(a, touch).map(|_| (f64::NEG_INFINITY, ())))?;
    Ok(found.is_some())
}

/// The normal, depth and contact points of two shapes, if they overlap. For a shape of several pieces, of the deepest.
#[inline]
pub fn manifold(a: &Shape, pose_a: impl Into<Pose>, b: &Shape, pose_b: impl Into<Pose>) -> Result<Option<Manifold>> {
    best(a, pose_a.into(), b, pose_b.into(), |a, b, touch| {
        let near = b.overlap(a, touch)?;
        let depth = |gap: f64| (-gap).max(0.0) as f32 + 0.0;
        let (normal, points) = (near.normal.narrow(), [Vec2::ZERO; 2]);
        let mut manifold = Manifold { normal, depth: depth(near.gap), count: 0, points, depths: [0.0; 2] };
        let points = contact_points(a, b, near.normal);
        // An end of the clipped face that is clear of the other shape is no contact, unless it is all that there is.
        let deepest = points.iter().map(|&(_, gap)| gap).fold(f64::INFINITY, f64::min).max(0.0);
        for &(point, gap) in points.iter().filter(|&&(_, gap)| gap <= deepest) {
            (manifold.points[manifold.count as usize], manifold.depths[manifold.count as usize]) =
                (point.narrow(), depth(gap));
            manifold.count += 1;
        }
        Some((near.gap, manifold))
    })
}

/// The distance between two shapes, and their nearest points.
#[inline]
pub fn distance(a: &Shape, pose_a: impl Into<Pose>, b: &Shape, pose_b: impl Into<Pose>) -> Result<Distance> {
    let found = best(a, pose_a.into(), b, pose_b.into(), |a, b, touch| {
        let apart = closest_points(a, b).filter(|&(on_a, on_b)| (on_a - on_b).length() > a.radius + b.radius);
        let (on_a, on_b) = match apart {
            Some((on_a, on_b)) => {
                let normal = (on_a - on_b).unit()?;
                (on_a - normal * a.radius, on_b + normal * b.radius)
            }
            None => [contact_point(a, b, b.separation(a).normal, touch); 2].into(),
        };
        let distance = (on_a - on_b).length();
        Some((distance, Distance { distance: distance as f32, on_a: on_a.narrow(), on_b: on_b.narrow() }))
    })?;
    Ok(found.unwrap_or(Distance { distance: 0.0, on_a: Vec2::ZERO, on_b: Vec2::ZERO }))
}

/// When `a`, moving `by`, first comes to overlap `b`. A move that would only touch gives nothing. If both move, give
/// the difference of their moves.
#[inline]
pub fn time_of_impact(
    a: &Shape,
    pose_a: impl Into<Pose>,
    by: impl Into<Vec2>,
    b: &Shape,
    pose_b: impl Into<Pose>,
) -> Result<Option<Impact>> {
    let by = by.into();
    by.check("a displacement")?;
    best(a, pose_a.into(), b, pose_b.into(), |a, b, touch| {
        let (t, normal) = match b.sweep_hull(a, by.wide(), touch) {
            Sweep::Misses => return None,
            Sweep::Enters(entry) => (entry.t, entry.normal),
            Sweep::StartsInside => (0.0, b.separation(a).normal),
        };
        let point = contact_point(&a.placed(a.at + by.wide() * t), b, normal, touch);
        Some((t, Impact { t: t as f32 + 0.0, point: point.narrow(), normal: normal.narrow() }))
    })
}

/// Runs a test on every pair of pieces, and keeps the result with the lowest score.
#[inline]
fn best<T>(
    a: &Shape,
    pose_a: Pose,
    b: &Shape,
    pose_b: Pose,
    test: impl Fn(&Hull<'_>, &Hull<'_>, f64) -> Option<(f64, T)>,
) -> Result<Option<T>> {
    a.check()?;
    b.check()?;
    pose_a.check()?;
    pose_b.check()?;
    let (frame_a, frame_b) = (Frame::from(pose_a), Frame::from(pose_b));
    let touch = Tolerance::new(1.0, DVec::new(frame_a.at.longest(), frame_b.at.longest()).longest()).touch;
    let (mut room_a, mut room_b) = (Corners::new(), Corners::new());
    let mut best: Option<(f64, T)> = None;
    for piece_a in 0..a.pieces() {
        let hull_a = a.piece(piece_a, frame_a, &mut room_a);
        for piece_b in 0..b.pieces() {
            let found = test(&hull_a, &b.piece(piece_b, frame_b, &mut room_b), touch);
            match found {
                Some((f64::NEG_INFINITY, result)) => return Ok(Some(result)),
                Some((score, _)) if best.as_ref().is_none_or(|(least, _)| score < *least) => best = found,
                _ => {}
            }
        }
    }
    Ok(best.map(|(_, result)| result))
}
