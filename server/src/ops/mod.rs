//! What operators need around the rooms: settings, certificates, tokens, HTTP, metrics, logs and fleets.
//!
//! A [`Config`] is checked and loaded into a [`Setup`], which starts a [`Service`].

mod agones;
mod arguments;
mod certificates;
mod config;
mod error;
mod files;
mod http;
mod kernel;
mod level_notes;
mod logs;
mod maps;
mod metrics;
mod page;
mod ports;
mod program;
mod routes;
mod service;
mod signals;
mod tokens;
mod viewer;

pub use certificates::Certificates;
pub use config::Config;
pub use error::Error;
#[doc(hidden)]
pub use program::main;
pub use service::{Service, Setup};
pub use tokens::{Claims, Keys};
pub use viewer::Viewer;
