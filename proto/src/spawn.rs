//! Where a new body fits, which is the same offline and in a room.

use carom_core::{BodyDef, Overlap, Pose, QueryFilter, Result, Shape, Vec2, Want, World};

/// Whether a marker's name or class makes it one at which bodies start when no marker is named.
pub fn is_spawn_marker(name: &str, class: &str) -> bool {
    [name, class].iter().any(|text| text.to_ascii_lowercase().contains("spawn"))
}

/// Whether a body would be clear of everything that blocks from all sides.
pub fn is_free(world: &World, def: &BodyDef) -> Result<bool> {
    let query = world.query(QueryFilter::default().mask(def.mask).bodies(false))?;
    Ok(!query.overlap(&def.shape, def.pose, Want::All)?.iter().any(Overlap::is_solid))
}

/// Puts a body on a marker, and says whether it is then free.
///
/// A marker is often drawn on the floor, where it means the feet. So a body that does not fit around it stands on it.
pub fn put_on_marker(world: &World, def: &mut BodyDef, marker: Vec2) -> Result<bool> {
    let up = world.settings().up * (1.0 / world.settings().up.length());
    let height = reach(&def.shape, def.pose.angle, -up);
    // On a floor that leans, rounding the position may leave the feet just inside.
    let rounding = 2.0 * f32::EPSILON * (marker.x.abs() + marker.y.abs() + height.abs());
    for lift in [0.0, height, height + rounding] {
        def.pose.at = marker + up * lift;
        if is_free(world, def)? {
            return Ok(true);
        }
    }
    def.pose.at = marker + up * height;
    Ok(false)
}

/// How far a body's shape, turned by `angle`, reaches from its position in a direction.
fn reach(shape: &Shape, angle: f32, direction: Vec2) -> f32 {
    let local = Pose::new(Vec2::ZERO, -angle).apply(direction);
    match shape {
        Shape::Box { size } => (size.x * local.x.abs() + size.y * local.y.abs()) / 2.0,
        Shape::Circle { radius } => *radius,
        Shape::Capsule { a, b, radius } => a.dot(local).max(b.dot(local)) + radius,
        Shape::Polygon(polygon) => polygon.points().iter().map(|point| point.dot(local)).fold(f32::MIN, f32::max),
        _ => 0.0,
    }
}
