//! The options of a body, one by one. [`BodyDef`] cannot gain a field, so a new option is a row of the table here.

use serde::{Deserialize, Serialize};

use super::{BodyDef, Command, Place, Request, Spawn};
use crate::Fault;

/// Makes the enum, and its conversions, from variants that each name their field of the core's definition.
macro_rules! body_options {
    ($(#[$doc:meta])* pub enum BodyOption { $($(#[$row:meta])* $name:ident($type:ty) = $($field:ident).+,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum BodyOption {
            $($(#[$row])* $name($type),)*
        }

        impl BodyOption {
            /// Sets this option in a definition.
            pub fn apply(&self, def: &mut carom_core::BodyDef) {
                match self.clone() {
                    $(Self::$name(value) => def.$($field).+ = value.into(),)*
                }
            }

            /// Every option of a definition.
            pub fn all(def: &carom_core::BodyDef) -> impl Iterator<Item = Self> + use<> {
                [$(Self::$name(def.$($field).+.clone().into()),)*].into_iter()
            }
        }
    };
}

body_options! {
    /// One option of a body. It replaces the definition's field of the same name, if there is one.
    pub enum BodyOption {
        /// The steepest ground, in degrees.
        MaxSlope(f32) = max_slope,
        /// For a walker: how far down it looks for ground.
        Snap(f32) = snap,
        /// For a walker: the highest step that it climbs.
        StepUp(f32) = step_up,
        /// For a body that stops: the layers whose first body ends its move.
        StopAt(u32) = stop_at,
    }
}

impl BodyOption {
    /// Its name in snake case, as scripts and JSON have it.
    pub fn name(&self) -> &'static str {
        serde_variant::to_variant_name(self).expect("it is an enum")
    }

    /// Every option, at its default.
    pub fn defaults() -> impl Iterator<Item = Self> {
        Self::all(&carom_core::BodyDef::new(carom_core::Shape::Point, carom_core::Vec2::ZERO))
    }

    /// The options of `def` that are not at their defaults, and that a [`BodyDef`] has no field for.
    pub fn beyond(def: &carom_core::BodyDef) -> Vec<Self> {
        let changed = Self::all(def).zip(Self::defaults()).filter(|(option, default)| option != default);
        changed.map(|(option, _)| option).filter(|option| !option.is_in_body_def()).collect()
    }

    fn is_in_body_def(&self) -> bool {
        matches!(self, Self::MaxSlope(_) | Self::Snap(_) | Self::StepUp(_) | Self::StopAt(_))
    }
}

impl BodyDef {
    /// The core's form of the definition, with these options set.
    ///
    /// # Errors
    /// If its shape is impossible.
    pub fn with(&self, options: &[BodyOption]) -> Result<carom_core::BodyDef, Fault> {
        let mut def = self.try_into()?;
        options.iter().for_each(|option| option.apply(&mut def));
        Ok(def)
    }
}

impl Command {
    /// Adds these bodies with all their options. It is the `Add` that every server has, unless an option needs more.
    pub fn add<'a>(defs: impl IntoIterator<Item = &'a carom_core::BodyDef>) -> Self {
        let (defs, options): (Vec<BodyDef>, Vec<_>) =
            defs.into_iter().map(|def| (def.into(), BodyOption::beyond(def))).unzip();
        if options.iter().all(Vec::is_empty) {
            Self::Add(defs)
        } else {
            Self::AddWith(defs.into_iter().zip(options).collect())
        }
    }
}

impl Request {
    /// Spawns this body with all its options. It is the `Spawn` that every server has, unless an option needs more.
    pub fn spawn(def: &carom_core::BodyDef, place: Place) -> Self {
        let (spawn, options) = (Spawn { def: def.into(), place }, BodyOption::beyond(def));
        if options.is_empty() { Self::Spawn(spawn) } else { Self::SpawnWith(spawn, options) }
    }
}
