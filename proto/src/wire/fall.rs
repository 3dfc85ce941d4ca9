//! The fall rule, which keeps players from flying.

use serde::{Deserialize, Serialize};

/// Since it last had support, a player's body must stay below the arc of a jump. Speeds are in units a second.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FallRule {
    /// The least acceleration of the game's controller. With zero there is no rule.
    pub gravity: f32,
    /// The speed at which its highest jump starts.
    pub jump_speed: f32,
    /// The speed at which it stops accelerating, or zero for the players' `speed`.
    pub max_speed: f32,
    /// The triggers that give support, such as ladders and water: by tile kind, or a static's kind, name or class.
    pub climbable: Vec<String>,
    /// Whether running into a wall gives support.
    pub wall_jumps: bool,
    /// The jumps allowed between one support and the next.
    pub air_jumps: u32,
    /// How far ahead of the arc or behind it a body may be, for late moves and for jumps just after a ledge.
    pub grace_ms: u32,
}

impl Default for FallRule {
    fn default() -> Self {
        let climbable = Vec::new();
        Self {
            gravity: 0.0,
            jump_speed: 0.0,
            max_speed: 0.0,
            climbable,
            wall_jumps: false,
            air_jumps: 0,
            grace_ms: 150,
        }
    }
}

/// The arc that a body must stay below.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FallArc {
    /// The tick at whose end it starts.
    pub since: u64,
    /// Where it starts, along `up`.
    pub height: f32,
    /// The speed at which it starts.
    pub speed: f32,
    /// The air jumps that have been used since the last support.
    pub air_jumps: u32,
    /// A launch that a backend has granted: its speed, and the last tick in which an arc starts with it.
    pub launch: Option<(f32, u64)>,
}
