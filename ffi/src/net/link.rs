//! A client, with the requests that live and private rooms both wait for.

use std::ops::Deref;
use std::sync::OnceLock;

use carom_client::wire::{self, Query, Reply, Request, Step};
use carom_client::{Client, Options};
use carom_core::{Handle, Level, Settings, Snapshot, World};

use super::wire::unexpected;
use crate::boundary::Outcome;
use crate::world::{NewBody, Start};

/// Dropping it ends the client's thread, so that the host may then unload the library.
pub struct Link(Option<Client>);

impl Link {
    pub fn open(options: Options) -> Outcome<Self> {
        let link = Self(Some(Client::start(options)));
        link.joined().wait()?;
        Ok(link)
    }

    pub fn wait_for(&self, request: Request) -> Outcome<Reply> {
        Ok(self.request(request).wait()?)
    }

    pub fn hash(&self) -> Outcome<u64> {
        if let Reply::Hash(hash) = self.wait_for(Request::Query(Query::Hash))? { Ok(hash) } else { unexpected() }
    }

    pub fn save(&self) -> Outcome<Vec<u8>> {
        match self.wait_for(Request::Query(Query::Snapshot))? {
            Reply::Snapshot(bytes) => Ok(bytes.into()),
            _ => unexpected(),
        }
    }

    /// The world in `copy`. If there is none, it is the room's as it is now, history and all.
    pub fn kept<'a>(&self, copy: &'a OnceLock<World>, level: &Level, settings: Settings) -> Outcome<&'a World> {
        if let Some(world) = copy.get() {
            return Ok(world);
        }
        let mut world = World::new(level.clone(), settings)?;
        world.restore(&Snapshot::from_bytes(&self.save()?)?)?;
        Ok(copy.get_or_init(|| world))
    }

    pub fn step_room(&self, step: Step) -> Outcome<wire::Report> {
        if let Reply::Report(report) = self.wait_for(Request::Step(step))? { Ok(report) } else { unexpected() }
    }

    /// Backends: adds bodies whose positions have been worked out, and attaches those that start so.
    pub fn add_located(&self, bodies: &[NewBody<'_>]) -> Outcome<Vec<Handle>> {
        let add = wire::Command::add(bodies.iter().map(|new| &new.def));
        let Reply::Added(added) = self.wait_for(Request::Command(add))? else { return unexpected() };
        let links: Vec<_> =
            added.iter().zip(bodies).filter_map(|(&body, new)| Some((body, attachment(new)?))).collect();
        if !links.is_empty()
            && let Err(fault) = self.command(wire::Command::Attach(links)).wait()
        {
            self.command(wire::Command::Remove(added));
            return Err(fault.into());
        }
        Ok(added.into_iter().map(Into::into).collect())
    }
}

/// How a new body is attached, if it is.
pub fn attachment(new: &NewBody<'_>) -> Option<wire::Attachment> {
    let Start::Attached(parent) = new.start else { return None };
    Some(wire::Attachment { parent: parent.into(), offset: new.def.pose.into() })
}

impl Deref for Link {
    type Target = Client;

    fn deref(&self) -> &Client {
        self.0.as_ref().expect("it is taken only when the link is dropped")
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        if let Some(client) = self.0.take() {
            client.shut_down();
        }
    }
}
