//! What the last step left to be read later. Nothing in the future depends on it.

use alloc::vec::Vec;

use super::{Bodies, Marks};
use crate::Handle;
use crate::buffer::bytes;
use crate::codec::{Reader, Sink};
use crate::error::{Error, Result};
use crate::math::{DVec, Pose, Rotation, Vec2};

#[derive(Debug, Default)]
pub(crate) struct LastStep {
    /// By slot: the normal of the last wall hit, for those that are marked [`Marks::WALL`].
    walls: Vec<Vec2>,
    /// How far each body that can be stood on has moved and turned, in order of slot.
    pub strokes: Vec<(Handle, Pose)>,
}

impl LastStep {
    #[inline]
    pub fn note_wall(&mut self, slot: u32, normal: Vec2) {
        if self.walls.len() <= slot as usize {
            self.walls.resize(slot as usize + 1, Vec2::ZERO);
        }
        self.walls[slot as usize] = normal;
    }

    pub fn memory(&self) -> usize {
        bytes(&self.walls) + bytes(&self.strokes)
    }
}

impl Bodies {
    /// A snapshot in the first format has the flag alone, and then there is none.
    pub fn wall_normal(&self, slot: u32) -> Option<Vec2> {
        let normal = self.last_step.walls.get(slot as usize).copied();
        normal.filter(|&normal| self.has(slot, Marks::WALL) && normal != Vec2::ZERO)
    }

    /// How far the point of a body that is now at `point` went in the last step.
    pub fn last_displacement(&self, slot: u32, point: DVec) -> DVec {
        let strokes = &self.last_step.strokes;
        let stroke = strokes.get(strokes.partition_point(|(body, _)| body.slot < slot));
        stroke.filter(|(body, _)| *body == self.handle(slot)).map_or(DVec::ZERO, |(_, Pose { at: by, angle })| {
            let arm = point - self.at(slot).wide();
            by.wide() + (arm - Rotation::from_degrees((*angle).into()).undo(arm))
        })
    }

    /// Writes nothing if there is nothing to tell.
    pub fn write_last_step(&self, out: &mut impl Sink) {
        let walls: Vec<_> =
            Marks::WALL.slots(&self.marks).filter_map(|slot| Some((slot, self.wall_normal(slot)?))).collect();
        let strokes: Vec<_> = self.last_step.strokes.iter().filter(|(body, _)| self.slot(*body).is_ok()).collect();
        if walls.is_empty() && strokes.is_empty() {
            return;
        }
        out.list(&walls, |out, &(slot, normal)| {
            out.u32(slot);
            out.vec2(normal);
        });
        out.list(&strokes, |out, (body, stroke)| {
            out.u32(body.slot);
            out.pose(*stroke);
        });
    }

    pub fn read_last_step(&mut self, from: &mut Reader<'_>) -> Result<()> {
        const DAMAGED: Error = Error::BadData("the snapshot's last step does not fit its bodies");
        if from.0.is_empty() {
            return Ok(());
        }
        for (slot, normal) in from.list(|from| Ok((from.u32()?, from.vec2()?)))? {
            normal.check_direction("a wall's normal")?;
            self.last_step.note_wall(Some(slot).filter(|&slot| self.is_alive(slot)).ok_or(DAMAGED)?, normal);
        }
        for (slot, stroke) in from.list(|from| Ok((from.u32()?, from.pose()?)))? {
            stroke.check()?;
            let body = self.is_alive(slot).then(|| self.handle(slot)).ok_or(DAMAGED)?;
            self.last_step.strokes.push((body, stroke));
        }
        Ok(())
    }
}
