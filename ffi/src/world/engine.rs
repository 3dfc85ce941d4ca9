//! The seam between the C functions and whatever runs a world: the core in this process, or a server.
//!
//! It is a trait object so that a program which never connects links none of the network's code.

use std::any::Any;

use carom_core::{BodyDef, BodyState, Handle, Pose, Settings, Snapshot, Target, World};
use carom_proto::wire::{Command, Footing, Reply};

use super::{NewBody, Notices, Results, carom_notice_kind};
use crate::boundary::{Failure, Outcome, refuse, status_of};
use crate::level::carom_level;

pub trait Engine: Any + Send + Sync {
    fn add(&mut self, bodies: Vec<NewBody<'_>>, level: &carom_level) -> Outcome<Vec<Handle>>;
    /// Adds a body without waiting for a server, and tells of it in a notice.
    fn add_later(&mut self, new: NewBody<'_>, level: &carom_level, notices: &mut Notices) -> Outcome {
        let user = new.def.user;
        for body in self.add(vec![new], level)? {
            notices.of_body(carom_notice_kind::CAROM_NOTICE_ADDED, body, user);
        }
        Ok(())
    }
    fn apply(&mut self, command: Command) -> Outcome;
    /// Gives a command, and waits for what comes of it.
    fn answer(&mut self, command: Command) -> Outcome<Reply>;
    fn step(&mut self, results: &mut Results) -> Outcome;
    fn footing(&self, body: Handle) -> Outcome<Footing>;
    /// The level that a server has put in the place of the one before, once.
    fn take_new_level(&mut self) -> Option<carom_level> {
        None
    }
    fn settings(&self) -> Settings;
    fn hash(&self) -> Outcome<u64>;
    fn save(&self) -> Outcome<Vec<u8>>;
    fn snapshot(&self) -> Outcome<Snapshot> {
        Ok(Snapshot::from_bytes(&self.save()?)?)
    }
    fn restore_snapshot(&mut self, snapshot: &Snapshot) -> Outcome {
        self.apply(Command::Load(snapshot.to_bytes().into()))
    }
    /// Calls `look` once. `into_the_past` says that it needs the history.
    fn lend(&self, into_the_past: bool, look: &mut dyn FnMut(View<'_>) -> Outcome) -> Outcome;
}

impl dyn Engine {
    #[inline]
    pub fn look(&self, into_the_past: bool, look: impl FnOnce(View<'_>) -> Outcome) -> Outcome {
        let mut look = Some(look);
        self.lend(into_the_past, &mut |view| look.take().map_or(Ok(()), |look| look(view)))
    }

    /// Gives a command that games give every frame. In this process `direct` does the same, with no copy.
    #[inline]
    pub fn apply_directly(
        &mut self,
        direct: impl FnOnce(&mut World) -> carom_core::Result<()>,
        command: impl FnOnce() -> Command,
    ) -> Outcome {
        match self.here() {
            Some(world) => Ok(direct(world)?),
            None => self.apply(command()),
        }
    }

    /// The core's world, if it is in this process.
    pub fn here(&mut self) -> Option<&mut World> {
        (self as &mut dyn Any).downcast_mut()
    }

    /// The core's world, for what only one in this process can do.
    pub fn local(&mut self) -> Outcome<&mut World> {
        self.here()
            .map_or_else(|| refuse!(CAROM_BAD_COMMAND, "for an online world, that is the server's to choose"), Ok)
    }
}

/// How a world that mirrors a server's differs from it.
pub trait Mirroring {
    /// The mirror's handle for one of the server's.
    fn inward(&self, body: Handle) -> Option<Handle>;
    /// The server's handle for one of the mirror's.
    fn outward(&self, body: Handle) -> Handle;
    /// The state in which to show a body, by the server's handle.
    fn state(&self, body: Handle) -> Option<BodyState>;
    /// The body's definition and what it follows, by the server's handle.
    fn describe(&self, body: Handle) -> Option<(BodyDef, Option<(Handle, Pose)>)>;
    /// The last tick that the game has been given.
    fn tick(&self) -> u64;
}

/// A world to read, and if it is a mirror, how to translate what is found there.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub world: &'a World,
    pub mirror: Option<&'a dyn Mirroring>,
}

impl View<'_> {
    #[inline]
    pub fn inward(&self, body: Handle) -> carom_core::Result<Handle> {
        self.mirror.map_or(Some(body), |mirror| mirror.inward(body)).ok_or(carom_core::Error::StaleHandle(body))
    }

    #[inline]
    pub fn outward(&self, body: Handle) -> Handle {
        self.mirror.map_or(body, |mirror| mirror.outward(body))
    }

    #[inline]
    pub fn rename(&self, target: &mut Target) {
        if let Some(body) = target.as_body() {
            target.body = self.outward(body);
        }
    }
}

impl Engine for World {
    fn add(&mut self, bodies: Vec<NewBody<'_>>, level: &carom_level) -> Outcome<Vec<Handle>> {
        super::add::add_here(self, bodies, level)
    }

    fn apply(&mut self, command: Command) -> Outcome {
        self.answer(command).map(drop)
    }

    fn answer(&mut self, command: Command) -> Outcome<Reply> {
        command.run(self, &mut None).map_err(|fault| Failure::new(status_of(fault.code), fault.message))
    }

    fn step(&mut self, results: &mut Results) -> Outcome {
        results.take_step(self);
        Ok(())
    }

    fn footing(&self, body: Handle) -> Outcome<Footing> {
        Ok(Footing::of(self, body)?)
    }

    fn settings(&self) -> Settings {
        *self.settings()
    }

    fn hash(&self) -> Outcome<u64> {
        Ok(self.hash())
    }

    fn save(&self) -> Outcome<Vec<u8>> {
        Ok(self.save().to_bytes())
    }

    fn snapshot(&self) -> Outcome<Snapshot> {
        Ok(self.save())
    }

    fn restore_snapshot(&mut self, snapshot: &Snapshot) -> Outcome {
        Ok(self.restore(snapshot)?)
    }

    fn lend(&self, _: bool, look: &mut dyn FnMut(View<'_>) -> Outcome) -> Outcome {
        look(View { world: self, mirror: None })
    }
}
