//! Tests between two shapes drawn from 256 polygons, with nothing kept from one test to the next.

use crate::polygons::polygon;
use crate::random::Random;
use crate::{Contender, Point};

/// The first polygon is at the origin, unturned. The second shape is a polygon or, in one race, a circle.
#[derive(Clone, Copy)]
pub struct Case {
    pub first: usize,
    pub second: usize,
    pub radius: f32,
    pub at: Point,
    pub radians: f32,
    /// How far the second shape is cast.
    pub by: Point,
}

pub fn polygons() -> Vec<Vec<Point>> {
    let mut random = Random::new(6);
    (0..256).map(|_| polygon(&mut random, [0.0, 0.0])).collect()
}

/// Cases of which about half overlap.
pub fn near() -> Vec<Case> {
    cases(10.0, 45.0)
}

/// Cases that are apart.
pub fn far() -> Vec<Case> {
    cases(50.0, 80.0)
}

fn cases(nearest: f32, farthest: f32) -> Vec<Case> {
    let mut random = Random::new(8);
    let case = |_| {
        let (at, aside) = (random.vector(nearest, farthest), random.vector(40.0, 40.0));
        Case {
            first: random.among(0..=255),
            second: random.among(0..=255),
            radius: random.between(4.0, 16.0),
            at,
            radians: random.between(0.0, std::f32::consts::TAU),
            by: [0, 1].map(|axis| aside[axis] - 60.0 * at[axis] / at[0].hypot(at[1])),
        }
    };
    (0..16_384).map(case).collect()
}

/// Times `test` on each case. It is given the pose in the library's own form, which `pose` makes off the clock.
pub fn drive<Pose: Copy + 'static>(
    cases: Vec<Case>,
    pose: impl Fn(&Case) -> Pose,
    mut test: impl FnMut(&Case, Pose) -> Option<f32> + 'static,
) -> Contender {
    let cases: Vec<(Case, Pose)> = cases.into_iter().map(|case| (case, pose(&case))).collect();
    Box::new(move |meter, checksum| {
        meter.time(cases.len(), || {
            cases.iter().filter_map(|(case, pose)| test(case, *pose)).for_each(|result| checksum.measured(result));
        });
    })
}
