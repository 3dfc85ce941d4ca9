//! The set-up that each library needs, shared between scenes.

pub mod parry;
pub mod rapier;
