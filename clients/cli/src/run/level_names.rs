//! The ids that a script has given to statics and chunks, which `save` and `restore` take along.

use std::collections::{BTreeMap, HashMap};

use carom_proto::Stage;
use carom_proto::wire::{self, Label, Marker};

use super::failure::Failure;

#[derive(Clone, Default)]
pub struct LevelNames {
    static_ids: HashMap<String, u32>,
    static_names: HashMap<u32, String>,
    chunk_ids: HashMap<String, u32>,
    /// The levels of those that this script added, by id.
    chunks: BTreeMap<u32, Placed>,
    /// What was removed since the last step, and so may be named in the exits of the next.
    removed_statics: Vec<u32>,
    removed_chunks: Vec<u32>,
}

#[derive(Clone)]
struct Placed {
    stage: Stage,
    at: wire::Vec2,
    first_static: u32,
}

impl LevelNames {
    pub fn is_used(&self, id: &str) -> bool {
        self.static_ids.contains_key(id) || self.chunk_ids.contains_key(id)
    }

    pub fn insert_static(&mut self, id: String, number: u32) {
        self.static_ids.insert(id.clone(), number);
        self.static_names.insert(number, id);
    }

    pub fn remove_static(&mut self, id: &str) {
        self.removed_statics.extend(self.static_ids.remove(id));
    }

    pub fn static_number(&self, id: &str) -> Option<u32> {
        self.static_ids.get(id).copied()
    }

    pub fn static_name(&self, number: u32) -> Option<&String> {
        self.static_names.get(&number)
    }

    pub fn insert_chunk(&mut self, id: String, chunk: &wire::Chunk, stage: Stage) {
        self.chunk_ids.insert(id, chunk.id);
        self.chunks.insert(chunk.id, Placed { stage, at: chunk.at, first_static: chunk.first_static });
    }

    pub fn remove_chunk(&mut self, id: &str) {
        self.removed_chunks.extend(self.chunk_ids.remove(id));
    }

    pub fn chunk(&self, id: &str) -> Result<u32, Failure> {
        let numbered = || id.strip_prefix("chunk:")?.parse().ok();
        self.chunk_ids
            .get(id)
            .copied()
            .or_else(numbered)
            .ok_or_else(|| Failure::unknown_id(format!("no chunk is called {id:?}")))
    }

    pub fn stepped(&mut self) {
        self.removed_statics.drain(..).for_each(|number| drop(self.static_names.remove(&number)));
        self.removed_chunks.drain(..).for_each(|number| drop(self.chunks.remove(&number)));
    }

    fn present_chunks(&self) -> impl Iterator<Item = &Placed> {
        self.chunks.iter().filter(|(number, _)| !self.removed_chunks.contains(number)).map(|(_, placed)| placed)
    }

    /// The label of a chunk's static.
    pub fn label(&self, number: u32) -> Option<&Label> {
        self.chunks.values().find_map(|chunk| chunk.stage.labels().get(number.checked_sub(chunk.first_static)?))
    }

    /// The numbers of the chunks' statics that have labels.
    pub fn labelled(&self) -> impl Iterator<Item = u32> {
        self.present_chunks().flat_map(|chunk| (chunk.first_static..).take(chunk.stage.labels().of_static.len()))
    }

    /// The chunks' markers, where they are in the world.
    pub fn markers(&self) -> impl Iterator<Item = Marker> {
        self.present_chunks().flat_map(|Placed { stage, at: [x, y], .. }| {
            stage.labels().markers.iter().map(move |it| Marker { at: [it.at[0] + x, it.at[1] + y], ..it.clone() })
        })
    }

    /// The ids of chunks and of added statics, for another script to [`import`](Self::import).
    pub fn export(&self) -> impl Iterator<Item = (String, String)> {
        let added = self.static_ids.iter().filter(|(_, number)| is_added(**number));
        let statics = added.map(|(id, number)| (id.clone(), format!("static:{number}")));
        statics.chain(self.chunk_ids.iter().map(|(id, number)| (id.clone(), format!("chunk:{number}"))))
    }

    /// The names after a load: those of the `set_up`, and those that it takes out of `ids`.
    pub fn import(&self, set_up: &Self, ids: &mut BTreeMap<String, String>) -> Self {
        let mut names = set_up.clone();
        ids.retain(|id, thing| {
            match thing.split_once(':').and_then(|(sort, number)| Some((sort, number.parse().ok()?))) {
                Some(("static", number)) => names.insert_static(id.clone(), number),
                Some(("chunk", number)) => {
                    let is_same = self.chunk_ids.get(id) == Some(&number);
                    names.chunks.extend(self.chunks.get(&number).filter(|_| is_same).map(|it| (number, it.clone())));
                    names.chunk_ids.insert(id.clone(), number);
                }
                _ => return true,
            }
            false
        });
        names
    }
}

fn is_added(number: u32) -> bool {
    carom_core::limits::ADDED_STATIC_IDS.contains(&number)
}
