//! Loads small maps of our own through the public API.

mod advice;
mod bad_input;
mod baked;
mod builtin;
mod defaults;
mod int_grid;
mod ldtk;
mod ldtk_tiles;
mod lifts;
mod limits;
mod missing;
mod rooms;
mod rules;
mod saved;
mod support;
mod tiled_cells;
mod tiled_objects;
mod tiled_properties;
mod units;
mod worlds;
