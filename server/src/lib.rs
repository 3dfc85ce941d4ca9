//! An authoritative 2D collision server for multiplayer games, over QUIC.
//!
//! The `carom-server` program is this library with [`ops`] around it. To run one inside a program of your own:
//!
//! ```no_run
//! use std::sync::Arc;
//! use carom_server::{Levels, Options, Server, ops::Certificates};
//!
//! # async fn serve() -> Result<(), Box<dyn std::error::Error>> {
//! let certificates = Arc::new(Certificates::generate()?);
//! let options = Options::new(certificates.clone(), Levels::open(Some("arena.tmx"), None, None)?);
//! let server = Server::bind("127.0.0.1:4747".parse()?, options)?;
//! println!("serving on {} as {}", server.local_addr(), certificates.sha256());
//! # Ok(())
//! # }
//! ```

#![forbid(unsafe_code)]

mod access;
mod admission;
mod connection;
mod datagrams;
mod directory;
mod error;
mod levels;
mod mailbox;
mod measure;
pub mod ops;
mod options;
mod outgoing;
mod recording;
mod room;
mod server;
mod settings;
mod simulation;
mod transport;

pub use access::{Grant, Verifier};
pub use directory::RoomSummary;
pub use error::Error;
pub use levels::{Levels, stage_of};
pub use measure::{Measure, Observer};
pub use options::Options;
pub use recording::{Replay, ReplayError};
pub use server::Server;
pub use settings::{Limits, PlayerRules, RoomSettings, SpawnPlace};
// For the `carom` program, which names this crate's exact version.
#[doc(hidden)]
pub use {
    levels::load_stage,
    room::profile::{phase_names, phases_of},
    simulation::Simulation,
};
