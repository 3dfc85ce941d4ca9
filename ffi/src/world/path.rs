//! Paths for solid bodies.

use carom_proto::wire::{Path, Waypoint};

use super::{Command, NewBody, Start, carom_world, change};
use crate::boundary::{Outcome, array, carom_status};
use crate::records::{Plain, carom_body, carom_vec2};

impl carom_world {
    /// Adds the solids that the level's map puts on paths.
    pub(crate) fn with_lifts(mut self) -> Outcome<Self> {
        for lift in self.level.lifts() {
            let path = Path::new(lift.points(self.engine.settings().rate), true);
            for body in self.engine.add(vec![NewBody { def: lift.def(), start: Start::AtPose }], &self.level)? {
                self.engine.apply(Command::SetPath(vec![(body.into(), path.clone())]))?;
            }
        }
        Ok(self)
    }
}

/// A point of a path.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct carom_waypoint {
    pub at: carom_vec2,
    /// The body turns by the whole difference from the angle before, so 360 is a full turn.
    pub angle: f32,
    /// How many steps after the point before it is reached. At least 1.
    pub ticks: u32,
}

/// Has a solid body follow a path of at most 1,024 points from where it is, or with no points stop. If it `repeats`, it
/// goes on from the last point to the first. A later move, teleport or attachment ends the path.
///
/// Online, every client predicts such a body exactly.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_set_path(
    world: Option<&mut carom_world>,
    body: carom_body,
    points: *const carom_waypoint,
    count: usize,
    repeats: bool,
) -> carom_status {
    change(world, |world| {
        // SAFETY: the header asks for valid arrays.
        let points = unsafe { array("points", points, count) }?;
        let point = |&carom_waypoint { at, angle, ticks }| Waypoint { at: at.core().into(), angle: Some(angle), ticks };
        let path = Path { points: points.iter().map(point).collect(), repeats };
        world.engine.apply(Command::SetPath(vec![(body.core().into(), path)]))
    })
}
