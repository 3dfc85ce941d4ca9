//! Interest management: what one client has been told, and what it must be told next.

use carom_core::{Contact, Handle, ones};
use carom_proto::Balancer;
use carom_proto::server::{Session, append_update};
use carom_proto::wire::{self, Batch, Section, ServerMessage, Update, Watch};

use super::crowd::Crowd;
use super::known::Known;
use super::scene::{Scene, Viewer};
use super::sightings::Sightings;
use super::slots::{Slots, slot_at};
use crate::game::Game;
use crate::mailbox::Datagrams;

/// A datagram whose other sections take more than this has no room for a crowd.
const SECTION_BYTES_BESIDE_A_CROWD: usize = 256;

/// How much one tick may send about other people's bodies. What does not fit takes its turn in later ticks.
#[derive(Clone, Copy)]
struct Ration {
    reliable_bodies: usize,
    datagrams: usize,
}

impl Ration {
    const PLAYER: Self = Self { reliable_bodies: 64, datagrams: 2 };
    const OBSERVER: Self = Self { reliable_bodies: 2048, datagrams: 16 };
    /// A paused room may never tick again, so all goes at once and reliably.
    const PAUSED: Self = Self { reliable_bodies: usize::MAX, datagrams: 0 };
}

/// One tick's sending for one client. The next client's is made in the same memory.
#[derive(Default)]
pub(crate) struct Parcel {
    /// The batch, framed.
    pub batch: Vec<u8>,
    pub datagrams: Datagrams,
    /// The encoded sections of the next datagram.
    sections: Vec<u8>,
    crowd: Crowd,
    /// The slots whose exact states are due: the viewer's own, and then the others from whoever's turn it is.
    moving: Vec<u32>,
}

pub(crate) struct View {
    pub watch: Watch,
    /// The game's timeline that the client is in step with, if it is.
    timeline: Option<u32>,
    known: Known,
    contacts: Balancer,
    /// The first slot that the last tick's datagrams had no room for.
    next_turn: u32,
    received_told: u64,
    /// The game's count of changes when the client was last told.
    changes_told: u64,
}

impl View {
    pub fn new(watch: Watch) -> Self {
        let (known, contacts) = Default::default();
        Self { watch, timeline: None, known, contacts, next_turn: 0, received_told: 0, changes_told: 0 }
    }

    /// Forgets what the client was told, so that its next batch is a resync.
    pub fn forget(&mut self) {
        *self = Self::new(self.watch);
    }

    pub fn wants_events(&self) -> bool {
        self.watch.events != wire::Events::None
    }

    pub fn needs_resync(&self, game: &Game) -> bool {
        self.timeline != Some(game.timeline())
    }

    /// Whether it watches an area, in which something may have changed since its last batch.
    pub fn has_missed_changes(&self, game: &Game) -> bool {
        self.watch.bodies && self.watch.area.is_some() && self.changes_told != game.change_count()
    }

    /// Fills `batch` and then `parcel` with what the client is to be sent now, and takes it as told.
    pub fn advance(
        &mut self,
        scene: &mut Scene,
        viewer: &Viewer,
        session: &Session,
        mut batch: Batch,
        parcel: &mut Parcel,
    ) {
        self.known.prefetch();
        let game = scene.game;
        let resync = self.needs_resync(game);
        if resync {
            self.forget();
            self.timeline = Some(game.timeline());
        }
        self.changes_told = game.change_count();
        (batch.tick, batch.resync, batch.paused) = (game.world().tick(), resync, scene.is_paused);
        (batch.tiles, batch.statics) = game.level_changes(resync);
        scene.look(&self.watch, viewer);

        let ration = match viewer.range {
            _ if scene.is_paused => Ration::PAUSED,
            Some(_) => Ration::PLAYER,
            None => Ration::OBSERVER,
        };
        self.known.tell(scene, self.watch.bodies, ration.reliable_bodies, &mut batch);
        self.tell_events(scene, viewer, &mut batch);

        let Batch { number, tick, applied, .. } = batch;
        let header = Update { batch: number, tick, received: session.received(), applied, states: Vec::new() };
        parcel.datagrams.clear();
        if viewer.wants_datagrams && ration.datagrams > 0 {
            self.list_moving(scene, viewer, ration.datagrams, parcel);
            parcel.sections.clear();
            viewer.fall.iter().for_each(|(_, arcs)| session.version().append_sections(arcs, &mut parcel.sections));
            self.tell_states(scene, &header, ration.datagrams, parcel);
        }
        parcel.batch.clear();
        let mut sections = Section::of_bodies(game.world(), batch.appeared.iter().map(|info| info.state.body));
        if let Some((rule, arcs)) = &viewer.fall {
            sections.extend(resync.then(|| Section::FallRule((*rule).clone())));
            sections.extend(arcs.iter().filter(|_| batch.appeared.len() + batch.settled.len() > 0).cloned());
        }
        session.version().append(&ServerMessage::Batch(batch), &sections, &mut parcel.batch);
    }

    fn tell_events(&mut self, scene: &mut Scene, viewer: &Viewer, batch: &mut Batch) {
        if !self.wants_events() {
            return self.tell_contacts(std::iter::empty(), batch);
        }
        let world = scene.game.world();
        let (index, visible) = scene.index();
        let subjects: &[Handle] = match self.watch.events {
            wire::Events::Own => viewer.own,
            _ => &Vec::from_iter(visible.iter().filter_map(|slot| world.body_in(slot))),
        };
        // Of others' contacts and hits, a player hears only when both bodies are in its sight.
        let is_hidden = |body: Handle| body != Handle::NONE && !(visible.contains(body.slot()) && world.contains(body));
        let is_allowed =
            |a, b| viewer.range.is_none() || viewer.owns(a) || viewer.owns(b) || !(is_hidden(a) || is_hidden(b));
        let contacts = index.contacts(subjects).filter(|(contact, _)| is_allowed(contact.a, contact.b.body));
        self.tell_contacts(contacts, batch);
        if self.watch.hits && !batch.resync {
            batch.hits =
                index.hits(subjects).filter(|hit| is_allowed(hit.a, hit.b.body)).map(|&hit| hit.into()).collect();
        }
    }

    /// Whatever is new to the viewer is an enter, and whatever it no longer sees an exit.
    fn tell_contacts<'a>(&mut self, seen: impl Iterator<Item = (&'a Contact, bool)>, batch: &mut Batch) {
        self.contacts.replace(|told| {
            seen.for_each(|(&contact, is_exit)| if is_exit { told.exit(contact) } else { told.enter(contact) });
        });
        if batch.resync {
            // A contact that began and ended in the last tick may have been told already, on an earlier connection.
            self.contacts.forget_crossings();
        }
        let changes = self.contacts.take();
        (batch.entered, batch.exited) = (changes.entered, changes.exited);
    }

    /// Sorts the bodies that have moved lately into those that go exactly, and a crowd.
    fn list_moving(&mut self, scene: &Scene, viewer: &Viewer, datagrams: usize, parcel: &mut Parcel) {
        let Parcel { moving, crowd, .. } = parcel;
        crowd.choose(&mut self.known, scene, viewer.budget, datagrams);
        moving.clear();
        let mut own = 0;
        for (rank, known) in self.known.blocks.iter().enumerate() {
            for slot in ones(known.moving & !crowd.members(rank)).map(|place| slot_at(known.index, place)) {
                let is_own = scene.own.contains(slot);
                moving.insert(if is_own { own } else { moving.len() }, slot);
                own += usize::from(is_own);
            }
        }
        let others = &mut moving[own..];
        others.rotate_left(others.partition_point(|&slot| slot < self.next_turn));
    }

    fn tell_states(&mut self, scene: &Scene, header: &Update, most: usize, parcel: &mut Parcel) {
        let Parcel { datagrams, moving, crowd, sections, .. } = parcel;
        let mut rest = &moving[..];
        while datagrams.len() < most && !(rest.is_empty() && crowd.is_empty() && self.received_told == header.received)
        {
            if sections.len() <= SECTION_BYTES_BESIDE_A_CROWD
                && let Some(states) = crowd.pack(&mut self.known, scene)
            {
                carom_proto::Version::NEWEST.append_sections(&[Section::Rounded(states)], sections);
            }
            let states = rest.iter().map(|&slot| &scene.sightings.of(slot).encoded);
            rest = &rest[datagrams.push((), |out| append_update(header, states, sections, out))..];
            sections.clear();
            self.received_told = header.received;
        }
        self.next_turn = rest.first().copied().unwrap_or_default();
    }

    /// Takes a body as told of, since the reply to its spawn has done that.
    pub fn introduce(&mut self, body: Handle) {
        self.known.introduce(body);
    }

    /// Follows a round in which others were sent news, and this client none.
    pub fn sit_out(&mut self, sightings: &Sightings, own: &[Handle]) {
        let mut slots = Slots::default();
        own.iter().for_each(|&body| slots.add(body));
        self.known.note_changes(sightings, &slots);
    }
}
