//! Bodies: how they are described, kept and found.

mod among;
mod census;
mod data;
mod def;
mod index;
mod last_step;
mod marks;
mod queue;
mod record;
mod revisions;
mod store;

pub(crate) use crate::broad::Filter;
pub(crate) use among::Among;
pub(crate) use data::GameData;
pub use def::{Ball, BodyDef, Move, Response};
pub(crate) use marks::Marks;
pub(crate) use queue::{MoveQueue, Queued};
pub(crate) use record::{Attachment, Body, Tag};
pub(crate) use revisions::PAGE;
pub(crate) use store::{Bodies, Places};
