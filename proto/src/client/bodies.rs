//! The bodies in sight, and what follows from their hanging from one another.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};

use carom_core::limits::MAX_ATTACH_DEPTH;
use carom_core::{Handle, Pose};

use super::mirror_body::MirrorBody;
use super::poses::attached;

/// By their handles on the server.
#[derive(Debug, Default)]
pub(super) struct Bodies {
    by_handle: BTreeMap<Handle, MirrorBody>,
    /// The server's handle for each slot of the mirror's world.
    by_slot: Vec<Handle>,
    /// The last tick that has been heard of.
    pub newest: u64,
    /// The layers that have blocked any of the client's own bodies.
    pub blocking: u32,
}

impl Bodies {
    pub fn add(&mut self, body: MirrorBody) {
        let slot = body.local.slot() as usize;
        self.by_slot.resize(self.by_slot.len().max(slot + 1), Handle::NONE);
        self.by_slot[slot] = body.handle();
        if body.is_steered {
            self.blocking |= body.def.block_mask | body.def.push_mask;
        }
        self.by_handle.insert(body.handle(), body);
    }

    /// The body that has this handle in the mirror's world.
    pub fn of_local(&self, local: Handle) -> Option<&MirrorBody> {
        self.get(self.by_slot.get(local.slot() as usize)?).filter(|body| body.local == local)
    }

    /// The body that has this slot on the server.
    pub fn in_slot(&self, slot: u32) -> Option<&MirrorBody> {
        let first = Handle::from(crate::wire::Handle { slot, generation: 0 });
        self.range(first..).next().map(|(_, body)| body).filter(|body| body.handle().slot() == slot)
    }

    /// The topmost body in sight that this one hangs from, or itself.
    pub fn root<'a>(&'a self, body: &'a MirrorBody) -> &'a MirrorBody {
        let line = std::iter::successors(Some(body), |body| self.get(&body.attached?.0));
        line.take(MAX_ATTACH_DEPTH + 1).last().unwrap_or(body)
    }

    /// Where a body is, given where its [root](Self::root) is.
    pub fn pose_through(&self, body: &MirrorBody, of_root: impl FnOnce(&MirrorBody) -> Option<Pose>) -> Option<Pose> {
        let root = self.root(body);
        Some(self.pose_below(body, root.handle(), of_root(root)?))
    }

    fn pose_below(&self, body: &MirrorBody, root: Handle, root_pose: Pose) -> Pose {
        match body.attached().filter(|_| body.handle() != root) {
            Some((parent, offset)) => attached(self.pose_below(&self[&parent], root, root_pose), offset),
            None => root_pose,
        }
    }

    /// Where a solid is at any time near the present: on its path, where it was seen, or going on as it last did.
    pub fn solid_pose(&self, solid: &MirrorBody, time: f64) -> Pose {
        let root = self.root(solid);
        let root_pose = match &root.path {
            Some((path, start)) if time >= *start => path.pose_at(time - start),
            _ => root.track.guess_at(time, self.newest),
        };
        self.pose_below(solid, root.handle(), root_pose)
    }

    pub fn is_moving(&self, solid: &MirrorBody) -> bool {
        let root = self.root(solid);
        root.path.is_some() || root.track.has_moved_lately(self.newest)
    }
}

impl Deref for Bodies {
    type Target = BTreeMap<Handle, MirrorBody>;

    fn deref(&self) -> &Self::Target {
        &self.by_handle
    }
}

impl DerefMut for Bodies {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.by_handle
    }
}
