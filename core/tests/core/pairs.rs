//! The pair tests agree with each other, and with parry.

use carom_core::*;
use fastrand::Rng;
use parry2d::math::{Pose as ParryPose, Vector};
use parry2d::query::{self, ShapeCastOptions};
use parry2d::shape::SharedShape;

use crate::random;

fn pair(rng: &mut Rng, size: f32) -> [(Shape, Pose); 2] {
    [(); 2].map(|()| {
        (random::convex(rng, size), Pose::new(random::vector(rng, -size / 2.0, size / 2.0), random::angle(rng)))
    })
}

fn for_parry((shape, pose): &(Shape, Pose)) -> (SharedShape, ParryPose) {
    let vector = |v: &Vec2| Vector::new(v.x, v.y);
    let shape = match shape {
        Shape::Box { size } => SharedShape::cuboid(size.x / 2.0, size.y / 2.0),
        Shape::Circle { radius } => SharedShape::ball(*radius),
        Shape::Capsule { a, b, radius } if a == b => {
            SharedShape::compound(vec![(ParryPose::new(vector(a), 0.0), SharedShape::ball(*radius))])
        }
        Shape::Capsule { a, b, radius } => SharedShape::capsule(vector(a), vector(b), *radius),
        Shape::Polygon(polygon) => SharedShape::convex_polyline(polygon.points().iter().map(vector).collect()).unwrap(),
        other => panic!("{other:?}"),
    };
    (shape, ParryPose::new(vector(&pose.at), pose.angle.to_radians()))
}

type Point = [f64; 2];

/// The sides of a convex shape's core, in the world, and the radius around it.
fn core_of((shape, pose): &(Shape, Pose)) -> (Vec<[Point; 2]>, f64) {
    let (points, radius) = match shape {
        Shape::Box { size } => {
            let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
            (corners.map(|[x, y]| Vec2::new(x * size.x, y * size.y)).into(), 0.0)
        }
        Shape::Circle { radius } => (vec![Vec2::ZERO], *radius),
        Shape::Capsule { a, b, radius } => (vec![*a, *b], *radius),
        Shape::Polygon(polygon) => (polygon.points().to_vec(), 0.0),
        other => panic!("{other:?}"),
    };
    let (sin, cos) = f64::from(pose.angle).to_radians().sin_cos();
    let placed = |index: usize| {
        let ([x, y], at) = (wide(points[index % points.len()]), wide(pose.at));
        [at[0] + cos * x - sin * y, at[1] + sin * x + cos * y]
    };
    ((0..points.len()).map(|index| [placed(index), placed(index + 1)]).collect(), radius.into())
}

fn wide(vector: Vec2) -> Point {
    [vector.x.into(), vector.y.into()]
}

fn between_segments([a, b]: [Point; 2], [c, d]: [Point; 2]) -> f64 {
    let side = |p: Point, q: Point, r: Point| (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0]);
    let distance = |[p, q, r]: [Point; 3]| {
        let ([x, y], [u, v]) = ([q[0] - p[0], q[1] - p[1]], [r[0] - p[0], r[1] - p[1]]);
        let share = if p == q { 0.0 } else { ((x * u + y * v) / (x * x + y * y)).clamp(0.0, 1.0) };
        (u - share * x).hypot(v - share * y)
    };
    let cross = side(a, b, c) * side(a, b, d) < 0.0 && side(c, d, a) * side(c, d, b) < 0.0;
    if cross {
        0.0
    } else {
        [[a, b, c], [a, b, d], [c, d, a], [c, d, b]].map(distance).into_iter().fold(f64::MAX, f64::min)
    }
}

/// How near `a` comes to `b` as it moves, by taking every corner's path against every side. They must start apart.
fn clearance(a: &(Shape, Pose), by: Vec2, b: &(Shape, Pose)) -> f64 {
    let ((a, radius_a), (b, radius_b)) = (core_of(a), core_of(b));
    let least = |moving: &[[Point; 2]], [x, y]: Point, fixed: &[[Point; 2]]| {
        let paths = moving.iter().map(|&[corner, _]| [corner, [corner[0] + x, corner[1] + y]]);
        paths.flat_map(|path| fixed.iter().map(move |&side| between_segments(path, side))).fold(f64::MAX, f64::min)
    };
    least(&a, wide(by), &b).min(least(&b, wide(-by), &a)) - radius_a - radius_b
}

#[test]
fn overlap_manifold_distance_and_impact_agree_at_every_size() {
    for (seed, mut rng) in random::seeds(6000) {
        let size = [32.0, 1000.0][seed as usize % 2];
        let [(a, mut pose_a), (mut b, mut pose_b)] = pair(&mut rng, size);
        if seed % 5 == 0 {
            b = random::static_shape(&mut rng, size);
        }
        let origin = random::origin(seed / 2);
        (pose_a.at, pose_b.at) = (pose_a.at + origin, pose_b.at + origin);
        let slack = 2.0 * (random::float_step(origin) + 1e-4);
        let gap = |by: Vec2| pair::distance(&a, Pose::new(pose_a.at + by, pose_a.angle), &b, pose_b).unwrap().distance;
        let depth = |by: Vec2| {
            pair::manifold(&a, Pose::new(pose_a.at + by, pose_a.angle), &b, pose_b).unwrap().map_or(0.0, |m| m.depth)
        };
        let from_a = |point| pair::distance(&Shape::Point, point, &a, pose_a).unwrap().distance;
        let from_b = |point| pair::distance(&Shape::Point, point, &b, pose_b).unwrap().distance;

        let (manifold, distance) =
            (pair::manifold(&a, pose_a, &b, pose_b).unwrap(), pair::distance(&a, pose_a, &b, pose_b).unwrap());
        assert_eq!(manifold.is_some(), pair::overlap(&b, pose_b, &a, pose_a).unwrap(), "seed {seed}");
        if let Some(manifold) = manifold {
            assert!(distance.distance == 0.0 && from_b(manifold.points[0]) <= slack, "seed {seed}");
            let out = manifold.normal * manifold.depth;
            assert!(seed % 5 == 0 || (depth(out) <= slack && gap(out) <= slack), "seed {seed}");
            continue;
        }
        assert!(from_a(distance.on_a) <= slack && from_b(distance.on_b) <= slack, "seed {seed}");
        let toward = distance.on_b - distance.on_a;
        assert!((toward.length() - distance.distance).abs() <= slack && gap(toward) <= 2.0 * slack, "seed {seed}");

        let by = random::vector(&mut rng, -size, size);
        let impact = pair::time_of_impact(&a, pose_a, by, &b, pose_b).unwrap();
        let free = impact.map_or(1.0, |impact| impact.t);
        assert!((0..=8u8).all(|part| depth(by * (free * f32::from(part) / 8.0)) <= slack), "seed {seed}");
        assert!(
            impact.is_none_or(|impact| gap(by * impact.t) <= slack && from_b(impact.point) <= slack),
            "seed {seed}"
        );
    }
}

#[test]
fn results_agree_with_parry() {
    let (mut overlaps, mut impacts) = (0, 0);
    for (seed, mut rng) in random::seeds(4000) {
        // Parry is unsure of exact touches and ties, so the second shape is nudged off the grid.
        let [a, mut b] = pair(&mut rng, 32.0);
        b.1 = Pose::new(b.1.at + Vec2::new(0.137, 0.291), b.1.angle + 1.3);
        let ((shape_a, pose_a), (shape_b, pose_b)) = (for_parry(&a), for_parry(&b));
        let theirs = query::contact(&pose_a, &*shape_a, &pose_b, &*shape_b, 1000.0).unwrap().unwrap().dist;
        if let Some(manifold) = pair::manifold(&a.0, a.1, &b.0, b.1).unwrap() {
            // Parry finds depths on round shapes by an iteration that stops a little short.
            assert!((manifold.depth + theirs).abs() < 0.05, "seed {seed}: {manifold:?} against {theirs}");
            overlaps += 1;
            continue;
        }
        let ours = pair::distance(&a.0, a.1, &b.0, b.1).unwrap().distance;
        assert!((ours - theirs).abs() < 0.02, "seed {seed}: {ours} against {theirs}");

        let by = (b.1.at - a.1.at) * 1.5 + random::vector(&mut rng, -12.0, 12.0);
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let theirs =
            query::cast_shapes(&pose_a, Vector::new(by.x, by.y), &*shape_a, &pose_b, Vector::ZERO, &*shape_b, options)
                .unwrap();
        let ours = pair::time_of_impact(&a.0, a.1, by, &b.0, b.1).unwrap();
        // Parry stops within its tolerance, so it may take a near miss for a hit, as at seed 6243, which ends 0.0009
        // short. Brute force judges every case, and parry may differ from it only that narrowly.
        let clearance = clearance(&a, by, &b);
        let may_only_touch = (-1.0 / 8192.0..0.0).contains(&clearance);
        assert!(ours.is_some() == (clearance <= 0.0) || may_only_touch, "seed {seed}: {ours:?} with {clearance}");
        assert!(
            ours.is_some() == theirs.is_some() || clearance != 0.0 && clearance.abs() < 0.002,
            "seed {seed}: {theirs:?} with {clearance}"
        );
        if let (Some(ours), Some(theirs)) = (ours, theirs) {
            assert!(
                ((ours.t - theirs.time_of_impact) * by.dot(ours.normal)).abs() < 0.02,
                "seed {seed}: {ours:?} against {theirs:?}"
            );
            impacts += 1;
        }
    }
    assert!(overlaps > 500 && impacts > 500);
}

#[test]
fn a_box_on_a_box_has_two_points_clipped_to_both() {
    let manifold =
        pair::manifold(&Shape::rect(10.0, 10.0), [8.0, -9.0], &Shape::rect(20.0, 10.0), [0.0, 0.0]).unwrap().unwrap();
    assert_eq!((manifold.normal, manifold.count, manifold.depths), (Vec2::new(0.0, -1.0), 2, [1.0, 1.0]));
    assert!([[3.0, -5.0], [10.0, -5.0]].iter().all(|&point| manifold.points.contains(&point.into())), "{manifold:?}");
}
