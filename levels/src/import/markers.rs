//! Collects the markers of a level: points, entities, and what the rules made markers of.

use std::collections::BTreeMap;

use carom_core::Aabb;

use super::statics::label;
use crate::budget::Budget;
use crate::error::Result;
use crate::label::Marker;
use crate::rules::Chosen;
use crate::scene::Point;

pub fn add_layer(chosen: &Chosen<'_>, markers: &mut Vec<Marker>, budget: &mut Budget) -> Result<()> {
    let layer = chosen.layer;
    let names: BTreeMap<usize, &str> = chosen.markers.iter().map(|(index, name)| (*index, &**name)).collect();
    let mut add = |index: usize, at: Point, [min, max]: [Point; 2]| {
        let thing = &layer.things[index];
        budget.charge(size_of::<Marker>())?;
        let mut label = label("", layer, thing, budget)?;
        if let Some(&given) = names.get(&index) {
            let choices = [given, &thing.tags.name, &thing.tags.class, &layer.tags.name];
            label.name = choices.into_iter().find(|name| !name.is_empty()).unwrap_or_default().into();
            budget.charge(label.name.len())?;
        }
        let marker = Marker::new(label, at.to_vec2(), Aabb::new(min.to_vec2(), max.to_vec2()));
        markers.push(marker.map_err(|error| error.about(layer.describe(thing)))?);
        Ok(())
    };
    match &layer.cells {
        Some(_) if names.is_empty() => Ok(()),
        Some(cells) => cells.try_for_each(|index, corner| {
            let size = cells.lattice.size;
            if names.contains_key(&index) { add(index, corner + size * 0.5, [corner, corner + size]) } else { Ok(()) }
        }),
        None => layer.things.iter().enumerate().try_for_each(|(index, thing)| match thing.marker {
            Some(at) => add(index, at, thing.bounds().unwrap_or([at; 2])),
            None => match thing.bounds().filter(|_| names.contains_key(&index)) {
                Some([min, max]) => add(index, (min + max) * 0.5, [min, max]),
                None => Ok(()),
            },
        }),
    }
}
