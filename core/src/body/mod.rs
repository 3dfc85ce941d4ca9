//! Bodies: how they are described, kept and found.

mod census;
mod def;
mod index;
mod marks;
mod queue;
mod record;
mod revisions;
mod store;

pub use def::{Ball, BodyDef, Move, Response};
pub(crate) use marks::Marks;
pub(crate) use queue::{MoveQueue, Queued};
pub(crate) use record::{Attachment, Body, Filter, Tag};
pub(crate) use revisions::PAGE;
pub(crate) use store::{Bodies, Places};
