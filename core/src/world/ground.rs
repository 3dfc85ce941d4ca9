//! What a body is up against.

use super::World;
use crate::Handle;
use crate::error::Result;
use crate::events::Target;
use crate::math::Vec2;
use crate::motion::footing;
use crate::scene::Part;

/// What a body stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Ground {
    /// The tile, static or body.
    pub b: Target,
    /// Out of it.
    pub normal: Vec2,
    /// How fast the point under the body moved in the last step, in units a second. A conveyor's velocity counts.
    pub velocity: Vec2,
}

impl World {
    /// What a body stands on, whenever it is [grounded](crate::Flags::grounded).
    #[doc(alias = "floor", alias = "platform_velocity")]
    pub fn ground(&self, body: Handle) -> Result<Option<Ground>> {
        let (scene, slot) = (self.scene(), self.state.bodies.slot(body)?);
        let Some(footing) = footing(&scene, slot) else { return Ok(None) };
        let mut velocity = scene.surface(footing.part).velocity.wide().along(footing.normal);
        if let Part::Body { slot } = footing.part {
            velocity += scene.bodies.last_displacement(slot, footing.point) * self.fixed.settings.rate.into();
        }
        let (b, normal) = (scene.target(footing.part), footing.normal.narrow());
        Ok(Some(Ground { b, normal, velocity: velocity.without_noise().narrow() }))
    }

    /// The normal of the last wall that a body hit in the last step, if it has the [wall](crate::Flags::wall) flag.
    pub fn wall_normal(&self, body: Handle) -> Result<Option<Vec2>> {
        Ok(self.state.bodies.wall_normal(self.state.bodies.slot(body)?))
    }
}
