//! The commands that come before the world exists, and the definitions that commands turn into.

use carom_core::{BodyDef, LevelBuilder, Response, Settings, StaticDef, TileGrid, TileKind};
use carom_proto::Stage;
use carom_proto::wire::{self, Blocking, WorldSettings};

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
            let kind = wire::TileKind {
                name: kind.name.clone(),
                outline: kind.outline.clone(),
                material: kind.material.to_wire()?,
            };
            kinds.push(TileKind::try_from(&kind)?);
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
        self.builder().tiles(grid);
        Ok(())
    }

    /// Adds a static, and gives its number.
    pub fn add_static(&mut self, op: op::Static) -> Result<u32, Failure> {
        let pose = wire::Pose { at: op.at, angle: op.angle };
        let def =
            StaticDef::try_from(&wire::StaticDef { shape: op.shape, pose, material: op.material.to_wire()?, user: 0 })?;
        Ok(self.builder().add_static(def)?.0)
    }
}

pub fn bits(given: op::Bits, default: u32) -> u32 {
    given.map_or(default, |whole| whole.0)
}

impl op::Material {
    fn to_wire(&self) -> Result<wire::Material, Failure> {
        let blocking = match (self.trigger, self.one_way) {
            (true, true) => return Err(Failure::bad_command("nothing can be both a trigger and one-way")),
            (true, false) => Blocking::Trigger,
            (false, true) => Blocking::OneWay,
            (false, false) => Blocking::Solid,
        };
        let surface = wire::Surface { bounce: self.bounce, friction: self.friction, kick: self.kick };
        Ok(wire::Material { blocking, layer: bits(self.layer, 1), open_side: self.open_side, surface })
    }
}

impl op::Add {
    pub fn to_wire(&self) -> Result<wire::BodyDef, Failure> {
        let material = self.material.to_wire()?;
        let mut def = BodyDef::new((&self.shape).try_into()?, wire::Pose { at: self.at, angle: self.angle });
        def.response = match (self.solid, &self.ball) {
            _ if self.material.trigger => {
                return Err(Failure::bad_command("only a static can be a trigger; bodies overlap anyway"));
            }
            (true, Some(_)) => return Err(Failure::bad_command("a body cannot be both solid and a ball")),
            (true, None) => Response::Solid,
            (false, Some(_)) => Response::Ball,
            (false, None) => self.response.map_or(def.response, Into::into),
        };
        if let Some(ball) = &self.ball {
            def.ball = def.ball.velocity(ball.velocity).spin(ball.spin).bounce(ball.bounce).friction(ball.friction);
            def.ball.mass = ball.mass.unwrap_or(def.ball.mass);
            def.ball.gravity_scale = ball.gravity_scale.unwrap_or(def.ball.gravity_scale);
            def.ball.hits_balls = ball.hits_balls;
        }
        let defaults = wire::BodyDef::from(&def);
        Ok(wire::BodyDef {
            user: self.user.unwrap_or_default().0,
            layer: material.layer,
            mask: bits(self.mask, defaults.mask),
            group: bits(self.group, defaults.group),
            max_slope: self.max_slope.unwrap_or(defaults.max_slope),
            snap: self.snap.unwrap_or(defaults.snap),
            step_up: self.step_up.unwrap_or(defaults.step_up),
            stop_at: bits(self.stop_at, defaults.stop_at),
            one_way: self.material.one_way,
            open_side: material.open_side,
            surface: material.surface,
            ..defaults
        })
    }
}

impl op::Move {
    pub fn to_wire(&self) -> wire::Move {
        wire::Move { by: self.by, turn: self.turn, drop: self.drop }
    }
}
