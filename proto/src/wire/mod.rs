//! Every type that crosses the wire, encoded with postcard.
//!
//! These are apart from the core's types so that the core can change while the bytes cannot. The order of fields and
//! variants *is* the format: a field is never added. New data is a variant at the end of [`Section`], [`Request`],
//! [`Command`], [`Query`], [`Reply`], [`BodyOption`], [`ServerMessage`] or a datagram, and needs no new version.

mod body;
mod chunk;
mod command;
mod control;
mod fall;
mod fault;
mod level;
mod message;
mod options;
mod path;
mod query;
mod record;
mod request;
mod roles;
mod rounded;
mod section;
mod stream;

pub use body::*;
pub use chunk::*;
pub use command::*;
pub use control::*;
pub use fall::*;
pub use fault::*;
pub use level::*;
pub use message::*;
pub use options::*;
pub use path::*;
pub use query::*;
pub use record::*;
pub use request::*;
pub use rounded::*;
pub use section::*;
pub use stream::*;
