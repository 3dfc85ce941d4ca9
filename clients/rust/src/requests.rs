//! The commonest requests, in the core's own types. [`Client::request`] takes all the others.

use bytes::Bytes;
use carom_core::{
    BodyDef, CastHit, ChunkId, Handle, Overlap, Pose, Shape, Snapshot, StaticDef, StaticId, Vec2, Waypoint,
};

use crate::wire::{
    BodyOption, Command, Control, Filter, Footing, Found, MemberId, Migration, Path, Probe, Query, Reply, Report,
    Request, Section, Shot, Step, Want,
};
use crate::{Client, Pending, Place, Recipient, Stage};

impl Client {
    /// Players: makes a body of their own, which can be moved as soon as the answer comes.
    pub fn spawn(&self, def: &BodyDef, place: Place) -> Pending<Handle> {
        self.ask(Request::spawn(def, place), spawned)
    }

    /// Players: fires a bullet from one of their bodies at the view time, so that it hits what they aimed at as drawn.
    ///
    /// The server flies it at `velocity`, in units a second, until it hits. The player then removes it.
    pub fn fire(&self, bullet: &BodyDef, from: Handle, velocity: impl Into<Vec2>) -> Pending<Handle> {
        let shot =
            Shot { def: bullet.into(), from: from.into(), velocity: velocity.into().into(), time: self.view_time() };
        self.ask(Request::Fire(shot), spawned)
    }

    /// Backends: adds a body.
    pub fn add(&self, def: &BodyDef) -> Pending<Handle> {
        self.ask(Request::Command(Command::add([def])), |reply, _| match reply {
            Reply::Added(bodies) => bodies.first().map(|&body| body.into()),
            _ => None,
        })
    }

    /// What these bodies are, with every option that the server and this release both know.
    pub fn definitions(&self, bodies: &[Handle]) -> Pending<Vec<BodyDef>> {
        let query = Query::Definitions(bodies.iter().map(|&body| body.into()).collect());
        self.ask(Request::Query(query), |reply, sections| match reply {
            Reply::Definitions(defs) => Section::complete_bodies(&defs, sections).ok(),
            _ => None,
        })
    }

    /// Changes the world. A player may remove, reshape and label the bodies that it spawned.
    pub fn command(&self, command: Command) -> Pending<()> {
        self.ask(Request::Command(command), |_, _| Some(()))
    }

    /// Backends: changes these options of a body, and leaves the rest.
    pub fn set(&self, body: Handle, options: impl IntoIterator<Item = BodyOption>) -> Pending<()> {
        self.command(Command::Set(body.into(), options.into_iter().collect()))
    }

    /// What a body stands on and the wall that it hit, as the server has them.
    pub fn footing(&self, body: Handle) -> Pending<Footing> {
        self.ask(Request::Query(Query::Footing(vec![body.into()])), |reply, _| match reply {
            Reply::Footing(mut all) => all.pop(),
            _ => None,
        })
    }

    /// Backends: adds a static.
    pub fn add_static(&self, def: &StaticDef) -> Pending<StaticId> {
        self.ask(Request::Command(Command::add_statics(std::slice::from_ref(def))), |reply, _| match reply {
            Reply::AddedStatics(ids) => ids.first().copied().map(StaticId),
            _ => None,
        })
    }

    /// Backends: removes a static, whether it was added or is of the level or of a chunk.
    pub fn remove_static(&self, id: StaticId) -> Pending<()> {
        self.command(Command::RemoveStatic(vec![id.0]))
    }

    /// Backends: adds a level as a chunk, which each client is sent when it comes near.
    pub fn add_chunk(&self, stage: &Stage, at: impl Into<Vec2>) -> Pending<ChunkId> {
        self.ask(Request::Command(Command::add_chunk(stage, at)), |reply, _| match reply {
            Reply::AddedChunk(chunk) => Some(ChunkId(chunk.id)),
            _ => None,
        })
    }

    /// Backends: removes a chunk.
    pub fn remove_chunk(&self, id: ChunkId) -> Pending<()> {
        self.command(Command::RemoveChunk(id.0))
    }

    /// Backends: restores a snapshot that may be of another level or other settings.
    pub fn migrate(&self, snapshot: &Snapshot) -> Pending<Migration> {
        self.ask(Request::Command(Command::Migrate(snapshot.to_bytes().into())), |reply, _| match reply {
            Reply::Migrated(report) => Some(report),
            _ => None,
        })
    }

    /// Backends: has a solid body follow a path from where it is, which every client then predicts exactly.
    pub fn set_path(&self, body: Handle, points: &[Waypoint], repeats: bool) -> Pending<()> {
        self.command(Command::SetPath(vec![(body.into(), Path::new(points.iter().copied(), repeats))]))
    }

    /// Backends: replaces the game's own data on a body. Whoever sees the body has it as `MirrorBody::data`.
    pub fn set_data(&self, body: Handle, data: &[u8]) -> Pending<()> {
        self.command(Command::SetData(vec![(body.into(), data.to_vec().into())]))
    }

    /// Backends: hands a body to a member, or with zero takes it back.
    pub fn give(&self, body: Handle, to: MemberId) -> Pending<()> {
        self.ask(Request::Give { body: body.into(), to }, |_, _| Some(()))
    }

    /// Backends: kicks, bans, or closes the room.
    pub fn control(&self, control: Control) -> Pending<()> {
        self.ask(Request::Control(control), |_, _| Some(()))
    }

    /// Backends: lets a player see and query around at most 64 bodies that it does not own, in place of those before.
    pub fn see_from(&self, member: MemberId, bodies: &[Handle]) -> Pending<()> {
        self.ask(Request::SeeFrom { member, bodies: bodies.iter().map(|&body| body.into()).collect() }, |_, _| Some(()))
    }

    /// Backends: lets a player's body start an arc of the fall rule at this speed, as from a spring.
    pub fn launch(&self, body: Handle, speed: f32) -> Pending<()> {
        self.ask(Request::Launch { body: body.into(), speed }, |_, _| Some(()))
    }

    /// Backends: frees a body from the fall rule, or puts it back under it.
    pub fn exempt(&self, body: Handle, exempt: bool) -> Pending<()> {
        self.ask(Request::Exempt { body: body.into(), exempt }, |_, _| Some(()))
    }

    /// Backends: steps a paused room, or waits for a running room's next tick.
    pub fn step(&self) -> Pending<Report> {
        self.ask(Request::Step(Step { stayed: true, moved: true }), |reply, _| match reply {
            Reply::Report(report) => Some(report),
            _ => None,
        })
    }

    /// Sends a game message. A player can send only to [`Recipient::Backends`].
    pub fn send(&self, to: Recipient, data: impl Into<Bytes>) -> Pending<()> {
        self.ask(Request::Send { to, data: data.into() }, |_, _| Some(()))
    }

    /// Sends a game message to the backends, and says whether any, or the room's game logic, was there to get it.
    pub fn tell_backends(&self, data: impl Into<Bytes>) -> Pending<bool> {
        let request = Request::Send { to: Recipient::Backends, data: data.into() };
        self.ask(request, |_, sections| Some(!sections.contains(&Section::Unheard)))
    }

    /// A filter that sees other bodies where this client is drawing them now, for lag compensation.
    #[doc(alias = "lag compensation")]
    pub fn as_seen(&self) -> Filter {
        Filter { time: Some(self.view_time()), ..Filter::default() }
    }

    /// Has the server find the first thing on a ray.
    #[doc(alias = "raycast", alias = "hitscan")]
    pub fn ray(&self, from: impl Into<Vec2>, to: impl Into<Vec2>, filter: Filter) -> Pending<Option<CastHit>> {
        let ray = Probe::Ray { from: from.into().into(), to: to.into().into(), want: Want::First };
        self.ask(Request::Query(Query::Probe(filter, vec![ray])), |reply, _| match only(reply)? {
            Found::Hits(hits) => Some(hits.first().map(|&hit| hit.into())),
            _ => None,
        })
    }

    /// Has the server find what a shape overlaps.
    pub fn overlap(&self, shape: &Shape, pose: impl Into<Pose>, filter: Filter) -> Pending<Vec<Overlap>> {
        let overlap = Probe::Overlap { shape: shape.into(), pose: pose.into().into(), want: Want::All };
        self.ask(Request::Query(Query::Probe(filter, vec![overlap])), |reply, _| match only(reply)? {
            Found::Overlaps(found) => Some(found.into_iter().map(Into::into).collect()),
            _ => None,
        })
    }
}

fn spawned(reply: Reply, _: &[Section]) -> Option<Handle> {
    if let Reply::Spawned(info) = reply { Some(info.state.body.into()) } else { None }
}

fn only(reply: Reply) -> Option<Found> {
    if let Reply::Found(mut found) = reply { found.pop() } else { None }
}
