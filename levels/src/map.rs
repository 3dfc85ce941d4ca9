//! A loaded level with all that its file said about it.

use std::sync::Arc;

use carom_core::{Level, Role, Settings, StaticId};

use crate::baked;
use crate::error::Result;
use crate::label::{Label, Labels, Marker};
use crate::report::{Format, Report};
use crate::units::Units;

/// A level for the core, with the labels of its statics, its markers and the report of its loading. Clones share it.
#[derive(Clone, Debug)]
pub struct Map(Arc<Parts>);

#[derive(Debug)]
struct Parts {
    level: Level,
    labels: Labels,
    markers: Vec<Marker>,
    units: Units,
    report: Report,
}

impl Map {
    pub(crate) fn new(level: Level, labels: Labels, markers: Vec<Marker>, units: Units, report: Report) -> Self {
        Self(Arc::new(Parts { level, labels, markers, units, report }))
    }

    pub(crate) fn units(&self) -> Units {
        self.0.units
    }

    pub(crate) fn label_table(&self) -> &Labels {
        &self.0.labels
    }

    /// The tiles and statics, to make worlds from.
    pub fn level(&self) -> &Level {
        &self.0.level
    }

    /// The default settings of a world, with the `unit` and the `up` that suit the map's scale and its y axis.
    pub fn settings(&self) -> Settings {
        let Units { scale, y_up } = self.0.units;
        Settings::default().unit(scale).up([0.0, if y_up { 1.0 } else { -1.0 }])
    }

    /// What a static was made from. `None` only if the level has no such static.
    pub fn label(&self, id: StaticId) -> Option<&Label> {
        let labels = &self.0.labels;
        labels.distinct.get(*labels.of_static.get(id.0 as usize)? as usize)
    }

    /// The label of every static. One object may have become several statics.
    pub fn labels(&self) -> impl Iterator<Item = (StaticId, &Label)> {
        (0..).map(StaticId).map_while(|id| Some((id, self.label(id)?)))
    }

    /// The point objects, the entities and what the rules made markers of, from the bottom layer up.
    pub fn markers(&self) -> &[Marker] {
        &self.0.markers
    }

    /// The first marker with this name, in any case.
    pub fn marker(&self, name: &str) -> Option<&Marker> {
        self.markers().iter().find(|marker| marker.name().eq_ignore_ascii_case(name))
    }

    /// What was taken, and the warnings.
    pub fn report(&self) -> &Report {
        &self.0.report
    }

    /// The map in Carom's own format, less its report. One map gives the same bytes on every platform.
    pub fn to_baked(&self) -> Vec<u8> {
        baked::write(self.level(), &self.0.labels, self.markers(), self.0.units)
    }

    /// Reads what [`to_baked`](Self::to_baked) wrote, and no other format. The bytes need not be trusted.
    pub fn from_baked(bytes: &[u8]) -> Result<Self> {
        baked::read(bytes, Report::new(Format::Baked))
    }
}

impl From<Level> for Map {
    /// A level that was built in code. Its statics have the kinds `solid`, `one_way` and `trigger`.
    fn from(level: Level) -> Self {
        let distinct = ["solid", "one_way", "trigger"].map(|kind| Label { kind: kind.into(), ..Label::default() });
        let of_static = level.statics().iter().map(|def| match def.role {
            Role::Solid => 0,
            Role::OneWay => 1,
            _ => 2,
        });
        let labels = Labels { distinct: distinct.into(), of_static: of_static.collect() };
        Self::new(level, labels, Vec::new(), Units::PIXELS, Report::new(Format::Baked))
    }
}
