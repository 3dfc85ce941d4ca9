//! What the inspector shows of a map beyond what the protocol carries.
//!
//! The page and these answers ship in one binary, so they are no interface for anything else.

use std::collections::{BTreeMap, BTreeSet};

use carom_levels::{Content, Map};
use serde::Serialize;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LevelNotes<'a> {
    name: &'a str,
    warnings: &'a [String],
    /// By tile kind, the map's layers that gave cells of it.
    tile_layers: BTreeMap<&'a str, BTreeSet<&'a str>>,
    /// The first id of each run of statics from one of the map's layers, with that layer.
    static_layers: Vec<(u32, &'a str)>,
}

impl<'a> LevelNotes<'a> {
    /// A level that was not loaded from a file has no `map`.
    pub fn new(name: &'a str, map: Option<&'a Map>) -> Self {
        let mut notes = Self { name, ..Self::default() };
        let Some(map) = map else { return notes };
        notes.warnings = map.report().warnings();
        for taken in map.report().taken().iter().filter(|taken| taken.from != Content::Objects) {
            notes.tile_layers.entry(&taken.kind).or_default().insert(&taken.layer);
        }
        notes.static_layers = map.labels().map(|(id, label)| (id.0, label.layer())).collect();
        notes.static_layers.dedup_by_key(|(_, layer)| *layer);
        notes
    }
}
