//! From a loaded map to the level that a room runs on.

use std::collections::HashMap;

use carom_levels::{Lift, Map, Properties};
use carom_proto::Stage;
use carom_proto::wire::{Command, Label, Labels, Marker, Path, Reply};

/// A loaded map as a room holds it.
pub fn stage_of(map: &Map) -> Stage {
    let plain = |all: &Properties| all.iter().map(|(name, value)| (name.into(), value.into())).collect();
    let mut labels = Labels::default();
    for marker in map.markers() {
        let (name, class, properties) = (marker.name().into(), marker.class().into(), plain(marker.properties()));
        labels.markers.push(Marker { name, class, at: marker.at().into(), properties });
    }
    // Statics that share a label share its address, too.
    let mut indexes = HashMap::new();
    for (_, label) in map.labels() {
        labels.of_static.push(*indexes.entry(std::ptr::from_ref(label)).or_insert_with(|| {
            let (kind, name, class) = (label.kind().into(), label.name().into(), label.class().into());
            labels.labels.push(Label { kind, name, class, properties: plain(label.properties()) });
            labels.labels.len() as u32 - 1
        }));
    }
    Stage::new(map.level().clone(), labels)
}

/// Gives `run` the commands that add a stage's lifts to a world with so many ticks a second, and set them going.
#[doc(hidden)]
pub fn add_lifts<E>(stage: &Stage, rate: f32, mut run: impl FnMut(Command) -> Result<Reply, E>) -> Result<(), E> {
    let lift_of = |marker: &Marker| {
        let (_, text) = marker.properties.iter().find(|(name, _)| name == Lift::PROPERTY)?;
        Lift::from_property(marker.at.into(), text)
    };
    for lift in stage.labels().markers.iter().filter_map(lift_of) {
        if let Reply::Added(added) = run(Command::add([&lift.def()]))? {
            run(Command::SetPath(added.into_iter().map(|body| (body, Path::new(lift.points(rate), true))).collect()))?;
        }
    }
    Ok(())
}
