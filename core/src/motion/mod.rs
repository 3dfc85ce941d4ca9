//! How bodies move among things that block them.
//!
//! A move gathers its [`neighbours`] once, as [`region`]s that the body's origin must stay out of. A [`sweeper`] casts
//! that point against them, and [`travel`] strings the casts together by the body's response.

mod ball;
mod block;
mod bullet;
mod carry;
mod corner;
mod encounter;
mod face;
mod ground;
mod known;
mod log;
mod mover;
mod nearby;
mod neighbours;
mod on_a_face;
mod one_way;
mod path;
mod paths;
mod penetration;
mod push;
mod push_out;
mod region;
mod rounding;
mod short_cut;
mod slider;
mod sweeper;
mod swing;
mod tile_mask;
mod travel;
mod turn;
mod walk;

pub(crate) use ball::Flight;
pub(crate) use block::{Block, Grade};
pub(crate) use bullet::Bullets;
pub(crate) use encounter::{Leg, first_overlap};
pub(crate) use ground::{conveyance, footing, is_grounded};
pub(crate) use known::Known;
pub(crate) use log::{Hits, Log};
pub(crate) use mover::{Mover, rounded};
pub(crate) use neighbours::CornerPool;
pub(crate) use one_way::one_way_blocks;
pub(crate) use path::{Keyframe, Path, end_path, overlay};
pub(crate) use paths::{Paths, Span};
pub(crate) use push::is_inside_a_solid;
pub(crate) use sweeper::Sweeper;
pub(crate) use travel::{Schedule, surface_flags};
