//! How a room learns which of its mailboxes need attention, without looking into them all.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};

use carom_proto::wire::MemberId;

use super::{wait, wake};

#[derive(Default)]
pub(crate) struct Doorbell(Mutex<Rings>);

#[derive(Default)]
struct Rings {
    members: Vec<MemberId>,
    listener: Option<Waker>,
}

impl Doorbell {
    fn lock(&self) -> MutexGuard<'_, Rings> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn ring(&self, member: MemberId) {
        let mut rings = self.lock();
        rings.members.push(member);
        wake(rings.listener.take());
    }

    pub fn poll(&self, context: &Context<'_>) -> Poll<()> {
        let mut rings = self.lock();
        if rings.members.is_empty() { wait(&mut rings.listener, context) } else { Poll::Ready(()) }
    }

    /// Moves the members that have rung into `members`.
    pub fn answer(&self, members: &mut BTreeSet<MemberId>) {
        members.extend(self.lock().members.drain(..));
    }
}
