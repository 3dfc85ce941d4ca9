//! The transports' writers that have been given something to send, and have yet to be woken.

use std::task::Waker;

/// Dropping it wakes them, since a mailbox has no other waker with which to close its connection.
#[derive(Default)]
pub(crate) struct Writers(Vec<Waker>);

impl Writers {
    pub fn add(&mut self, writer: Option<Waker>) {
        self.0.extend(writer);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn wake(&mut self) {
        self.0.drain(..).for_each(Waker::wake);
    }
}

impl Drop for Writers {
    fn drop(&mut self) {
        self.wake();
    }
}
