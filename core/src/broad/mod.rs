//! The broad phase: which bodies' bounds meet.

mod finder;
mod radix;
mod rows;
mod simd;
mod sweep;

pub(crate) use finder::{Pair, PairFinder};
pub(crate) use rows::{Rows, RowsScratch};
pub use simd::SimdLevel;
