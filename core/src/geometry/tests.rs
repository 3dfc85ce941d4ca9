//! Each short cut for small polygons is held to the general test, at every SIMD level.

use alloc::vec::Vec;

use fastrand::Rng;
use fearless_simd::{Level, dispatch};

use super::*;
use crate::math::{DVec, Frame};
use crate::{Shape, SimdLevel};

const TOUCH: f64 = 1.0 / 8192.0;

fn levels() -> impl Iterator<Item = Level> {
    SimdLevel::available().filter_map(|simd| simd.level)
}

/// Half the time on a lattice, so that touches and ties are common.
fn vector(rng: &mut Rng, reach: i32) -> DVec {
    let parts = [1, 4096][rng.usize(..2)];
    let [x, y] = [(); 2].map(|()| f64::from(rng.i32(-reach * parts..=reach * parts)) / f64::from(parts));
    DVec::new(x, y) * 4.0
}

fn polygon(rng: &mut Rng) -> (Shape, Frame) {
    let count = rng.u8(3..=8);
    let corner = |index: u8| {
        let degrees = (f64::from(index) + 0.4 * rng.f64()) * 360.0 / f64::from(count);
        Frame::new(DVec::ZERO, degrees).apply(DVec::new(12.0, 0.0)).narrow()
    };
    let ring = Shape::polygon(&(0..count).map(corner).collect::<Vec<_>>()).unwrap();
    let shape = if rng.bool() { ring } else { Shape::rect(f32::from(rng.u8(1..4)) * 8.0, 16.0) };
    (shape, Frame::new(vector(rng, 5), [0.0, 90.0, 45.0, 360.0 * rng.f64()][rng.usize(..4)]))
}

#[test]
fn a_point_or_a_ray_in_lanes_gives_the_same_bits() {
    let mut entries = 0;
    for seed in 0..20_000 {
        let (mut rng, mut room) = (Rng::with_seed(seed), Corners::new());
        let ((shape, frame), from, by) = (polygon(&mut rng), vector(&mut rng, 7), vector(&mut rng, 12));
        let (hull, from) = (shape.hull(frame, &mut room).placed(DVec::ZERO), from - frame.at);
        let (near, ray) = (hull.gap(from), hull.any_ray(from, by, TOUCH));
        for radius in [0.0, 1.0, 100.0] {
            let (found, gap) = (Octagon::new(hull.corners).unwrap().gap(from, radius).unwrap(), near.gap - radius);
            let agrees = if gap < 0.0 { (found.gap, found.normal) == (gap, near.normal) } else { found.gap >= 0.0 };
            assert!(agrees, "{seed}: {found:?} against {near:?}");
        }
        for level in levels() {
            assert_eq!(dispatch!(level, simd => hull.gap_in_lanes(simd, from)), Some(near), "{seed}");

            let clear = dispatch!(level, simd => hull.clear_ray(simd, from, by, TOUCH));
            assert!(clear.is_none_or(|clear| clear == ray), "{seed}: {clear:?} against {ray:?}");
            entries += usize::from(matches!(clear, Some(Sweep::Enters(_))));
        }
    }
    assert!(entries > 1000, "{entries}");
}

#[test]
fn the_axes_of_two_polygons_agree_with_their_difference() {
    let close = |a: DVec, b: DVec| (a - b).longest() < 1e-9;
    let mut counts = [0; 3];
    for seed in 0..20_000 {
        let mut rng = Rng::with_seed(seed);
        let ([(a, frame_a), (b, frame_b)], by) = ([(); 2].map(|()| polygon(&mut rng)), vector(&mut rng, 12));
        let ([mut room_a, mut room_b], mut boxes) = ([Corners::new(), Corners::new()], (None, None));
        let (hull_a, hull_b) = (a.hull(frame_a, &mut room_a), b.hull(frame_b, &mut room_b));
        let (a, b) = (a.octagon(&mut boxes.0).unwrap(), b.octagon(&mut boxes.1).unwrap());
        let results = |simd| {
            let axes =
                Axes { a: Placed { polygon: a, frame: frame_a }, b: Placed { polygon: b, frame: frame_b }, simd };
            (axes.penetration(TOUCH), axes.closest_points(), axes.sweep(by, TOUCH))
        };
        let best = results(Level::baseline());
        assert!(levels().all(|level| results(level) == best), "{seed}");
        let (overlap, closest, approach) = best;

        // Where two faces tie, either normal is right.
        let gap_along = |normal: DVec, by: DVec| by.dot(normal) - hull_a.reach(-normal) - hull_b.reach(normal);
        let expected = penetration(&hull_a, &hull_b, TOUCH);
        assert_eq!(overlap.is_some(), expected.is_some(), "{seed}");
        if let Some(((normal, gap, points), (their_normal, their_gap, their_points))) = overlap.zip(expected) {
            assert!((gap - their_gap).abs() < 1e-8 && (gap - gap_along(normal, DVec::ZERO)).abs() < 1e-8, "{seed}");
            let known = |point: &(DVec, f64)| their_points.iter().any(|theirs| close(theirs.0, point.0));
            assert!(!close(normal, their_normal) || points.iter().all(known), "{seed}");
            counts[0] += 1;
        }
        if let Some([on_a, on_b]) = closest {
            assert!(closest_points(&hull_a, &hull_b).is_some_and(|(a, b)| close(a, on_a) && close(b, on_b)), "{seed}");
            counts[1] += 1;
        }
        match (approach, hull_b.sweep_hull(&hull_a, by, TOUCH).into()) {
            (Approach::Meets { t, normal }, Approach::Meets { t: theirs, normal: their_normal }) => {
                let tied = (gap_along(normal, by * t) - gap_along(their_normal, by * t)).abs() < 1e-8;
                assert!(close(by * t, by * theirs) && tied, "{seed}");
                counts[2] += 1;
            }
            (ours, theirs) => assert_eq!(ours, theirs, "{seed}"),
        }
    }
    assert!(counts.iter().all(|&count| count > 1000), "{counts:?}");
}
