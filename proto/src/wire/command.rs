//! Changes to a world.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{Attachment, BodyDef, BodyOption, Flight, Handle, Move, Pose, Shape, Vec2};

/// A change to a world. One that fails for any of its items changes nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Command {
    /// Adds bodies. Gives [`Reply::Added`](super::Reply::Added).
    Add(Vec<BodyDef>),
    /// Removes bodies.
    Remove(Vec<Handle>),
    /// Teleports bodies.
    Place(Vec<(Handle, Vec2)>),
    /// Teleports bodies, and turns them.
    PlacePose(Vec<(Handle, Pose)>),
    /// Asks for moves, which the next step makes.
    Move(Vec<(Handle, Move)>),
    /// Changes bodies' layers and masks, given in that order.
    SetFilter(Vec<(Handle, [u32; 2])>),
    /// Changes bodies' groups.
    SetGroup(Vec<(Handle, u32)>),
    /// Changes bodies' shapes.
    SetShape(Vec<(Handle, Shape)>),
    /// Changes bodies' user data.
    SetUser(Vec<(Handle, u64)>),
    /// Makes bodies follow others.
    Attach(Vec<(Handle, Attachment)>),
    /// Lets attached bodies go.
    Detach(Vec<Handle>),
    /// Sets how balls are moving.
    SetVelocity(Vec<(Handle, Flight)>),
    /// Gives balls an impulse.
    Impulse(Vec<(Handle, Vec2)>),
    /// Edits cells.
    SetTile(Vec<TileEdit>),
    /// Switches statics off and on.
    Switch(Vec<Switch>),
    /// Saves the world in the room's one slot.
    Save,
    /// Restores what was saved, and keeps it.
    Restore,
    /// Restores a snapshot that [`Query::Snapshot`](super::Query::Snapshot) gave.
    Load(Bytes),
    /// As `Add`, with more options for each body.
    AddWith(Vec<(BodyDef, Vec<BodyOption>)>),
}

/// A cell with its new kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TileEdit {
    /// Its column and row.
    pub cell: [i32; 2],
    /// What it now holds.
    pub kind: u8,
}

/// A static that is switched off or on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Switch {
    /// The static.
    pub id: u32,
    /// Whether it now takes part.
    pub on: bool,
}
