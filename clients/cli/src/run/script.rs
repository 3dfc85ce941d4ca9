//! Runs a script's commands, one at a time.

use std::collections::BTreeMap;

use carom_proto::Stage;
use carom_proto::wire::{
    Attachment, BodyOption, Command, Control, Flight, Handle, Path, Pose, Recipient, Reply, Request, Response, Step,
    Switch, TileEdit, Waypoint, Who, WorldSettings,
};

use super::answer::{self, Answer};
use super::door::Door;
use super::failure::Failure;
use super::level_names::LevelNames;
use super::names::{BodyNames, Names, lattice_of};
use super::op::{self, Op};
use super::queries::only;
use super::setup::{Setup, bits};

pub struct Script {
    pub(super) door: Door,
    pub(super) names: Names,
    /// It is open until a command other than set-up has succeeded.
    setup: Option<Setup>,
    history: u32,
    /// The kinds that the set-up gave characters to.
    pub(super) legend: BTreeMap<char, op::Kind>,
    /// The ids that the set-up gave, which hold in any snapshot.
    set_up_names: LevelNames,
    saved: Option<(BodyNames, LevelNames)>,
}

impl Script {
    pub fn new(door: Door, stage: Stage, settings: WorldSettings) -> Self {
        Self { setup: Some(Setup::new(stage, settings)), ..Self::in_live_room(door, Stage::default(), settings) }
    }

    pub fn in_live_room(door: Door, stage: Stage, settings: WorldSettings) -> Self {
        let (legend, set_up_names, saved) = Default::default();
        Self { door, names: Names::new(stage), setup: None, history: settings.history, legend, set_up_names, saved }
    }

    pub fn run(&mut self, op: Op) -> Result<Answer, Failure> {
        match op {
            Op::World(world) => self.setup()?.world(&world)?,
            Op::Tiles(tiles) => {
                self.setup()?.tiles(&tiles)?;
                self.legend = tiles.kinds;
            }
            Op::Static(def) => {
                let id = def.id.clone();
                self.setup()?;
                self.check_unused(&id)?;
                let index = self.setup()?.add_static(def)?;
                self.set_up_names.insert_static(id.clone(), index);
                self.names.level.insert_static(id, index);
            }
            op => {
                self.make_world()?;
                if !matches!(op, Op::Move(_) | Op::Place { .. } | Op::Get { .. }) {
                    self.follow_level()?;
                }
                let answer = self.run_in_world(op)?;
                self.setup = None;
                return Ok(answer);
            }
        }
        Ok(Answer::Nothing {})
    }

    /// Whether there is a server to wait for, and the set-up is over, which depends on each line's outcome.
    pub(super) fn can_pipeline(&self) -> bool {
        self.setup.is_none() && matches!(self.door, Door::Remote { .. })
    }

    fn setup(&mut self) -> Result<&mut Setup, Failure> {
        let late =
            || Failure::bad_command("set-up must come before any other command, and a live room has had its own");
        self.setup.as_mut().ok_or_else(late)
    }

    /// A live room's level may have been reloaded, and another backend may have added a chunk that brought kinds.
    fn follow_level(&mut self) -> Result<(), Failure> {
        if self.door.live_room().is_some() {
            self.fetch_lattice()?;
        }
        if let Some((stage, _)) = self.door.live_room() {
            self.names.stage = stage;
        }
        Ok(())
    }

    fn make_world(&mut self) -> Result<(), Failure> {
        if let Some(setup) = self.setup.as_mut().filter(|setup| setup.has_changed) {
            (self.names.stage, self.history) = (setup.stage(), setup.settings.history);
            self.names.lattice = lattice_of(&self.names.stage);
            self.door.set_up(&self.names.stage, setup.settings)?;
            carom_room::add_lifts(&self.names.stage, setup.settings.rate, |command| {
                self.door.ask(Request::Command(command))
            })?;
            setup.has_changed = false;
        }
        Ok(())
    }

    fn run_in_world(&mut self, op: Op) -> Result<Answer, Failure> {
        match op {
            Op::Step {} => return self.step(),
            Op::News {} => return Ok(answer::news(self.door.take_news()?)),
            Op::Add(add) => self.add(*add)?,
            Op::Set(set) => self.set(&set)?,
            Op::Filter { id, layer, mask, group } => self.filter(&id, [layer, mask, group])?,
            Op::Remove { id } => {
                let body = self.names.body(&id)?;
                self.command(Command::Remove(vec![body]))?;
                self.note_removed(body);
            }
            Op::AddStatic(def) => self.add_static(&def)?,
            Op::RemoveStatic { id } => self.remove_static(&id)?,
            Op::AddChunk(chunk) => self.add_chunk(chunk)?,
            Op::RemoveChunk { id } => self.remove_chunk(&id)?,
            Op::Save {} => {
                self.command(Command::Save)?;
                self.saved = Some((self.names.bodies.clone(), self.names.level.clone()));
            }
            Op::Restore {} => {
                let saved = self.saved.clone().ok_or_else(|| Failure::bad_command("nothing has been saved"))?;
                self.command(Command::Restore)?;
                (self.names.bodies, self.names.level) = saved;
                self.fetch_lattice()?;
            }
            Op::Load { snapshot, ids, migrate } => return self.load(&snapshot, ids, migrate),
            op => match self.request_for(&op)? {
                Some(request) => drop(self.door.ask(request)?),
                None => return self.query(op),
            },
        }
        Ok(Answer::Nothing {})
    }

    fn load(&mut self, snapshot: &str, mut ids: BTreeMap<String, String>, migrate: bool) -> Result<Answer, Failure> {
        let level = self.names.level.import(&self.set_up_names, &mut ids);
        let (bodies, snapshot) = (BodyNames::import(ids)?, from_hex(snapshot)?.into());
        let reply = self.command(if migrate { Command::Migrate(snapshot) } else { Command::Load(snapshot) })?;
        (self.names.bodies, self.names.level) = (bodies, level);
        self.fetch_lattice()?;
        Ok(if let Reply::Migrated(report) = reply { Answer::Migrated(report) } else { Answer::Nothing {} })
    }

    /// The request for a command that is no more than that, and has nothing to say.
    pub(super) fn request_for(&mut self, op: &Op) -> Result<Option<Request>, Failure> {
        let command = match *op {
            Op::Move(ref motion) => Command::Move(vec![(self.names.body(&motion.id)?, motion.to_wire())]),
            Op::Place { ref id, at, angle: None } => Command::Place(vec![(self.names.body(id)?, at)]),
            Op::Place { ref id, at, angle: Some(angle) } => {
                Command::PlacePose(vec![(self.names.body(id)?, Pose { at, angle })])
            }
            Op::Path { ref id, ref points, repeats } => {
                let point = |&op::Waypoint { at, angle, ticks }| Waypoint { at, angle, ticks: ticks.0 };
                Command::SetPath(vec![(
                    self.names.body(id)?,
                    Path { points: points.iter().map(point).collect(), repeats },
                )])
            }
            Op::Shape { ref id, ref shape } => Command::SetShape(vec![(self.names.body(id)?, shape.clone())]),
            Op::User { ref id, user } => Command::SetUser(vec![(self.names.body(id)?, user.0)]),
            Op::Data { ref id, ref text, ref hex } => {
                Command::SetData(vec![(self.names.body(id)?, bytes_of(text.as_deref(), hex.as_deref())?.into())])
            }
            Op::Attach { ref id, ref to, at, angle } => {
                let attachment = Attachment { parent: self.names.body(to)?, offset: Pose { at, angle } };
                Command::Attach(vec![(self.names.body(id)?, attachment)])
            }
            Op::SetWorld { gravity } => Command::SetGravity(gravity),
            Op::Detach { ref id } => Command::Detach(vec![self.names.body(id)?]),
            Op::Velocity { ref id, velocity, spin } => {
                let body = self.names.body(id)?;
                let now = self.state(body)?.flight.unwrap_or_default();
                Command::SetVelocity(vec![(
                    body,
                    Flight { velocity: velocity.unwrap_or(now.velocity), spin: spin.unwrap_or(now.spin) },
                )])
            }
            Op::Impulse { ref id, impulse } => Command::Impulse(vec![(self.names.body(id)?, impulse)]),
            Op::SetTile { cell, ref kind } => {
                Command::SetTile(vec![TileEdit { cell: cell.map(|whole| whole.0), kind: self.names.kind(kind)? }])
            }
            Op::Switch { ref id, on } => {
                Command::Switch(self.names.statics(id)?.into_iter().map(|id| Switch { id, on }).collect())
            }
            _ => return self.room_request_for(op),
        };
        Ok(Some(Request::Command(command)))
    }

    fn room_request_for(&self, op: &Op) -> Result<Option<Request>, Failure> {
        let request = match *op {
            Op::Give { ref id, to } => Request::Give { body: self.names.body(id)?, to: to.unwrap_or_default().0 },
            Op::SeeFrom { member, ref ids } => {
                let bodies = ids.iter().map(|id| self.names.body(id)).collect::<Result<_, _>>()?;
                Request::SeeFrom { member: member.0, bodies }
            }
            Op::Launch { ref id, speed } => Request::Launch { body: self.names.body(id)?, speed },
            Op::Exempt { ref id, exempt } => Request::Exempt { body: self.names.body(id)?, exempt },
            Op::Pause { paused } => Request::Pause(paused),
            Op::Kick { member, ref reason } => {
                Request::Control(Control::Kick { who: Who::Member(member.0), reason: reason.clone() })
            }
            Op::Ban { ref player, seconds, ref reason } => {
                Request::Control(Control::Ban { player: player.clone(), seconds: seconds.0, reason: reason.clone() })
            }
            Op::Close { ref reason } => Request::Control(Control::Close { reason: reason.clone() }),
            Op::Send { to, ref text, ref hex } => {
                let data = bytes_of(text.as_deref(), hex.as_deref())?;
                Request::Send { to: to.map_or(Recipient::Everyone, |to| Recipient::Member(to.0)), data: data.into() }
            }
            _ => return Ok(None),
        };
        if self.door.live_room().is_none() {
            return Err(Failure::bad_command("this needs a live room: use --connect and --room"));
        }
        Ok(Some(request))
    }

    pub(super) fn command(&mut self, command: Command) -> Result<Reply, Failure> {
        self.door.ask(Request::Command(command))
    }

    fn add(&mut self, add: op::Add) -> Result<(), Failure> {
        let command = self.command_to_add(&add)?;
        let reply = self.command(command)?;
        self.note_added(add.id, reply)
    }

    pub(super) fn command_to_add(&mut self, add: &op::Add) -> Result<Command, Failure> {
        let def = add.to_core()?;
        self.check_unused(&add.id)?;
        Ok(Command::add([&def]))
    }

    pub(super) fn note_added(&mut self, id: String, reply: Reply) -> Result<(), Failure> {
        let Reply::Added(bodies) = reply else { return Err(Failure::unexpected()) };
        self.names.bodies.insert(id, only(bodies)?);
        Ok(())
    }

    pub(super) fn note_removed(&mut self, body: Handle) {
        self.names.bodies.removed(body, self.history);
    }

    fn set(&mut self, set: &op::Set) -> Result<(), Failure> {
        let (body, mut options) = (self.names.body(&set.id)?, set.body.options(&set.material)?);
        if set.body.solid == Some(false) && self.definition(body)?.response == Response::Solid {
            // First, so that a response which is given replaces it.
            options.insert(0, BodyOption::Response(Response::Slide));
        }
        self.command(Command::Set(body, options)).map(drop)
    }

    pub(super) fn check_unused(&mut self, id: &str) -> Result<(), Failure> {
        let is_body = match self.names.bodies.get(id).map(|body| self.state(body)) {
            Some(Err(Failure::Fatal(fault))) => return Err(Failure::Fatal(fault)),
            state => matches!(state, Some(Ok(_))),
        };
        if is_body || self.names.level.is_used(id) {
            Err(Failure::bad_command(format!("the id {id:?} is in use")))
        } else {
            Ok(())
        }
    }

    fn filter(&mut self, id: &str, [layer, mask, group]: [op::Bits; 3]) -> Result<(), Failure> {
        let body = self.names.body(id)?;
        let old = self.definition(body)?;
        self.command(Command::SetFilter(vec![(body, [bits(layer, old.layer), bits(mask, old.mask)])]))?;
        group.map_or(Ok(()), |group| self.command(Command::SetGroup(vec![(body, group.0)])).map(drop))
    }

    fn step(&mut self) -> Result<Answer, Failure> {
        let step = Request::Step(Step { stayed: true, moved: true });
        let Reply::Report(report) = self.door.ask(step)? else { return Err(Failure::unexpected()) };
        let answer = self.names.step(&report);
        self.names.bodies.stepped();
        self.names.level.stepped();
        Ok(answer)
    }
}

fn bytes_of(text: Option<&str>, hex: Option<&str>) -> Result<Vec<u8>, Failure> {
    match (text, hex) {
        (Some(text), None) => Ok(text.into()),
        (None, Some(hex)) => from_hex(hex),
        _ => Err(Failure::bad_command("give either `text` or `hex`")),
    }
}

fn from_hex(text: &str) -> Result<Vec<u8>, Failure> {
    hex::decode(text).map_err(|error| Failure::bad_command(format!("that is not hexadecimal: {error}")))
}
