//! The names in a level, whether they came from a map or from a server.

use std::ptr;

use carom_core::{Aabb, Vec2};
use carom_levels::{Map, Properties};
use carom_proto::wire::{self, Labels};

/// The object or tile that a static or marker was made from.
#[derive(Clone, Debug, Default)]
pub struct Named {
    pub name: String,
    pub class: String,
    pub kind: String,
    pub layer: String,
    pub id: u32,
    pub properties: Vec<(String, String)>,
}

#[derive(Clone, Debug, Default)]
pub struct Names {
    pub markers: Vec<(Named, Vec2, Aabb)>,
    /// Each with the number of statics in a row that it names, since all those made from one tile share a label.
    pub statics: Vec<(Named, usize)>,
}

impl Named {
    fn new([name, class, kind, layer]: [&str; 4], id: Option<u32>, properties: &Properties) -> Self {
        let properties = properties.iter().map(|(name, value)| (name.into(), value.into())).collect();
        let [name, class, kind, layer] = [name, class, kind, layer].map(String::from);
        Self { name, class, kind, layer, id: id.unwrap_or(0), properties }
    }
}

impl Names {
    pub fn of(map: &Map) -> Self {
        let markers = map.markers().iter().map(|marker| {
            let words = [marker.name(), marker.class(), "", marker.layer()];
            (Named::new(words, marker.id(), marker.properties()), marker.at(), marker.bounds())
        });
        let labels: Vec<_> = map.labels().map(|(_, label)| label).collect();
        let statics = labels.chunk_by(|&a, &b| ptr::eq(a, b)).map(|run| {
            let words = [run[0].name(), run[0].class(), run[0].kind(), run[0].layer()];
            (Named::new(words, run[0].id(), run[0].properties()), run.len())
        });
        Self { markers: markers.collect(), statics: statics.collect() }
    }
}

impl From<&Labels> for Names {
    fn from(labels: &Labels) -> Self {
        let markers = labels.markers.iter().cloned().map(|wire::Marker { name, class, at, properties }| {
            (Named { name, class, properties, ..Named::default() }, at.into(), Aabb::new(at, at))
        });
        let statics = labels.of_static.chunk_by(PartialEq::eq).map(|run| {
            let named = |wire::Label { kind, name, class, properties }| Named {
                kind,
                name,
                class,
                properties,
                ..Named::default()
            };
            (labels.labels.get(run[0] as usize).cloned().map(named).unwrap_or_default(), run.len())
        });
        Self { markers: markers.collect(), statics: statics.collect() }
    }
}

impl From<Names> for Labels {
    fn from(names: Names) -> Self {
        let mut labels = Self::default();
        for (Named { name, class, properties, .. }, at, _) in names.markers {
            labels.markers.push(wire::Marker { name, class, at: at.into(), properties });
        }
        for (Named { kind, name, class, properties, .. }, count) in names.statics {
            labels.of_static.extend(std::iter::repeat_n(labels.labels.len() as u32, count));
            labels.labels.push(wire::Label { kind, name, class, properties });
        }
        labels
    }
}
