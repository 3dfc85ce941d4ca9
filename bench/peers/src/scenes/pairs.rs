use std::hint::black_box;
use std::{mem, ptr};

use parry2d::math::{Pose, Vector};
use parry2d::query::{ContactManifold, ShapeCastOptions, details};
use parry2d::shape::{Ball, ConvexPolygon};
use workloads::pairs::{self, Case, far, near};
use workloads::{Contender, Entry};

use crate::engines::box2d::{self, *};
use crate::engines::parry;

pub fn peers(race: &str) -> Option<Vec<Entry>> {
    let [parry, box2d]: [fn() -> Contender; 2] = match race {
        "pairs-manifold" => [parry_manifold, box2d_manifold],
        "pairs-circle" => [parry_circle, box2d_circle],
        "pairs-distance" => [parry_distance, box2d_distance],
        "pairs-cast" => [parry_cast, box2d_cast],
        _ => return None,
    };
    Some(vec![Entry::new("parry", parry), Entry::new("Box2D", box2d)])
}

fn with_parry(
    cases: Vec<Case>,
    mut test: impl FnMut(&ConvexPolygon, &ConvexPolygon, &Case, &Pose) -> Option<f32> + 'static,
) -> Contender {
    let shapes: Vec<_> = pairs::polygons().iter().map(|points| parry::polygon(points)).collect();
    let pose = |case: &Case| Pose::new(case.at.into(), case.radians);
    pairs::drive(cases, pose, move |case, pose| test(&shapes[case.first], &shapes[case.second], case, &pose))
}

/// Gives `fill` a manifold that keeps its memory but none of its warm start.
fn with_parry_manifold(
    fill: impl Fn(&ConvexPolygon, &ConvexPolygon, &Case, &Pose, &mut ContactManifold<(), ()>) + 'static,
) -> Contender {
    let mut manifold = ContactManifold::new();
    with_parry(near(), move |first, second, case, pose| {
        manifold.clear();
        manifold.local_n1 = Vector::ZERO;
        fill(first, second, case, pose, &mut manifold);
        depth(black_box(&manifold).points.iter().map(|point| point.dist))
    })
}

fn parry_manifold() -> Contender {
    with_parry_manifold(|first, second, _, pose, manifold| {
        details::contact_manifold_pfm_pfm(pose, first, 0.0, None, second, 0.0, None, 0.0, manifold);
    })
}

fn parry_circle() -> Contender {
    with_parry_manifold(|first, _, case, pose, manifold| {
        details::contact_manifold_convex_ball(pose, first, &Ball::new(case.radius), None, None, 0.0, manifold, false);
    })
}

fn parry_distance() -> Contender {
    with_parry(far(), |first, second, _, pose| Some(details::distance_support_map_support_map(pose, first, second)))
}

fn parry_cast() -> Contender {
    with_parry(far(), |first, second, case, pose| {
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let hit = details::cast_shapes_support_map_support_map(pose, case.by.into(), first, second, options);
        black_box(hit).map(|hit| hit.time_of_impact)
    })
}

fn with_box2d<Shape: 'static>(
    cases: Vec<Case>,
    prepare: fn(b2Polygon) -> Shape,
    test: impl Fn(&Shape, &Shape, &Case, b2Transform) -> Option<f32> + 'static,
) -> Contender {
    let shapes: Vec<_> = pairs::polygons().iter().map(|points| prepare(box2d::polygon(points))).collect();
    let pose =
        |case: &Case| b2Transform { p: vector(case.at), q: b2Rot { c: case.radians.cos(), s: case.radians.sin() } };
    pairs::drive(cases, pose, move |case, pose| test(&shapes[case.first], &shapes[case.second], case, pose))
}

fn proxy(polygon: b2Polygon) -> b2ShapeProxy {
    // SAFETY: the count is the polygon's own.
    unsafe { b2MakeProxy(polygon.vertices.as_ptr(), polygon.count, 0.0) }
}

fn box2d_manifold() -> Contender {
    // SAFETY: it only reads the two shapes.
    with_box2d(
        near(),
        |shape| shape,
        |first, second, _, pose| manifold_depth(&unsafe { b2CollidePolygons(first, second, pose) }),
    )
}

fn box2d_circle() -> Contender {
    with_box2d(near(), |shape| shape, |first, _, case, _| manifold_depth(&collide_circle(first, case.at, case.radius)))
}

fn box2d_distance() -> Contender {
    with_box2d(far(), proxy, |&first, &second, _, transform| {
        let input = b2DistanceInput { proxyA: first, proxyB: second, transform, useRadii: false };
        // SAFETY: a zeroed cache is an empty one, and no simplexes are asked for.
        Some(unsafe { b2ShapeDistance(&input, &mut mem::zeroed(), ptr::null_mut(), 0) }.distance)
    })
}

fn box2d_cast() -> Contender {
    with_box2d(far(), proxy, |&first, &second, case, transform| {
        let input = b2ShapeCastPairInput {
            proxyA: first,
            proxyB: second,
            transform,
            translationB: vector(case.by),
            maxFraction: 1.0,
            canEncroach: false,
        };
        // SAFETY: it only reads its input.
        let cast = unsafe { b2ShapeCast(&input) };
        cast.hit.then_some(cast.fraction)
    })
}
