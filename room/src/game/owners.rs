//! The ownership table, and the copies of it that go back in time with the world.

use std::collections::{BTreeMap, VecDeque};
use std::hash::BuildHasher;
use std::sync::Arc;

use carom_core::Handle;
use carom_proto::wire::MemberId;
use foldhash::quality::FixedState;

/// How many of the latest snapshots have their owners remembered.
const REMEMBERED_SNAPSHOTS: usize = 256;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ownership {
    /// Zero is nobody.
    pub owner: MemberId,
    /// Whether the owner made the body, rather than being given it.
    pub is_spawned: bool,
}

/// Who owns each living body. Clones share it until one of them changes.
#[derive(Clone, Default)]
pub(super) struct Owners(Arc<Table>);

#[derive(Clone, Default)]
struct Table {
    of_body: BTreeMap<Handle, Ownership>,
    /// The index of `of_body`, with each list in order.
    of_member: BTreeMap<MemberId, Vec<Handle>>,
}

impl Owners {
    pub fn get(&self, body: Handle) -> Ownership {
        self.0.of_body.get(&body).copied().unwrap_or_default()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Handle, Ownership)> {
        self.0.of_body.iter().map(|(&body, &ownership)| (body, ownership))
    }

    pub fn members(&self) -> impl Iterator<Item = MemberId> {
        self.0.of_member.keys().copied()
    }

    pub fn bodies_of(&self, member: MemberId) -> &[Handle] {
        self.0.of_member.get(&member).map_or(&[], Vec::as_slice)
    }

    pub fn set(&mut self, body: Handle, ownership: Ownership) {
        self.remove(body);
        if ownership.owner != 0 {
            let table = Arc::make_mut(&mut self.0);
            table.of_body.insert(body, ownership);
            let bodies = table.of_member.entry(ownership.owner).or_default();
            bodies.insert(bodies.partition_point(|&other| other < body), body);
        }
    }

    pub fn remove(&mut self, body: Handle) {
        let Some(&Ownership { owner, .. }) = self.0.of_body.get(&body) else { return };
        let table = Arc::make_mut(&mut self.0);
        table.of_body.remove(&body);
        let bodies = table.of_member.entry(owner).or_default();
        if let Ok(index) = bodies.binary_search(&body) {
            bodies.remove(index);
        }
        if bodies.is_empty() {
            table.of_member.remove(&owner);
        }
    }

    pub fn retain(&mut self, is_alive: impl Fn(Handle) -> bool) {
        let dead: Vec<_> = self.0.of_body.keys().copied().filter(|&body| !is_alive(body)).collect();
        dead.into_iter().rev().for_each(|body| self.remove(body));
    }
}

/// The owners at the room's latest snapshots. They are not in the bytes, which are the same through every door.
#[derive(Default)]
pub(super) struct PastOwners(VecDeque<(u64, Owners)>);

impl PastOwners {
    pub fn remember(&mut self, snapshot: &[u8], owners: &Owners) {
        self.0.truncate(REMEMBERED_SNAPSHOTS - 1);
        self.0.push_front((FixedState::default().hash_one(snapshot), owners.clone()));
    }

    pub fn recall(&self, snapshot: &[u8]) -> Option<Owners> {
        let wanted = FixedState::default().hash_one(snapshot);
        self.0.iter().find(|(hash, _)| *hash == wanted).map(|(_, owners)| owners.clone())
    }
}
