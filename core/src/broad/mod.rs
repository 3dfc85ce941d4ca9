//! The broad phase: which bodies' bounds meet.

mod fat;
mod finder;
pub(crate) mod lanes;
mod overlaps;
mod pair;
mod piles;
mod proxy;
mod rest;
mod row;
mod rows;
mod search;
mod simd;
mod sweep;

pub(crate) use finder::PairFinder;
pub(crate) use pair::sort as sort_pairs;
pub(crate) use pair::{Pair, with_lookahead};
pub(crate) use proxy::{Filter, Proxies, Proxy};
pub(crate) use rows::{Rows, RowsScratch};
pub use simd::SimdLevel;
pub(crate) use simd::dispatch_twice;
