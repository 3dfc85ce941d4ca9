//! An authoritative 2D collision server for multiplayer games, over QUIC, WebTransport and WebSocket.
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
//!
//! Such a program can turn off the default feature `ops`, which leaves only the certificates in that module.

#![forbid(unsafe_code)]

mod access;
mod admission;
mod connection;
mod directory;
mod error;
mod levels;
mod limits;
mod lobby;
#[cfg(feature = "ops")]
pub mod ops;
/// What every server needs of operations. The feature `ops` adds the rest.
#[cfg(not(feature = "ops"))]
pub mod ops {
    mod certificates;
    mod error;

    pub use certificates::Certificates;
    pub use error::Error;
}
mod options;
mod recorder;
mod replay;
mod saves;
mod seat;
mod server;
mod task;
mod transport;

pub use access::{Grant, Verifier};
pub use carom_room;
pub use carom_room::{Measure, Observer, PlayerRules, ReplayError, RoomSettings, RoomSummary, SpawnPlace, stage_of};
pub use error::Error;
pub use levels::Levels;
pub use limits::Limits;
pub use options::{LogicFactory, Options};
pub use replay::Replay;
pub use server::Server;
