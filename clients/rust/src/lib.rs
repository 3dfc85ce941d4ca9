//! A game's client for a Carom server.
//!
//! It keeps a mirror of what is in sight, predicts its own bodies with the server's very code, interpolates the
//! others, and reconnects by itself. One [`Client`] serves both async code and a game loop that polls once a frame:
//!
//! ```no_run
//! use carom_client::carom_core::{BodyDef, Move, Shape};
//! use carom_client::{Client, Event, Join, Options, Place, Trust};
//!
//! # fn main() -> Result<(), carom_client::Fault> {
//! # let hash = "";
//! let client = Client::start(Options::new("127.0.0.1:4747", Trust::pinned(hash)?, Join::player("main")));
//! let hero = client.spawn(&BodyDef::new(Shape::rect(12.0, 14.0), [0.0, 0.0]), Place::Any).wait()?;
//! loop {
//!     while let Some(event) = client.poll() {
//!         if let Event::Tick(tick) = event {
//!             tick.entered.iter().for_each(|contact| println!("{contact:?}"));
//!         }
//!     }
//!     let predicted = client.move_by(hero, Move::new([2.0, 0.0]))?;
//!     println!("the hero is at {:?}", predicted.at);
//!     std::thread::sleep(std::time::Duration::from_millis(16));
//! }
//! # }
//! ```

#![forbid(unsafe_code)]

mod client;
mod dial;
mod driver;
mod options;
mod pending;
mod plain_socket;
mod requests;
mod shared;
mod simulated;
mod trust;

pub use carom_core;
pub use carom_proto::client::{Event, Join, LevelCache, Mirror, MirrorBody, Stats, Tick};
pub use carom_proto::quic::Congestion;
pub use carom_proto::wire::{self, Place, Recipient};
pub use carom_proto::{Code, Fault, Role, Stage};
pub use client::Client;
pub use options::Options;
pub use pending::Pending;
pub use simulated::SimulatedLink;
pub use trust::Trust;
