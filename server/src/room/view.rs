//! Interest management: what one client can see, what it has been told, and what it must be told next.

use std::time::Instant;

use bytes::Bytes;
use carom_core::{Aabb, Events, Handle};
use carom_proto::server::Session;
use carom_proto::wire::{self, Batch, ServerDatagram, ServerMessage, State, Update, Watch};
use carom_proto::{MAX_DATAGRAM, frame};

use super::contacts::{Index, Told, bodies_of};
use super::game::Game;
use super::ledger::Marks;

/// A body that has been still for this many ticks has its state sent once more, reliably, and then no more.
const SETTLE_TICKS: u8 = 8;
const SETTLED: u8 = u8::MAX;
/// The most that the fields before an update's states can take.
const UPDATE_HEADER_BYTES: usize = 44;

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

/// What every viewer's batch is made from.
pub(super) struct Scene<'a> {
    game: &'a Game,
    /// The tick's events, or between ticks the last tick's.
    events: Option<&'a Events>,
    index: Option<Index<'a>>,
    is_paused: bool,
    /// What the viewer of the moment can see, in order.
    visible: Vec<Handle>,
    found: Vec<Handle>,
    sightings: Sightings,
}

/// Bodies' states, each worked out once however many viewers see it.
#[derive(Default)]
struct Sightings {
    /// For each slot, one more than its place in `all`, or zero.
    places: Vec<u32>,
    all: Vec<(State, Marks)>,
}

impl Sightings {
    fn get(&mut self, game: &Game, body: Handle) -> Option<(State, Marks)> {
        let slot = body.slot() as usize;
        self.places.resize(self.places.len().max(slot + 1), 0);
        if self.places[slot] == 0 {
            self.all.push(game.sighting(body)?);
            self.places[slot] = self.all.len() as u32;
        }
        Some(self.all[self.places[slot] as usize - 1])
    }
}

impl<'a> Scene<'a> {
    pub fn new(game: &'a Game, events: Option<&'a Events>, is_paused: bool) -> Self {
        let (index, visible, found, sightings) = Default::default();
        Self { game, events: events.or(game.last_events()), index, is_paused, visible, found, sightings }
    }

    /// Lists what a viewer can see, in order.
    fn look(&mut self, watch: &Watch, viewer: &Viewer) {
        let (world, visible) = (self.game.world(), &mut self.visible);
        visible.clear();
        match (viewer.range, watch.area.map(Aabb::from)) {
            _ if !watch.bodies && watch.events != wire::Events::Seen => {}
            (None, None) => visible.extend(world.handles()),
            (None, Some(area)) => world.bodies_in(area, visible),
            (Some(range), area) => {
                for sight in self.game.sights(viewer.own, range).filter_map(|sight| clip(sight, area)) {
                    world.bodies_in(sight, &mut self.found);
                    visible.extend(&self.found);
                }
            }
        }
        visible.extend(viewer.own);
        visible.sort_unstable();
        visible.dedup();
    }
}

fn clip(sight: Aabb, area: Option<Aabb>) -> Option<Aabb> {
    let Some(area) = area else { return Some(sight) };
    let min = [sight.min.x.max(area.min.x), sight.min.y.max(area.min.y)];
    sight.meets(&area).then(|| Aabb::new(min, [sight.max.x.min(area.max.x), sight.max.y.min(area.max.y)]))
}

/// Who is looking.
pub(super) struct Viewer<'a> {
    /// Its bodies, in order.
    pub own: &'a [Handle],
    /// How far it sees from them, if it is a player.
    pub range: Option<f32>,
    pub wants_datagrams: bool,
}

impl Viewer<'_> {
    fn owns(&self, body: Handle) -> bool {
        self.own.binary_search(&body).is_ok()
    }
}

/// A body that the client has been told of.
#[derive(Clone, Copy)]
struct Known {
    state: State,
    marks: Marks,
    /// For how many ticks it has been still, or [`SETTLED`].
    still: u8,
}

impl Known {
    fn body(&self) -> Handle {
        self.state.body.into()
    }
}

pub(super) struct View {
    pub watch: Watch,
    /// The game's timeline that the client is in step with, if it is.
    timeline: Option<u32>,
    /// In order.
    known: Vec<Known>,
    contacts: Told,
    /// The first body that the last tick's datagrams had no room for.
    next_turn: Handle,
    received_told: u64,
}

impl View {
    pub fn new(watch: Watch) -> Self {
        let (known, contacts) = (Vec::new(), Told::default());
        Self { watch, timeline: None, known, contacts, next_turn: Handle::NONE, received_told: 0 }
    }

    /// Forgets what the client was told, so that its next batch is a resync.
    pub fn forget(&mut self) {
        *self = Self::new(self.watch);
    }

    pub fn needs_resync(&self, game: &Game) -> bool {
        self.timeline != Some(game.timeline())
    }

    /// Makes what the client is to be sent now, and takes it as told.
    pub fn advance<'v>(&'v mut self, scene: &mut Scene, viewer: &Viewer) -> Parcel<'v> {
        let game = scene.game;
        let resync = self.needs_resync(game);
        if resync {
            self.forget();
            self.timeline = Some(game.timeline());
        }
        let mut batch = Batch { tick: game.world().tick(), resync, paused: scene.is_paused, ..Batch::default() };
        (batch.tiles, batch.statics) = game.level_changes(resync);
        scene.look(&self.watch, viewer);

        let ration = match viewer.range {
            _ if scene.is_paused => Ration::PAUSED,
            Some(_) => Ration::PLAYER,
            None => Ration::OBSERVER,
        };
        self.tell_bodies(scene, viewer, ration, &mut batch);
        self.tell_events(scene, viewer, &mut batch);

        let datagrams = if viewer.wants_datagrams { ration.datagrams } else { 0 };
        Parcel { batch, states: self.moving(viewer), datagrams, view: self }
    }

    fn tell_bodies(&mut self, scene: &mut Scene, viewer: &Viewer, ration: Ration, batch: &mut Batch) {
        let (game, bodies) = (scene.game, if self.watch.bodies { &scene.visible } else { viewer.own });
        let mut before = std::mem::replace(&mut self.known, Vec::with_capacity(bodies.len())).into_iter().peekable();
        let settle_ticks = if batch.paused { 0 } else { SETTLE_TICKS };
        for &body in bodies {
            batch.gone.extend(std::iter::from_fn(|| before.next_if(|old| old.body() < body)).map(|old| old.state.body));
            let Some((state, marks)) = scene.sightings.get(game, body) else { continue };
            let fits = viewer.owns(body) || batch.appeared.len() + batch.settled.len() < ration.reliable_bodies;
            let mut known = Known { state, marks, still: SETTLED };
            match before.next_if(|old| old.body() == body) {
                Some(old) if old.marks.edits == marks.edits || !fits => {
                    let has_stirred = old.state != state || (old.marks.moves != marks.moves && viewer.owns(body));
                    known.marks.edits = old.marks.edits;
                    known.still = if has_stirred { 0 } else { old.still + u8::from(old.still < SETTLE_TICKS) };
                    if (settle_ticks..SETTLED).contains(&known.still) && fits {
                        known.still = SETTLED;
                        batch.settled.push(state);
                    }
                }
                None if !fits => continue,
                _ => batch.appeared.extend(game.info(body)),
            }
            self.known.push(known);
        }
        batch.gone.extend(before.map(|old| old.state.body));
    }

    fn tell_events(&mut self, scene: &mut Scene, viewer: &Viewer, batch: &mut Batch) {
        let subjects = match self.watch.events {
            wire::Events::Own => viewer.own,
            wire::Events::Seen => &scene.visible,
            _ => &[],
        };
        let Some(events) = scene.events.filter(|_| !subjects.is_empty()) else {
            return self.contacts.advance(std::iter::empty(), batch);
        };
        let index = scene.index.get_or_insert_with(|| Index::new(events));
        // Of others' contacts, a player hears only when both bodies are in its sight.
        let is_visible = |body| scene.visible.binary_search(&body).is_ok();
        let is_allowed = |&(contact, _): &(&carom_core::Contact, bool)| {
            viewer.range.is_none()
                || bodies_of(contact).any(|body| viewer.owns(body))
                || bodies_of(contact).all(is_visible)
        };
        self.contacts.advance(index.contacts(subjects).filter(is_allowed), batch);
        if self.watch.hits && !batch.resync {
            batch.hits = index.hits(subjects);
        }
    }

    /// The states that are replaceable: the viewer's own, and then the others from whoever's turn it is.
    fn moving(&self, viewer: &Viewer) -> Vec<State> {
        let (served, waiting) = self.known.split_at(self.known.partition_point(|known| known.body() < self.next_turn));
        let moving = || waiting.iter().chain(served).filter(|known| known.still != SETTLED);
        let own = moving().filter(|known| viewer.owns(known.body()));
        own.chain(moving().filter(|known| !viewer.owns(known.body()))).map(|known| known.state).collect()
    }

    /// Takes a body as told of, since the reply to its spawn has done that.
    pub fn introduce(&mut self, game: &Game, body: Handle) {
        if let (Some((state, mut marks)), Err(at)) =
            (game.sighting(body), self.known.binary_search_by_key(&body, Known::body))
        {
            // It still appears in the next batch, like any other body.
            marks.edits = marks.edits.wrapping_sub(1);
            self.known.insert(at, Known { state, marks, still: SETTLED });
        }
    }
}

/// One tick's sending for one client, before it is numbered and encoded.
pub(super) struct Parcel<'v> {
    pub batch: Batch,
    states: Vec<State>,
    datagrams: usize,
    view: &'v mut View,
}

impl Parcel<'_> {
    /// Gives the framed batch and the datagrams.
    pub fn seal(self, session: &mut Session, now: Instant) -> (Bytes, Vec<Bytes>) {
        let Self { mut batch, states, datagrams: most, view } = self;
        (batch.number, batch.applied) = (session.next_batch(now), session.applied());
        let (number, tick, received, applied) = (batch.number, batch.tick, session.received(), batch.applied);

        let (mut rest, mut datagrams) = (&states[..], Vec::new());
        while datagrams.len() < most && (!rest.is_empty() || view.received_told != received) {
            let mut bytes = UPDATE_HEADER_BYTES;
            let fitting = rest.iter().take_while(|state| {
                bytes += frame::size(state);
                bytes <= MAX_DATAGRAM
            });
            let states: Vec<State> = fitting.copied().collect();
            (rest, view.received_told) = (&rest[states.len()..], received);
            datagrams.push(frame::encode(&ServerDatagram::Update(Update {
                batch: number,
                tick,
                received,
                applied,
                states,
            })));
        }
        view.next_turn = rest.first().map_or(Handle::NONE, |state| state.body.into());
        (frame::framed(&ServerMessage::Batch(batch)), datagrams)
    }
}
