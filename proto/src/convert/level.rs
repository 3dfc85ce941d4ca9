//! Levels and settings.

use carom_core as core;

use super::body::points;
use super::same_variants;
use crate::{Code, Fault, wire};

same_variants!(wire::Blocking, core::Role, { Solid, OneWay, Trigger });

impl From<wire::WorldSettings> for core::Settings {
    fn from(wire: wire::WorldSettings) -> Self {
        Self::default()
            .up(wire.up)
            .gravity(wire.gravity)
            .rate(wire.rate)
            .substeps(wire.substeps)
            .history(wire.history)
            .unit(wire.unit)
            .max_bodies(wire.max_bodies)
            .max_contacts(wire.max_contacts)
            .report(core::Report::ALL.stays(wire.stays).moved(wire.moved).normals(wire.normals).hits(wire.hits))
    }
}

impl From<core::Settings> for wire::WorldSettings {
    fn from(settings: core::Settings) -> Self {
        let core::Settings { up, gravity, rate, substeps, history, unit, max_bodies, max_contacts, .. } = settings;
        let core::Report { stays, moved, normals, hits, .. } = settings.report;
        let (up, gravity) = (up.into(), gravity.into());
        Self { up, gravity, rate, substeps, history, unit, max_bodies, max_contacts, stays, moved, normals, hits }
    }
}

impl Default for wire::WorldSettings {
    fn default() -> Self {
        core::Settings::default().into()
    }
}

fn material(role: core::Role, layer: u32, open_side: Option<core::Vec2>, surface: core::Surface) -> wire::Material {
    wire::Material { blocking: role.into(), layer, open_side: open_side.map(Into::into), surface: surface.into() }
}

impl From<&core::Level> for wire::PlainLevel {
    fn from(level: &core::Level) -> Self {
        Self { tiles: level.tiles().map(Into::into), statics: level.statics().iter().map(Into::into).collect() }
    }
}

impl TryFrom<wire::PlainLevel> for core::Level {
    type Error = Fault;

    fn try_from(level: wire::PlainLevel) -> Result<Self, Fault> {
        let mut builder = core::LevelBuilder::new();
        if let Some(tiles) = &level.tiles {
            builder.tiles(tiles.try_into()?);
        }
        for def in &level.statics {
            builder.add_static(def.try_into()?)?;
        }
        Ok(builder.build())
    }
}

impl From<&core::StaticDef> for wire::StaticDef {
    fn from(def: &core::StaticDef) -> Self {
        let material = material(def.role, def.layer, def.open_side, def.surface);
        Self { shape: (&def.shape).into(), pose: def.pose.into(), material, user: def.user }
    }
}

impl TryFrom<&wire::StaticDef> for core::StaticDef {
    type Error = Fault;

    fn try_from(wire: &wire::StaticDef) -> Result<Self, Fault> {
        let wire::Material { blocking, layer, open_side, surface } = wire.material;
        let mut def = Self::new((&wire.shape).try_into()?, wire.pose).role(blocking.into()).user(wire.user);
        (def.layer, def.open_side, def.surface) = (layer, open_side.map(Into::into), surface.into());
        Ok(def)
    }
}

impl TryFrom<&wire::TileKind> for core::TileKind {
    type Error = Fault;

    fn try_from(wire: &wire::TileKind) -> Result<Self, Fault> {
        let wire::Material { blocking, layer, open_side, surface } = wire.material;
        let mut kind = Self::new(&wire.name, blocking.into()).layer(layer).surface(surface.into());
        kind.open_side = open_side.map(Into::into);
        kind.outline = wire.outline.as_deref().map(core::Polygon::new).transpose()?;
        Ok(kind)
    }
}

impl From<&core::TileGrid> for wire::Tiles {
    fn from(grid: &core::TileGrid) -> Self {
        let plain = |kind: &core::TileKind| wire::TileKind {
            name: kind.name.clone(),
            outline: kind.outline.as_ref().map(|outline| points(outline.points())),
            material: material(kind.role, kind.layer, kind.open_side, kind.surface),
        };
        Self {
            columns: grid.columns(),
            rows: grid.rows(),
            cell_size: grid.cell_size().into(),
            origin: grid.origin().into(),
            kinds: grid.kinds()[1..].iter().map(plain).collect(),
            bits: grid.bits_per_cell() as u8,
            cells: grid.packed().collect(),
        }
    }
}

impl TryFrom<&wire::Tiles> for core::TileGrid {
    type Error = Fault;

    fn try_from(tiles: &wire::Tiles) -> Result<Self, Fault> {
        let (columns, rows, bits) = (u64::from(tiles.columns), u64::from(tiles.rows), u64::from(tiles.bits));
        if ![1, 2, 4, 8].contains(&bits)
            || (columns * rows).saturating_mul(bits).div_ceil(8) != tiles.cells.len() as u64
        {
            let message = format!("{} bytes are not {columns} by {rows} cells of 1, 2, 4 or 8 bits", tiles.cells.len());
            return Err(Fault::new(Code::BadData, message));
        }
        let kinds = tiles.kinds.iter().map(TryInto::try_into).collect::<Result<_, _>>()?;
        let mut grid = Self::new(tiles.columns, tiles.rows, tiles.cell_size, tiles.origin, kinds)?;
        let kind_of = |cell: u64| (tiles.cells[(cell * bits / 8) as usize] << (cell * bits % 8)) >> (8 - bits);
        for row in 0..if columns == 0 { 0 } else { rows } {
            grid.set_row([0, row as i32], &Vec::from_iter((row * columns..(row + 1) * columns).map(kind_of)))?;
        }
        Ok(grid)
    }
}

impl From<&core::StaticGrid> for wire::StaticGrid {
    fn from(grid: &core::StaticGrid) -> Self {
        let (origin, loads) = (grid.origin().into(), grid.loads().collect());
        Self { origin, cell_size: grid.cell_size(), columns: grid.columns(), rows: grid.rows(), loads }
    }
}
