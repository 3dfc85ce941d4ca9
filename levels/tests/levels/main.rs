//! Loads small maps of our own through the public API.

mod bad_input;
mod baked;
mod builtin;
mod defaults;
mod ldtk;
mod limits;
mod missing;
mod rules;
mod saved;
mod support;
mod tiled_cells;
mod tiled_objects;
mod worlds;
