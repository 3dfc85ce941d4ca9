//! Distances between convex shapes by brute force, in `f64` and with none of the core's geometry.

use carom_core::{Pose, Shape, Vec2};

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
pub fn clearance(a: &(Shape, Pose), by: Vec2, b: &(Shape, Pose)) -> f64 {
    let ((a, radius_a), (b, radius_b)) = (core_of(a), core_of(b));
    let least = |moving: &[[Point; 2]], [x, y]: Point, fixed: &[[Point; 2]]| {
        let paths = moving.iter().map(|&[corner, _]| [corner, [corner[0] + x, corner[1] + y]]);
        paths.flat_map(|path| fixed.iter().map(move |&side| between_segments(path, side))).fold(f64::MAX, f64::min)
    };
    least(&a, wide(by), &b).min(least(&b, wide(-by), &a)) - radius_a - radius_b
}

/// The distance between two shapes, or minus the depth of their overlap.
pub fn gap(a: &(Shape, Pose), b: &(Shape, Pose)) -> f64 {
    let ((sides_a, radius_a), (sides_b, radius_b)) = (core_of(a), core_of(b));
    let gap_across = |&[p, q]: &[Point; 2]| {
        let along = |side: &[Point; 2]| {
            (side[0][0] * (q[1] - p[1]) - side[0][1] * (q[0] - p[0])) / (q[0] - p[0]).hypot(q[1] - p[1])
        };
        let span = |sides: &[[Point; 2]]| {
            sides.iter().map(along).fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)))
        };
        let ((low_a, high_a), (low_b, high_b)) = (span(&sides_a), span(&sides_b));
        f64::max(low_a - high_b, low_b - high_a)
    };
    match sides_a.iter().chain(&sides_b).filter(|[p, q]| p != q).map(gap_across).reduce(f64::max) {
        Some(widest) if widest < 0.0 => widest - radius_a - radius_b,
        _ => clearance(a, Vec2::ZERO, b),
    }
}
