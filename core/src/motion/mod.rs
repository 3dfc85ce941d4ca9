//! How bodies move among things that block them.

mod ball;
mod block;
mod bullet;
mod encounter;
mod log;
mod mover;
mod patch;
mod path;
mod paths;
mod push;
mod settle;
mod short_cut;
mod slider;
mod sweeper;
mod travel;
mod walk;

pub(crate) use ball::Flight;
pub(crate) use block::{Block, Grade, one_way_blocks};
pub(crate) use bullet::Bullets;
pub(crate) use encounter::first_overlap;
pub(crate) use log::{Hits, Log};
pub(crate) use mover::{Mover, is_grounded, is_inside_a_solid, rounded};
pub(crate) use path::{Knot, Path, end_path, overlay};
pub(crate) use paths::{Paths, Span};
pub(crate) use short_cut::Known;
pub(crate) use sweeper::Sweeper;
