//! Putting solid bodies on paths.

use alloc::vec::Vec;

use super::World;
use crate::body::Marks;
use crate::error::{Error, Result};
use crate::{Handle, Path, Waypoint};

impl World {
    /// Has a solid body follow a [`Path`] from where it is, beginning with the next step. With no points, it stops.
    ///
    /// This replaces the body's waiting moves. A later move, teleport or attachment ends the path.
    #[doc(alias = "moving platform")]
    pub fn set_path(&mut self, body: Handle, points: &[Waypoint], repeats: bool) -> Result<()> {
        self.set_path_many(&[(body, points, repeats)])
    }

    /// [`set_path`](Self::set_path) for each body, with its points and whether they repeat.
    pub fn set_path_many(&mut self, paths: &[(Handle, impl AsRef<[Waypoint]>, bool)]) -> Result<()> {
        let checked = paths.iter().map(|(body, points, repeats)| self.plan_path(*body, points.as_ref(), *repeats));
        for (slot, path) in checked.collect::<Result<Vec<_>>>()? {
            self.cancel_moves(slot);
            if let Some(path) = path {
                self.state.followers.start(slot, path);
            }
        }
        Ok(())
    }

    /// The path that a body is on, and how many steps it has taken along it.
    #[inline]
    pub fn path(&self, body: Handle) -> Result<Option<(&Path, u64)>> {
        Ok(self.state.followers.get(self.state.bodies.slot(body)?))
    }

    fn plan_path(&self, body: Handle, points: &[Waypoint], repeats: bool) -> Result<(u32, Option<Path>)> {
        let (slot, bodies) = (self.free_slot(body)?, &self.state.bodies);
        if !bodies.has(slot, Marks::SOLID) {
            return Err(Error::BadCommand("only a solid body can follow a path"));
        }
        let path = (!points.is_empty()).then(|| Path::new(bodies.pose(slot), points, repeats));
        Ok((slot, path.transpose()?))
    }

    #[inline]
    pub(super) fn end_path(&mut self, slot: u32) {
        if !self.state.followers.is_empty() && self.state.bodies.has(slot, Marks::SOLID) {
            self.state.followers.stop(slot);
        }
    }
}
