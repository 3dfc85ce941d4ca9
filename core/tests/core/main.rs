//! The core, through its public API.

mod allocation;
mod among;
mod balls;
mod bits;
mod bodies;
mod broad_phase;
mod brute;
mod chunks;
mod containment;
mod crowds;
mod determinism;
mod events;
mod footing;
mod history;
mod indexes;
mod levels;
mod migration;
mod moves;
mod overlapping;
mod pairs;
mod paths;
mod piles;
mod polygons;
mod queries;
mod random;
mod searches;
mod short_cuts;
mod snapshots;
mod solids;
mod stage;
mod table;
#[cfg(feature = "rayon")]
mod threads;
mod walking;
