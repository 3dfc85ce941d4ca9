//! A room with its clock, and clients that keep what they hear.

use std::collections::HashSet;
use std::io::Cursor;
use std::sync::mpsc;
use std::time::Instant;

use bytes::Bytes;
use carom_room::carom_core::{BodyDef, Contact, Handle, Shape, Vec2};
use carom_room::wire::{self, Command, Pair, Place, Recipient, Reply, Request};
use carom_room::{Event, Fault, Join, LocalClient, Replay, Room, Setup, SpawnPlace, Stage, Stopwatch, Tick};

pub fn small_box() -> BodyDef {
    BodyDef::new(Shape::rect(10.0, 10.0), [0.0, 0.0])
}

pub struct Bed {
    pub room: Room,
    pub now: Instant,
    /// One that has left is `None`.
    clients: Vec<Option<Client>>,
    recording: mpsc::Receiver<Bytes>,
}

/// Names a client of a [`Bed`].
#[derive(Clone, Copy, Debug)]
pub struct Who(usize);

pub struct Client {
    pub link: LocalClient,
    pub ticks: Vec<Tick>,
    pub messages: Vec<String>,
    pub closed: Option<Fault>,
    touching: HashSet<Pair>,
}

impl Bed {
    pub fn open(stage: impl Into<Stage>, adjust: impl FnOnce(&mut Setup)) -> Result<Self, Fault> {
        let (mut setup, (sink, recording), now) = (Setup::new("main", stage), mpsc::channel(), Instant::now());
        setup.recording = Some(Box::new(sink));
        setup.seed = Some(1);
        setup.settings.players.spawn_at = vec![SpawnPlace::Anywhere];
        setup.settings.players.respawn_ms = 0;
        adjust(&mut setup);
        Ok(Self { room: Room::open(setup, now)?, now, clients: Vec::new(), recording })
    }

    pub fn try_join(&mut self, join: Join) -> Result<Who, Fault> {
        let link = LocalClient::join(&mut self.room, join, self.now)?;
        let (ticks, messages, closed, touching) = Default::default();
        self.clients.push(Some(Client { link, ticks, messages, closed, touching }));
        self.listen();
        Ok(Who(self.clients.len() - 1))
    }

    pub fn player(&mut self, name: &str) -> Who {
        self.try_join(Join::player("main").name(name)).unwrap()
    }

    pub fn backend(&mut self) -> Who {
        self.try_join(Join::backend("main")).unwrap()
    }

    pub fn leave(&mut self, who: Who) {
        self.clients[who.0] = None;
        self.room.update(self.now);
    }

    pub fn lose(&mut self, who: Who) {
        self.clients[who.0].take().unwrap().link.vanish();
        self.room.update(self.now);
    }

    pub fn client(&mut self, who: Who) -> &mut Client {
        self.clients[who.0].as_mut().unwrap()
    }

    /// Has every client take its events, which must balance.
    pub fn listen(&mut self) {
        let pair = |contact: &Contact| wire::Contact::from(*contact).pair();
        for client in self.clients.iter_mut().flatten() {
            while let Some(event) = client.link.poll(self.now) {
                match event {
                    Event::Tick(tick) => {
                        assert!(tick.entered.iter().all(|enter| client.touching.insert(pair(enter))), "{tick:?}");
                        assert!(tick.exited.iter().all(|exit| client.touching.remove(&pair(exit))), "{tick:?}");
                        client.ticks.push(tick);
                    }
                    Event::Message(message) => client.messages.push(String::from_utf8(message.data.into()).unwrap()),
                    Event::Closed(fault) => client.closed = Some(fault),
                    _ => {}
                }
            }
        }
    }

    pub fn run(&mut self, ticks: u64) {
        for _ in 0..ticks {
            self.now = self.room.next_update();
            self.room.update(self.now);
            self.listen();
        }
    }

    /// Makes a move in each of so many ticks, and then lets the last arrive.
    pub fn walk(&mut self, who: Who, body: Handle, by: [f32; 2], ticks: u64) {
        for _ in 0..ticks {
            let now = self.now;
            self.client(who).link.move_by(body, by, now).unwrap();
            self.run(1);
        }
        self.run(4);
    }

    /// Waits for the answer, ticking only if the request has to wait for its quota.
    pub fn ask(&mut self, who: Who, request: Request) -> Result<Reply, Fault> {
        let now = self.now;
        self.client(who).link.request(request, now);
        self.room.update(now);
        for _ in 0..4 {
            let now = self.now;
            if let Some(reply) = self.client(who).link.poll_reply(now) {
                self.listen();
                return reply;
            }
            self.run(1);
        }
        panic!("no answer came");
    }

    pub fn command(&mut self, who: Who, command: Command) -> Result<Reply, Fault> {
        self.ask(who, Request::Command(command))
    }

    pub fn say(&mut self, who: Who, text: &'static str) -> Result<Reply, Fault> {
        self.ask(who, Request::Send { to: Recipient::Backends, data: text.into() })
    }

    pub fn spawn(&mut self, who: Who, def: &BodyDef, place: Place) -> Result<Handle, Fault> {
        let Reply::Spawned(info) = self.ask(who, Request::spawn(def, place))? else { panic!() };
        Ok(info.state.body.into())
    }

    /// The bodies that a client believes to be its own.
    pub fn own_bodies(&mut self, who: Who) -> Vec<Handle> {
        self.client(who).link.mirror().unwrap().own_bodies().map(|body| body.handle()).collect()
    }

    pub fn sees(&mut self, who: Who, body: Handle) -> bool {
        self.client(who).link.mirror().unwrap().body(body).is_some()
    }

    pub fn position(&self, body: Handle) -> Vec2 {
        self.room.world().pose(body).unwrap().at
    }

    /// Checks that the recording, with no game logic, comes to the room's own world.
    pub fn assert_replays(mut self) {
        self.run(1);
        let (hash, file) =
            (self.room.world().hash(), Cursor::new(self.recording.try_iter().flatten().collect::<Vec<_>>()));
        let mut replay = Replay::new(file, Stopwatch::default()).unwrap();
        let mut hashes = Vec::new();
        while replay.next_tick().unwrap().is_some() {
            hashes.push(replay.world().hash());
        }
        assert_eq!((hashes.last(), replay.is_cut_short()), (Some(&hash), false));
    }
}
