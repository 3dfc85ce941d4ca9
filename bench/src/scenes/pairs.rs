//! The pair tests that need no world.

use std::hint::black_box;

use carom_core::pair::{self, Manifold};
use carom_core::{Pose, Shape};
use workloads::Contender;
use workloads::pairs::{self, Case, far, near};

use crate::scene::{Race, Scene, Unit};

const ORIGIN: [f32; 2] = [0.0, 0.0];

pub fn scenes() -> Vec<Scene> {
    let manifold =
        || run(near(), |first, second, _, pose| deepest(pair::manifold(second, pose, first, ORIGIN).unwrap()));
    let circle = || {
        run(near(), |first, _, case, pose| {
            deepest(pair::manifold(&Shape::circle(case.radius), pose.at, first, ORIGIN).unwrap())
        })
    };
    let distance = || {
        run(far(), |first, second, _, pose| {
            Some(black_box(pair::distance(second, pose, first, ORIGIN).unwrap()).distance)
        })
    };
    let cast = || {
        run(far(), |first, second, case, pose| {
            black_box(pair::time_of_impact(second, pose, case.by, first, ORIGIN).unwrap()).map(|impact| impact.t)
        })
    };
    let races = [
        Race::new("pairs-manifold", Unit::NS, manifold),
        Race::new("pairs-circle", Unit::NS, circle),
        Race::new("pairs-distance", Unit::NS, distance),
        Race::new("pairs-cast", Unit::NS, cast),
    ];
    vec![Scene { name: "pairs".into(), races: races.map(|race| race.tolerance(5e-3)).into() }]
}

fn run(cases: Vec<Case>, test: impl Fn(&Shape, &Shape, &Case, Pose) -> Option<f32> + 'static) -> Contender {
    let shapes: Vec<Shape> = pairs::polygons().iter().map(|points| Shape::polygon(points).unwrap()).collect();
    let pose = |case: &Case| Pose::new(case.at, case.radians.to_degrees());
    pairs::drive(cases, pose, move |case, pose| test(&shapes[case.first], &shapes[case.second], case, pose))
}

fn deepest(manifold: Option<Manifold>) -> Option<f32> {
    black_box(manifold).map(|manifold| manifold.depths[0].max(manifold.depths[1]))
}
