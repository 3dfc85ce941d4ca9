//! The names by which a script knows bodies, statics and tiles.

use std::collections::{BTreeMap, HashMap, VecDeque};

use carom_core::TileGrid;
use carom_proto::Stage;
use carom_proto::wire::{Handle, Label, Target};

use super::failure::Failure;
use super::level_names::LevelNames;

/// The ids of bodies, which `save` and `restore` take along.
#[derive(Clone, Default)]
pub struct BodyNames {
    handles: HashMap<String, Handle>,
    names: HashMap<Handle, String>,
    /// Removed bodies, each with the step after which no exit or query of the past can name it.
    expiring: VecDeque<(u64, Handle)>,
    steps: u64,
}

impl BodyNames {
    pub fn insert(&mut self, id: String, body: Handle) {
        self.handles.insert(id.clone(), body);
        self.names.insert(body, id);
    }

    /// The handle that an id was last added with, which may be stale.
    pub fn get(&self, id: &str) -> Option<Handle> {
        self.handles.get(id).copied().or_else(|| parse_handle(id))
    }

    pub fn name(&self, body: Handle) -> String {
        self.names.get(&body).cloned().unwrap_or_else(|| format_handle(body))
    }

    pub fn removed(&mut self, body: Handle, history: u32) {
        self.expiring.push_back((self.steps + u64::from(history) + 2, body));
    }

    pub fn stepped(&mut self) {
        self.steps += 1;
        while let Some((_, body)) = self.expiring.pop_front_if(|(last, _)| *last < self.steps) {
            self.names.remove(&body);
        }
    }

    /// Each id with its handle, for another script to [`import`](Self::import).
    pub fn export(&self) -> BTreeMap<String, String> {
        self.handles.iter().map(|(id, &body)| (id.clone(), format_handle(body))).collect()
    }

    pub fn import(ids: BTreeMap<String, String>) -> Result<Self, Failure> {
        let mut names = Self::default();
        for (id, handle) in ids {
            names.insert(
                id,
                parse_handle(&handle).ok_or_else(|| Failure::bad_command(format!("{handle:?} is no handle")))?,
            );
        }
        Ok(names)
    }
}

/// The name of a body that the script did not add, such as a player's.
fn format_handle(body: Handle) -> String {
    format!("body:{}.{}", body.slot, body.generation)
}

fn parse_handle(name: &str) -> Option<Handle> {
    handle_of(name.strip_prefix("body:")?.split_once('.')?)
}

/// A handle as the inspector writes it. A script is free to have such an id of its own, which then comes first.
fn parse_short_handle(name: &str) -> Option<Handle> {
    handle_of(name.split_once('v')?)
}

fn handle_of((slot, generation): (&str, &str)) -> Option<Handle> {
    Some(Handle { slot: slot.parse().ok()?, generation: generation.parse().ok()? })
}

/// That of a world on a level, while it has no chunks.
pub fn lattice_of(stage: &Stage) -> Option<TileGrid> {
    let grid = stage.level().tiles()?;
    TileGrid::new(0, 0, grid.cell_size(), grid.origin(), grid.kinds()[1..].to_vec()).ok()
}

#[derive(Default)]
pub struct Names {
    pub bodies: BodyNames,
    pub stage: Stage,
    pub level: LevelNames,
    /// Has the world's tile kinds.
    pub lattice: Option<TileGrid>,
}

impl Names {
    pub fn new(stage: Stage) -> Self {
        Self { lattice: lattice_of(&stage), stage, ..Self::default() }
    }

    fn label(&self, id: u32) -> Option<&Label> {
        self.stage.labels().get(id).or_else(|| self.level.label(id))
    }

    pub fn body(&self, id: &str) -> Result<Handle, Failure> {
        let hint = if self.level.is_used(id) { ", only a static or a chunk" } else { "" };
        let body = self.bodies.get(id).or_else(|| parse_short_handle(id).filter(|_| !self.level.is_used(id)));
        body.ok_or_else(|| Failure::unknown_id(format!("no body is called {id:?}{hint}")))
    }

    /// The statics that a name stands for: the script's own by id, a level's as `static:` and a kind, name or number.
    pub fn statics(&self, id: &str) -> Result<Vec<u32>, Failure> {
        let is_called = |index, name| self.label(index).is_some_and(|label| label.kind == name || label.name == name);
        let found: Vec<u32> = match (self.level.static_number(id), id.strip_prefix("static:")) {
            (Some(index), _) => vec![index],
            (None, Some(rest)) => match rest.parse() {
                Ok(index) => vec![index],
                Err(_) => (0..self.stage.labels().of_static.len() as u32)
                    .chain(self.level.labelled())
                    .filter(|&index| is_called(index, rest))
                    .collect(),
            },
            (None, None) => Vec::new(),
        };
        if found.is_empty() { Err(Failure::unknown_id(format!("no static is called {id:?}"))) } else { Ok(found) }
    }

    pub fn kind(&self, name: &str) -> Result<u8, Failure> {
        let tiles = self.lattice.as_ref().ok_or_else(|| Failure::out_of_range("the world has no tile grid"))?;
        tiles.kind_named(name).ok_or_else(|| {
            let known: Vec<_> = tiles.kinds().iter().map(|kind| kind.name.as_str()).collect();
            Failure::bad_command(format!("no tile kind is called {name:?}; there are {}", known.join(", ")))
        })
    }

    pub fn kind_name(&self, number: u8) -> &str {
        let kind = self.lattice.as_ref().and_then(|tiles| tiles.kinds().get(usize::from(number)));
        kind.map_or(if number == 0 { "empty" } else { "unknown" }, |kind| &kind.name)
    }

    pub fn target(&self, target: Target) -> String {
        match target {
            Target::Tile { kind, .. } => format!("tile:{}", self.kind_name(kind)),
            Target::Body { body, .. } => self.bodies.name(body),
            Target::Static { id, .. } => self.level.static_name(id).cloned().unwrap_or_else(|| {
                self.label(id).map_or_else(|| format!("static:{id}"), |label| format!("static:{}", label.kind))
            }),
            _ => "unknown".into(),
        }
    }
}
