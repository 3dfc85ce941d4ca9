//! Commands, faults and names as the protocol has them.

use carom_client::wire::{self, Attachment, Flight, Labels, Switch, TileEdit};
use carom_client::{Code, Fault};
use carom_core::{Aabb, Handle, Move};

use crate::boundary::{Failure, Outcome, carom_status, refuse};
use crate::level::{Named, Names};
use crate::world::Command;

impl From<Command<'_>> for wire::Command {
    fn from(command: Command<'_>) -> Self {
        fn each<T, U>(bodies: &[Handle], values: &[T], convert: impl Fn(&T) -> U) -> Vec<(wire::Handle, U)> {
            bodies.iter().zip(values).map(|(&body, value)| (body.into(), convert(value))).collect()
        }
        let all = |bodies: &[Handle]| bodies.iter().map(|&body| body.into()).collect();
        match command {
            Command::Remove(bodies) => Self::Remove(all(bodies)),
            Command::Place(bodies, positions) => Self::Place(each(bodies, positions, |&at| at.into())),
            Command::PlacePose(bodies, poses) => Self::PlacePose(each(bodies, poses, |&pose| pose.into())),
            Command::Move(bodies, moves) => Self::Move(each(bodies, moves, |&motion| Move::from(motion).into())),
            Command::SetFilter(bodies, filters) => Self::SetFilter(each(bodies, filters, Clone::clone)),
            Command::SetGroup(bodies, groups) => Self::SetGroup(each(bodies, groups, Clone::clone)),
            Command::SetUser(bodies, users) => Self::SetUser(each(bodies, users, Clone::clone)),
            Command::SetShape(bodies, shapes) => Self::SetShape(each(bodies, shapes, |shape| shape.into())),
            Command::Attach(children, parents) => Self::Attach(each(children, parents, |&(parent, offset)| {
                Attachment { parent: parent.into(), offset: offset.into() }
            })),
            Command::Detach(children) => Self::Detach(all(children)),
            Command::SetVelocity(balls, flights) => {
                Self::SetVelocity(each(balls, flights, |&(velocity, spin)| Flight { velocity: velocity.into(), spin }))
            }
            Command::Impulse(balls, impulses) => Self::Impulse(each(balls, impulses, |&impulse| impulse.into())),
            Command::SetTile(cells, kinds) => {
                Self::SetTile(cells.iter().zip(kinds).map(|(&cell, &kind)| TileEdit { cell, kind }).collect())
            }
            Command::Switch(ids, on) => {
                Self::Switch(ids.iter().zip(on).map(|(id, &on)| Switch { id: id.0, on }).collect())
            }
            Command::Restore(bytes) => Self::Load(bytes.to_vec().into()),
        }
    }
}

pub fn status_of(code: Code) -> carom_status {
    match code {
        Code::OutOfRange | Code::TooLarge => carom_status::CAROM_OUT_OF_RANGE,
        Code::BadShape => carom_status::CAROM_BAD_SHAPE,
        Code::StaleHandle => carom_status::CAROM_STALE_HANDLE,
        Code::TooOld => carom_status::CAROM_TOO_OLD,
        Code::BadCommand | Code::Cancelled => carom_status::CAROM_BAD_COMMAND,
        Code::BadData => carom_status::CAROM_BAD_DATA,
        Code::Version => carom_status::CAROM_WRONG_VERSION,
        Code::Unauthorized | Code::Forbidden => carom_status::CAROM_FORBIDDEN,
        Code::Full | Code::Busy => carom_status::CAROM_BUSY,
        _ => carom_status::CAROM_DISCONNECTED,
    }
}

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
