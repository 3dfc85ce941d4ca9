//! One world under authority: its members, who owns what, their budgets, what each is told, and its recording.
//!
//! A [`Room`] owns no socket, runtime or clock. `carom-server` puts QUIC around it.

#![forbid(unsafe_code)]

mod applicant;
mod game;
mod interest;
mod mailbox;
mod measure;
mod profile;
mod recording;
mod room;
mod settings;
mod setup;
mod simulation;
mod stage;

pub use applicant::Applicant;
pub use interest::open_contacts;
pub use mailbox::{Mailbox, Outgoing, Port};
pub use measure::{Measure, Observer, RoomSummary};
pub use profile::{Stopwatch, phase_names, phases_of};
pub use recording::{Bookmark, RecordingSink, Replay, ReplayError};
pub use room::{Leftover, Room, Thread};
pub use settings::{MemberLimits, PlayerRules, RoomSettings, SpawnPlace};
pub use setup::{LevelFinder, Setup};
pub use simulation::Simulation;
pub use stage::stage_of;
