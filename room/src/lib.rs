//! One world under authority: its members, who owns what, their budgets, what each is told, its recording and its game.
//!
//! A [`Room`] owns no socket, runtime or clock. `carom-server` puts QUIC around it. A test, or a player who hosts, gives
//! it the time and joins it from the same process:
//!
//! ```
//! use carom_room::carom_core::{BodyDef, Level, Shape};
//! use carom_room::{Context, Fault, GameLogic, Join, LocalClient, MemberInfo, Room, Setup};
//!
//! /// Gives everyone a body.
//! struct Rules;
//!
//! impl GameLogic for Rules {
//!     fn join(&mut self, room: &mut Context, member: &MemberInfo) -> Result<(), Fault> {
//!         let hero = room.add(&BodyDef::new(Shape::circle(6.0), [0.0, 0.0]))?;
//!         room.give(hero, member.id)
//!     }
//! }
//!
//! # fn play(mut now: std::time::Instant) -> Result<(), Fault> {
//! let mut setup = Setup::new("main", Level::default());
//! setup.logic = Some(Box::new(Rules));
//! let mut room = Room::open(setup, now)?;
//! let mut player = LocalClient::join(&mut room, Join::player("main"), now)?;
//! let hero = player.mirror().unwrap().own_bodies().next().unwrap().handle();
//!
//! player.move_by(hero, [3.0, 0.0], now)?;
//! for _ in 0..5 {
//!     now = room.next_update();
//!     room.update(now);
//! }
//! assert_eq!(room.world().pose(hero)?.at.x, 3.0);
//! # Ok(())
//! # }
//! # play(std::time::Instant::now()).unwrap();
//! ```
//!
//! `examples/coins` is a whole small game.

#![forbid(unsafe_code)]

mod applicant;
mod bans;
mod game;
mod interest;
// In a browser a room can make no `Instant`, and a session has one of its own.
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
mod local;
mod logic;
mod mailbox;
mod measure;
mod profile;
mod recording;
mod room;
mod save;
mod settings;
mod setup;
mod simulation;
mod stage;

pub use applicant::Applicant;
pub use bans::Bans;
pub use carom_core;
pub use carom_proto::client::{Event, Join, Mirror, MirrorBody, Stats, Tick};
pub use carom_proto::{Code, Fault, Role, Stage, wire};
pub use interest::open_contacts;
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub use local::LocalClient;
pub use logic::{GameLogic, MemberInfo};
pub use mailbox::{Mailbox, Outgoing, Port};
pub use measure::{Measure, Observer, RoomSummary};
pub use profile::{Stopwatch, phase_names, phases_of};
pub use recording::{Bookmark, RecordingSink, Replay, ReplayError};
pub use room::{Context, Leftover, Room, Thread};
pub use save::{Save, SaveStore};
pub use settings::{MemberLimits, PlayerRules, RoomSettings, SpawnPlace};
pub use setup::{LevelFinder, Setup};
pub use simulation::Simulation;
pub use stage::{add_lifts, stage_of};
