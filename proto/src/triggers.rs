//! Which of the level's triggers a body is in, without waiting for a step's events.

use carom_core::{Handle, Overlap, QueryFilter, Result, Role, Target, Want, World};

/// The trigger tiles and statics that a body overlaps, deepest first. As in contacts, each kind of tile counts once.
pub fn triggers_of(world: &World, body: Handle) -> Result<Vec<Overlap>> {
    let def = world.definition(body)?;
    let filter = QueryFilter::default().mask(if def.layer == 0 { 0 } else { def.mask }).bodies(false);
    let mut triggers: Vec<Overlap> = Vec::new();
    for overlap in world.query(filter)?.overlap(&def.shape, def.pose, Want::All)? {
        if role_of(world, overlap.b) == Some(Role::Trigger)
            && !triggers.iter().any(|kept| kept.b.is_same_as(&overlap.b))
        {
            triggers.push(overlap);
        }
    }
    Ok(triggers)
}

fn role_of(world: &World, target: Target) -> Option<Role> {
    match target.as_tile() {
        Some(kind) => Some(world.lattice()?.kinds().get(usize::from(kind))?.role),
        None => Some(world.static_def(target.as_static()?).ok()?.role),
    }
}

#[cfg(test)]
mod tests {
    use carom_core::{BodyDef, Level, Settings, Shape, TileGrid};

    use super::*;

    #[test]
    fn a_chunk_has_triggers_too() {
        let mut world = World::new(Level::default(), Settings::default()).unwrap();
        world.add_chunk(TileGrid::from_rows(&["^"], [16.0, 16.0], [0.0, 0.0]).unwrap(), [32.0, 0.0]).unwrap();
        let body = world.add(&BodyDef::new(Shape::circle(4.0), [40.0, 8.0])).unwrap();
        assert_eq!(triggers_of(&world, body).unwrap().len(), 1);
    }
}
