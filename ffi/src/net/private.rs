//! A private room: a world on a server that only this client steps, and that answers as one in this process would.

use std::sync::OnceLock;

use carom_client::Stage;
use carom_client::wire::{Footing, LevelSource, Reply, Request, Step};
use carom_core::{BodyState, Contact, Handle, Hit, Level, Settings, World};

use super::link::Link;
use crate::boundary::Outcome;
use crate::level::carom_level;
use crate::world::{Command, Engine, NewBody, Results, Start, View, carom_events, locate};

pub struct Private {
    link: Link,
    level: Level,
    settings: Settings,
    /// The server's world, fetched at the first read since a change.
    copy: OnceLock<World>,
    contacts: [Vec<Contact>; 3],
    hits: Vec<Hit>,
    moved: Vec<BodyState>,
}

impl Private {
    pub fn new(link: Link, level: &Level, settings: Settings) -> Outcome<Self> {
        let package = LevelSource::Package(Stage::from(level.clone()).to_package());
        link.wait_for(Request::Setup { settings: settings.into(), level: package })?;
        let (copy, contacts, hits, moved) = Default::default();
        Ok(Self { link, level: level.clone(), settings, copy, contacts, hits, moved })
    }

    fn copy(&self) -> Outcome<&World> {
        self.link.kept(&self.copy, &self.level, self.settings)
    }
}

pub fn converted<T: Into<U>, U>(items: Vec<T>) -> Vec<U> {
    items.into_iter().map(Into::into).collect()
}

impl Engine for Private {
    fn add(&mut self, mut bodies: Vec<NewBody<'_>>, level: &carom_level) -> Outcome<Vec<Handle>> {
        for new in bodies.iter_mut().filter(|new| !matches!(new.start, Start::AtPose)) {
            locate(self.copy()?, new, level)?;
        }
        self.copy.take();
        self.link.add_located(&bodies)
    }

    fn apply(&mut self, command: Command) -> Outcome {
        self.copy.take();
        Ok(self.link.command(command).wait()?)
    }

    fn answer(&mut self, command: Command) -> Outcome<Reply> {
        self.copy.take();
        self.link.wait_for(Request::Command(command))
    }

    fn step(&mut self, results: &mut Results) -> Outcome {
        self.copy.take();
        let report = self.link.step_room(Step { stayed: true, moved: true })?;
        self.contacts = [report.entered, report.stayed, report.exited].map(converted);
        (self.hits, self.moved) = (converted(report.hits), converted(report.moved));
        let contacts = self.contacts.each_ref().map(Vec::as_slice);
        results.lent = carom_events::lend(report.tick, contacts, &self.hits, &self.moved);
        results.lent.saturated = report.saturated;
        Ok(())
    }

    fn footing(&self, body: Handle) -> Outcome<Footing> {
        Ok(self.link.footing(body).wait()?)
    }

    fn settings(&self) -> Settings {
        self.settings
    }

    fn hash(&self) -> Outcome<u64> {
        self.link.hash()
    }

    fn save(&self) -> Outcome<Vec<u8>> {
        self.link.save()
    }

    fn lend(&self, _: bool, look: &mut dyn FnMut(View<'_>) -> Outcome) -> Outcome {
        look(View { world: self.copy()?, mirror: None })
    }
}
