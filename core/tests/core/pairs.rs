//! The pair tests agree with each other, and with parry.

use carom_core::*;
use fastrand::Rng;
use parry2d::math::{Pose as ParryPose, Vector};
use parry2d::query::{self, ShapeCastOptions};
use parry2d::shape::SharedShape;

use crate::{brute, random};

const TOUCH: f64 = 1.0 / 8192.0;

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

/// Parry's iterations stop within a tolerance, and now and then stop early: at seed 6243 it takes a miss by 0.0009 for
/// an impact, and at 9350 its distance is 0.02 too long. So brute force judges every case, and parry may seldom differ.
#[test]
fn results_agree_with_parry() {
    let (mut cases, mut overlaps, mut impacts, mut disputed) = (0, 0, 0, Vec::new());
    for (seed, mut rng) in random::seeds(4000) {
        // Parry is unsure of exact touches and ties, so the second shape is nudged off the grid.
        let [a, mut b] = pair(&mut rng, 32.0);
        b.1 = Pose::new(b.1.at + Vec2::new(0.137, 0.291), b.1.angle + 1.3);
        let ((shape_a, pose_a), (shape_b, pose_b)) = (for_parry(&a), for_parry(&b));
        let mut note = |agreed: bool| disputed.extend((!agreed).then_some(seed));
        cases += 1;

        let theirs = query::contact(&pose_a, &*shape_a, &pose_b, &*shape_b, 1000.0).unwrap().unwrap().dist;
        let exact = brute::gap(&a, &b);
        if let Some(manifold) = pair::manifold(&a.0, a.1, &b.0, b.1).unwrap() {
            assert!((f64::from(manifold.depth) + exact).abs() < 1e-5, "seed {seed}: {manifold:?} against {exact}");
            // Parry finds depths on round shapes by an iteration that stops a little short.
            note((manifold.depth + theirs).abs() < 0.05);
            overlaps += 1;
            continue;
        }
        let ours = pair::distance(&a.0, a.1, &b.0, b.1).unwrap().distance;
        assert!(
            exact >= -TOUCH && (f64::from(ours) - exact.max(0.0)).abs() < 1e-5,
            "seed {seed}: {ours} against {exact}"
        );
        note((ours - theirs).abs() < 0.02);

        let by = (b.1.at - a.1.at) * 1.5 + random::vector(&mut rng, -12.0, 12.0);
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let theirs =
            query::cast_shapes(&pose_a, Vector::new(by.x, by.y), &*shape_a, &pose_b, Vector::ZERO, &*shape_b, options)
                .unwrap();
        let gap_at = |t: f32| brute::gap(&(a.0.clone(), Pose::new(a.1.at + by * t, a.1.angle)), &b);
        let Some(ours) = pair::time_of_impact(&a.0, a.1, by, &b.0, b.1).unwrap() else {
            let only_touches = || (0..=1000u16).all(|part| gap_at(f32::from(part) / 1000.0) > -1.1 * TOUCH);
            assert!(brute::clearance(&a, by, &b) > 0.0 || only_touches(), "seed {seed}");
            note(theirs.is_none());
            continue;
        };
        let clear_before = ours.t < 0.001 || brute::clearance(&a, by * (ours.t - 0.001), &b) > 0.0;
        assert!(gap_at(ours.t).abs() < TOUCH && clear_before, "seed {seed}: {ours:?}");
        note(theirs.is_some_and(|theirs| ((ours.t - theirs.time_of_impact) * by.dot(ours.normal)).abs() < 0.02));
        impacts += 1;
    }
    assert!(overlaps > 500 && impacts > 500);
    // That is none at all among the usual seeds.
    assert!(disputed.len() * 4000 < cases, "parry differs at {disputed:?}");
}

#[test]
fn a_box_on_a_box_has_two_points_clipped_to_both() {
    let manifold =
        pair::manifold(&Shape::rect(10.0, 10.0), [8.0, -9.0], &Shape::rect(20.0, 10.0), [0.0, 0.0]).unwrap().unwrap();
    assert_eq!((manifold.normal, manifold.count, manifold.depths), (Vec2::new(0.0, -1.0), 2, [1.0, 1.0]));
    assert!([[3.0, -5.0], [10.0, -5.0]].iter().all(|&point| manifold.points.contains(&point.into())), "{manifold:?}");
}
