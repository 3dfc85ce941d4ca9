//! Turns a figure into the core's shapes, exactly where the core has such a shape.

use carom_core::{ErrorCode, Shape, Vec2};

use super::repair::cut_into_trapezoids;
use crate::budget::Budget;
use crate::error::Result;
use crate::scene::{Affine, Figure, Outline, Point, UNIT_SQUARE, point};

/// How many pixels the polygon that stands for a curve may be inside it.
const CURVE_TOLERANCE: f64 = 0.1;
const MAX_POINTS_PER_QUARTER: f64 = 64.0;

#[derive(Clone)]
pub struct Placed {
    pub shape: Shape,
    pub at: Point,
}

pub struct Converted {
    pub shapes: Vec<Placed>,
    /// Says why the figure was repaired or skipped.
    pub remark: Option<String>,
}

/// An impossible figure is repaired or skipped. One that is past the limits is an error.
pub fn convert(figure: &Figure, budget: &mut Budget) -> Result<Converted> {
    let error = match exact(figure).and_then(|placed| placed.shape.check().map(|()| placed)) {
        Ok(placed) => return Ok(Converted { shapes: vec![placed], remark: None }),
        Err(error) if error.code() == ErrorCode::BadShape => error,
        Err(error) => return Err(error.into()),
    };
    let mut shapes = Vec::new();
    if let Outline::Polygon(points) = &figure.outline {
        let points: Vec<Point> = points.iter().map(|&point| figure.place.apply(point)).collect();
        // Slivers too thin to be polygons are lost to rounding, and to no body.
        let parts = cut_into_trapezoids(&points, budget)?.into_iter();
        shapes.extend(parts.filter_map(|corners| through(&corners, Affine::IDENTITY, Shape::polygon).ok()));
    }
    let outcome = match shapes.len() {
        0 => "it was skipped".to_owned(),
        count => format!("it was repaired, as {count} shapes that fill what the editor shows"),
    };
    Ok(Converted { shapes, remark: Some(format!("{error}; {outcome}")) })
}

fn exact(&Figure { ref outline, place }: &Figure) -> carom_core::Result<Placed> {
    match *outline {
        Outline::Polygon(ref points) => through(points, place, Shape::polygon),
        Outline::Polyline(ref points) => through(points, place, Shape::chain),
        // The editor draws a flat one as a line, and people use that as a thin wall.
        Outline::Rectangle(size) | Outline::Ellipse(size) | Outline::Capsule(size) if size.x * size.y == 0.0 => {
            through(&[Point::ZERO, size], place, Shape::chain)
        }
        Outline::Rectangle(size) if place.is_upright() => {
            let extent = (place.apply(size) - place.origin).map(f64::abs);
            Ok(Placed { shape: Shape::Box { size: extent.to_vec2() }, at: place.apply(size * 0.5) })
        }
        Outline::Rectangle(size) => through(&UNIT_SQUARE.map(|corner| corner.times(size)), place, Shape::polygon),
        Outline::Ellipse(size) => rounded(size, size.map(f64::abs) * 0.5, place),
        Outline::Capsule(size) => rounded(size, point(0.5, 0.5) * size.x.abs().min(size.y.abs()), place),
    }
}

/// The points are kept in the level's own coordinates, so that shapes that share a corner still do once rounded.
fn through(
    points: &[Point],
    place: Affine,
    make: fn(&[Vec2]) -> carom_core::Result<Shape>,
) -> carom_core::Result<Placed> {
    let points: Vec<Vec2> = points.iter().map(|&point| place.apply(point).to_vec2()).collect();
    Ok(Placed { shape: make(&points)?, at: Point::ZERO })
}

/// A box whose corners are quarters of an ellipse with these radii. That is an ellipse, or a capsule.
fn rounded(size: Point, radii: Point, place: Affine) -> carom_core::Result<Placed> {
    let centre = size * 0.5;
    // From the centre to that of the bottom-right quarter.
    let reach = centre.map(f64::abs) - radii;
    let of_unit_circle = Affine::scaling(radii).then(place);
    if let Some(radius) = of_unit_circle.uniform_scale() {
        let end = (place.apply(reach) - place.origin).to_vec2();
        let radius = radius as f32;
        let shape = if end == Vec2::ZERO { Shape::circle(radius) } else { Shape::capsule(-end, end, radius) };
        return Ok(Placed { shape, at: place.apply(centre) });
    }
    // A chord across a small angle a is r a² / 8 inside its circle.
    let longest = of_unit_circle.x_axis.length().max(of_unit_circle.y_axis.length());
    let angle = (8.0 * CURVE_TOLERANCE / longest).sqrt().to_degrees();
    let steps = (90.0 / angle).ceil().clamp(3.0, MAX_POINTS_PER_QUARTER) as u32;
    let mut points = Vec::new();
    for (quarter, signs) in (0..).zip([point(1.0, 1.0), point(-1.0, 1.0), point(-1.0, -1.0), point(1.0, -1.0)]) {
        let direction = |step| Point::at_angle(90.0 * f64::from(quarter * steps + step) / f64::from(steps));
        points.extend((0..=steps).map(|step| centre + reach.times(signs) + direction(step).times(radii)));
    }
    through(&points, place, Shape::polygon)
}
