//! The commands that come before the world exists, and the definitions that commands turn into.

use carom_core::{BodyDef, LevelBuilder, Polygon, Role, Settings, StaticDef, TileGrid, TileKind};
use carom_proto::Stage;
use carom_proto::wire::{self, WorldSettings};

use super::failure::Failure;
use super::op::{self, CellSize};

/// The characters of the kinds that every script's grid has, in the order of their numbers.
const LEGEND: &str = ".#=^/\\";
const DEFAULT_CELL_SIZE: f32 = 16.0;

/// The world that the set-up so far describes.
pub struct Setup {
    pub settings: WorldSettings,
    base: Stage,
    /// Made only once the script adds to the level, so that a plain level file is not built twice.
    builder: Option<LevelBuilder>,
    /// Whether the world has yet to be made from this.
    pub has_changed: bool,
}

impl Setup {
    pub fn new(base: Stage, settings: WorldSettings) -> Self {
        Self { settings, base, builder: None, has_changed: true }
    }

    pub fn stage(&self) -> Stage {
        let with_labels = |builder: LevelBuilder| Stage::new(builder.build(), self.base.labels().clone());
        self.builder.clone().map_or_else(|| self.base.clone(), with_labels)
    }

    fn builder(&mut self) -> &mut LevelBuilder {
        self.has_changed = true;
        self.builder.get_or_insert_with(|| self.base.level().to_builder())
    }

    pub fn world(&mut self, op: &op::World) -> Result<(), Failure> {
        let old = self.settings;
        let settings = WorldSettings {
            up: op.up.unwrap_or(old.up),
            gravity: op.gravity.unwrap_or(old.gravity),
            rate: op.rate.unwrap_or(old.rate),
            substeps: bits(op.substeps, old.substeps),
            history: bits(op.history, old.history),
            unit: op.unit.unwrap_or(old.unit),
            max_bodies: bits(op.max_bodies, old.max_bodies),
            max_contacts: bits(op.max_contacts, old.max_contacts),
            stays: op.stays.unwrap_or(old.stays),
            moved: op.moved.unwrap_or(old.moved),
            normals: op.normals.unwrap_or(old.normals),
            hits: op.hits.unwrap_or(old.hits),
        };
        Settings::from(settings).check()?;
        (self.settings, self.has_changed) = (settings, true);
        Ok(())
    }

    pub fn tiles(&mut self, op: &op::Tiles) -> Result<(), Failure> {
        let grid = grid_of(op)?;
        self.builder().tiles(grid);
        Ok(())
    }

    /// Adds a static, and gives its number.
    pub fn add_static(&mut self, op: op::Static) -> Result<u32, Failure> {
        let def = op.to_core()?;
        Ok(self.builder().add_static(def)?.0)
    }
}

pub fn grid_of(op: &op::Tiles) -> Result<TileGrid, Failure> {
    let size = match op.size.unwrap_or(CellSize::Square(DEFAULT_CELL_SIZE)) {
        CellSize::Square(side) => [side, side],
        CellSize::Sides(sides) => sides,
    };
    // The slopes are there even if no row has one, since `set_tile` may ask for them.
    let mut kinds = TileGrid::from_rows(&[LEGEND], [1.0, 1.0], [0.0, 0.0])?.kinds()[1..].to_vec();
    let mut legend: Vec<char> = LEGEND.chars().collect();
    for (&symbol, kind) in &op.kinds {
        if LEGEND.contains(symbol) || kind.name == "empty" || kinds.iter().any(|known| known.name == kind.name) {
            return Err(Failure::bad_command(format!("{symbol:?} or {:?} stands for another kind", kind.name)));
        }
        kinds.push(kind.to_core()?);
        legend.push(symbol);
    }
    let count = |count: usize| u32::try_from(count).unwrap_or(u32::MAX);
    let columns = op.rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
    let mut grid = TileGrid::new(count(columns), count(op.rows.len()), size, op.origin, kinds)?;
    let kind_of = |symbol| {
        let kind = legend.iter().position(|&known| known == symbol).map(|kind| kind as u8);
        kind.ok_or_else(|| Failure::bad_command(format!("{symbol:?} stands for no tile kind")))
    };
    for (row, text) in (0..).zip(&op.rows).filter(|(_, text)| !text.is_empty()) {
        grid.set_row([0, row], &text.chars().map(kind_of).collect::<Result<Vec<_>, _>>()?)?;
    }
    Ok(grid)
}

pub fn bits(given: op::Bits, default: u32) -> u32 {
    given.map_or(default, |whole| whole.0)
}

impl op::Kind {
    fn to_core(&self) -> Result<TileKind, Failure> {
        let mut kind = TileKind::new(&self.name, Role::Solid);
        (kind.role, kind.layer, kind.open_side, kind.surface) = self.material.to_core()?;
        kind.outline = self.outline.as_deref().map(Polygon::new).transpose()?;
        Ok(kind)
    }
}

impl op::Static {
    pub fn to_core(&self) -> Result<StaticDef, Failure> {
        let mut def = StaticDef::new((&self.shape).try_into()?, wire::Pose { at: self.at, angle: self.angle });
        (def.role, def.layer, def.open_side, def.surface) = self.material.to_core()?;
        Ok(def)
    }
}

impl op::Add {
    pub fn to_core(&self) -> Result<BodyDef, Failure> {
        let mut def = BodyDef::new((&self.shape).try_into()?, wire::Pose { at: self.at, angle: self.angle });
        self.body.options(&self.material)?.iter().for_each(|option| option.apply(&mut def));
        Ok(def)
    }
}

impl op::Move {
    pub fn to_wire(&self) -> wire::Move {
        wire::Move { by: self.by, turn: self.turn, drop: self.drop }
    }
}
