//! Faults as the protocol has them.

use carom_client::Fault;

use crate::boundary::{Failure, Outcome, refuse, status_of};

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::new(status_of(fault.code), fault)
    }
}

pub fn unexpected<T>() -> Outcome<T> {
    refuse!(CAROM_DISCONNECTED, "the server's answer is not of the sort that was asked for")
}
