//! The options of a body, one by one. [`BodyDef`] cannot gain a field, so a new option is a row of the table here.

use serde::{Deserialize, Serialize};

use super::{BodyDef, Command, Place, Request, Response, Spawn, Vec2};
use crate::Fault;

/// How many of the table's first rows a [`BodyDef`] has a field for.
const IN_BODY_DEF: usize = 21;

/// Between the wire's type of an option and the core's. `Into` does not reach inside an `Option`.
trait Convert<T> {
    fn convert(self) -> T;
}

macro_rules! convert_by_into {
    ($($from:ty => $to:ty),*) => {$(
        impl Convert<$to> for $from {
            fn convert(self) -> $to {
                self.into()
            }
        }
    )*};
}

convert_by_into!(bool => bool, u32 => u32, u64 => u64, f32 => f32);
convert_by_into!(Vec2 => carom_core::Vec2, carom_core::Vec2 => Vec2);
convert_by_into!(Response => carom_core::Response, carom_core::Response => Response);

impl<T: Convert<U>, U> Convert<Option<U>> for Option<T> {
    fn convert(self) -> Option<U> {
        self.map(T::convert)
    }
}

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
                    $(Self::$name(value) => def.$($field).+ = value.convert(),)*
                }
            }

            /// Every option of a definition.
            pub fn all(def: &carom_core::BodyDef) -> impl Iterator<Item = Self> + use<> {
                [$(Self::$name(def.$($field).+.convert()),)*].into_iter()
            }
        }
    };
}

body_options! {
    /// One option of a body. It replaces what the definition says.
    pub enum BodyOption {
        /// The steepest ground, in degrees.
        MaxSlope(f32) = max_slope,
        /// For a walker: how far down it looks for ground.
        Snap(f32) = snap,
        /// For a walker: the highest step that it climbs.
        StepUp(f32) = step_up,
        /// For a body that stops: the layers whose first body ends its move.
        StopAt(u32) = stop_at,
        /// The layers that it is on.
        Layer(u32) = layer,
        /// The layers that it meets.
        Mask(u32) = mask,
        /// Bodies of one non-zero group ignore each other.
        Group(u32) = group,
        /// Given back with every result.
        User(u64) = user,
        /// What it does when blocked.
        Response(Response) = response,
        /// For a solid body: whether it blocks from one side only.
        OneWay(bool) = one_way,
        /// That side, or the world's `up`.
        OpenSide(Option<Vec2>) = open_side,
        /// For a solid body: replaces a ball's bounce.
        SurfaceBounce(Option<f32>) = surface.bounce,
        /// For a solid body: replaces a ball's friction.
        SurfaceFriction(Option<f32>) = surface.friction,
        /// For a solid body: the speed that it adds to a ball.
        Kick(f32) = surface.kick,
        /// For a ball: units a second.
        Velocity(Vec2) = ball.velocity,
        /// For a ball: degrees a second.
        Spin(f32) = ball.spin,
        /// For a ball: the share of its speed that it gets back from a surface.
        Bounce(f32) = ball.bounce,
        /// For a ball: the coefficient of friction.
        Friction(f32) = ball.friction,
        /// For a ball: matters for impulses, and between balls.
        BallMass(f32) = ball.mass,
        /// For a ball: the share of gravity that it feels.
        GravityScale(f32) = ball.gravity_scale,
        /// For a ball: whether it bounces off other balls that have this set.
        HitsBalls(bool) = ball.hits_balls,
        /// The layers whose bodies block it.
        BlockMask(u32) = block_mask,
        /// The layers whose bodies it shoves along.
        PushMask(u32) = push_mask,
        /// The layers whose bodies are moved apart from it.
        SeparateMask(u32) = separate_mask,
        /// The heavier of two bodies is moved less when they are separated.
        Mass(f32) = mass,
        /// The most that a step moves it out of what it is inside.
        PushOut(f32) = push_out,
        /// How far a move is shifted to pass a corner.
        Corner(f32) = corner,
        /// Its own `up`, or the world's.
        Up(Option<Vec2>) = up,
        /// For a ball: its speed falls by e to the minus this in a second.
        Damping(f32) = ball.damping,
        /// For a ball: whether it stays where it is until it is released.
        Held(bool) = ball.held,
        /// For a solid body: how fast its surface runs, as a conveyor does.
        SurfaceVelocity(Vec2) = surface.velocity,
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
        let later = Self::all(def).zip(Self::defaults()).skip(IN_BODY_DEF);
        later.filter(|(option, default)| option != default).map(|(option, _)| option).collect()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rows_beyond_a_definition_start_where_they_are_said_to() {
        assert_eq!(BodyOption::defaults().position(|option| option.name() == "block_mask"), Some(IN_BODY_DEF));
    }
}
