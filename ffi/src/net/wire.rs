//! Faults and names as the protocol has them.

use carom_client::Fault;
use carom_client::wire::{self, Labels};
use carom_core::Aabb;

use crate::boundary::{Failure, Outcome, refuse, status_of};
use crate::level::{Named, Names};

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::new(status_of(fault.code), fault)
    }
}

pub fn unexpected<T>() -> Outcome<T> {
    refuse!(CAROM_DISCONNECTED, "the server's answer is not of the sort that was asked for")
}

impl From<&Labels> for Names {
    fn from(labels: &Labels) -> Self {
        let markers = labels.markers.iter().cloned().map(|wire::Marker { name, class, at, properties }| {
            (Named { name, class, properties, ..Named::default() }, at.into(), Aabb::new(at, at))
        });
        let statics = labels.of_static.chunk_by(PartialEq::eq).map(|run| {
            let named = |wire::Label { kind, name, class, properties }| Named {
                kind,
                name,
                class,
                properties,
                ..Named::default()
            };
            (labels.labels.get(run[0] as usize).cloned().map(named).unwrap_or_default(), run.len())
        });
        Self { markers: markers.collect(), statics: statics.collect() }
    }
}
