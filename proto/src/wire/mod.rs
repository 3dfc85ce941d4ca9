//! Every type that crosses the wire, encoded with postcard.
//!
//! These are apart from the core's types so that the core can change while the bytes cannot. The order of fields and
//! variants *is* the format: a field is never added, and a variant only at the end, with a new protocol version.

mod body;
mod command;
mod fault;
mod level;
mod message;
mod query;
mod record;
mod request;
mod stream;

pub use body::*;
pub use command::*;
pub use fault::*;
pub use level::*;
pub use message::*;
pub use query::*;
pub use record::*;
pub use request::*;
pub use stream::*;
