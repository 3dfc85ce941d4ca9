//! Bodies attached to other bodies.

use super::Bodies;
use crate::body::{Attachment, Marks, Response};
use crate::error::{Error, Result, check_count};
use crate::limits::MAX_ATTACH_DEPTH;
use crate::math::{Frame, Pose, wrap_degrees};

impl Attachment {
    /// Where the child is when its parent is here.
    pub fn pose(&self, parent: Pose) -> Pose {
        let at = Frame::from(parent).apply(self.offset.at.wide()).limited().narrow();
        Pose::new(at, wrap_degrees(f64::from(parent.angle) + f64::from(self.offset.angle)))
    }
}

fn check_responses(child: Response, parent: Response) -> Result<()> {
    match child {
        Response::Ball => Err(Error::BadCommand("a ball cannot be attached to another body")),
        Response::Solid if parent != Response::Solid => {
            Err(Error::BadCommand("a solid body can only be attached to another solid body"))
        }
        _ => Ok(()),
    }
}

impl Bodies {
    #[inline]
    pub fn attachment(&self, slot: u32) -> Option<Attachment> {
        self.get(slot).extra().attachment
    }

    #[inline]
    pub fn has_families(&self) -> bool {
        !self.links.is_empty()
    }

    /// The body itself, its parent, and so on up.
    pub fn line(&self, slot: u32) -> impl Iterator<Item = u32> {
        core::iter::successors(Some(slot), |&slot| self.attachment(slot).map(|attachment| attachment.parent))
    }

    pub(super) fn root(&self, slot: u32) -> u32 {
        self.line(slot).last().unwrap_or(slot)
    }

    /// The child with this rank, by slot.
    pub fn child(&self, parent: u32, rank: usize) -> Option<(u32, Attachment)> {
        let first = self.links.partition_point(|link| link.0 < parent);
        let &(_, child) = self.links.get(first + rank).filter(|link| link.0 == parent)?;
        Some((child, self.attachment(child)?))
    }

    /// Calls `visit` for everything below a body, parents before their children.
    pub fn descend(&mut self, parent: u32, visit: &mut impl FnMut(&mut Self, u32, Attachment)) {
        let mut rank = 0;
        while let Some((child, attachment)) = self.child(parent, rank) {
            visit(self, child, attachment);
            self.descend(child, visit);
            rank += 1;
        }
    }

    fn generations_below(&self, parent: u32) -> usize {
        let children = (0..).map_while(|rank| self.child(parent, rank));
        children.map(|(child, _)| 1 + self.generations_below(child)).max().unwrap_or(0)
    }

    pub fn check_attach(&self, child: u32, Attachment { parent, offset }: Attachment) -> Result<()> {
        offset.check()?;
        if self.line(parent).any(|above| above == child) {
            return Err(Error::BadCommand("a body cannot follow itself, or a body that follows it"));
        }
        check_responses(self.get(child).response, self.get(parent).response)?;
        let depth = self.line(parent).count() + self.generations_below(child);
        check_count("bodies attached in a line", depth, MAX_ATTACH_DEPTH)
    }

    /// Refuses a response that would not fit a body's parent or children.
    pub fn check_response(&self, slot: u32, response: Response) -> Result<()> {
        let mut children = (0..).map_while(|rank| self.child(slot, rank));
        children.try_for_each(|(child, _)| check_responses(self.get(child).response, response))?;
        self.attachment(slot).map_or(Ok(()), |above| check_responses(response, self.get(above.parent).response))
    }

    /// Attaches or detaches a body, without moving it.
    pub fn set_attachment(&mut self, child: u32, attachment: Option<Attachment>) {
        if let Some(Attachment { parent, .. }) = self.attachment(child) {
            self.links.remove(self.links.partition_point(|&link| link < (parent, child)));
            let has_children = self.child(parent, 0).is_some();
            self.marks[parent as usize].set(Marks::PARENT, has_children);
        }
        if let Some(Attachment { parent, .. }) = attachment {
            self.links.insert(self.links.partition_point(|&link| link < (parent, child)), (parent, child));
            self.mark(parent, Marks::PARENT);
        }
        self.get_mut(child).extra_mut().attachment = attachment;
        // A family ignores itself, so all that moved with the child meet different bodies now.
        self.mark(child, Marks::CHANGED | Marks::REFILTERED);
        self.descend(child, &mut |bodies, below, _| bodies.mark(below, Marks::CHANGED | Marks::REFILTERED));
    }

    /// Teleports everything below a body to where it now belongs.
    pub fn place_children(&mut self, parent: u32) {
        self.descend(parent, &mut |bodies, child, attachment| {
            bodies.set_pose(child, attachment.pose(bodies.pose(attachment.parent)));
            bodies.mark(child, Marks::PLACED);
        });
    }

    /// Parts a body from its parent and children. They stay where they are.
    pub(super) fn leave_family(&mut self, slot: u32) {
        if self.attachment(slot).is_some() {
            self.set_attachment(slot, None);
        }
        while let Some((child, _)) = self.child(slot, 0) {
            self.set_attachment(child, None);
        }
    }
}
