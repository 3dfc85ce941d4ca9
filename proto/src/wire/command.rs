//! Changes to a world: the one definition of each command, and the one interpreter that every door runs them with.

use bytes::Bytes;
use carom_core::{self as core, Snapshot, StaticId, World};
use serde::{Deserialize, Serialize};

use super::{
    Attachment, BodyDef, BodyOption, Flight, Handle, LevelSource, Move, Path, PlainLevel, Pose, Reply, Shape, Vec2,
};
use crate::{Code, Fault, Stage};

/// A change to a world. One that fails for any of its items changes nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Command {
    /// Adds bodies. Gives [`Reply::Added`].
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
    /// Changes these options of a body, and leaves the rest.
    Set(Handle, Vec<BodyOption>),
    /// Changes everything about a body but its pose.
    Redefine(Handle, Box<BodyDef>, Vec<BodyOption>),
    /// Changes the acceleration of balls.
    SetGravity(Vec2),
    /// Adds each static of a level that has no tiles, by itself. Gives [`Reply::AddedStatics`].
    AddStatic(LevelSource),
    /// Removes statics: added ones, or those of the level or of a chunk.
    RemoveStatic(Vec<u32>),
    /// Adds a level's tiles, statics and markers to the world's. Gives [`Reply::AddedChunk`].
    AddChunk {
        /// The level.
        level: LevelSource,
        /// Where the origin of its coordinates is to be.
        at: Vec2,
    },
    /// Removes a chunk, with its edits.
    RemoveChunk(u32),
    /// As `Load`, though the snapshot is of another level or other settings. Gives [`Reply::Migrated`].
    Migrate(Bytes),
    /// Has solid bodies follow paths from where they are. One with no points stops.
    SetPath(Vec<(Handle, Path)>),
    /// Replaces the game's own data on bodies, with at most 256 bytes each.
    SetData(Vec<(Handle, Bytes)>),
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

/// What a command did that a room must pass on or keep track of, and cannot see from a body's state.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect<'a> {
    /// The body jumped, which cancels the moves that its owner has in flight.
    Teleported(core::Handle),
    /// The body's definition or attachment changed.
    Redefined(core::Handle),
    Removed(core::Handle),
    Edited(TileEdit),
    Switched(Switch),
    /// Chunks or statics were added.
    Extended,
    RemovedChunk(core::ChunkId),
    RemovedStatic(u32),
    Saved,
    Restored,
    /// The world became that of this snapshot.
    Loaded(&'a [u8]),
}

impl Command {
    /// The command that adds statics.
    pub fn add_statics(defs: &[core::StaticDef]) -> Self {
        let mut builder = core::LevelBuilder::new();
        // Only the core's format has all that a static can be. One that is invalid goes plain, for the world to refuse.
        Self::AddStatic(match defs.iter().try_for_each(|def| builder.add_static(def.clone()).map(drop)) {
            Ok(()) => LevelSource::Package(Stage::from(builder.build()).to_package()),
            Err(_) => LevelSource::Plain(PlainLevel { tiles: None, statics: defs.iter().map(Into::into).collect() }),
        })
    }

    /// The command that adds a level with its labels as a chunk.
    pub fn add_chunk(stage: &Stage, at: impl Into<core::Vec2>) -> Self {
        Self::AddChunk { level: LevelSource::Package(stage.to_package()), at: at.into().into() }
    }

    /// Runs the command on a world. `saved` is the slot that the world is saved in.
    ///
    /// # Errors
    /// If the core refuses it, in which case nothing has changed.
    #[doc(hidden)]
    pub fn run(&self, world: &mut World, saved: &mut Option<Snapshot>) -> Result<Reply, Fault> {
        match self {
            Self::Add(defs) => return add(world, defs.iter().map(|def| def.with(&[]))),
            Self::AddWith(items) => return add(world, items.iter().map(|(def, options)| def.with(options))),
            Self::Remove(bodies) => world.remove_many(&handles(bodies)),
            Self::Place(items) => world.place_many(&bodies(items), &values(items)),
            Self::PlacePose(items) => world.place_pose_many(&bodies(items), &values(items)),
            Self::Move(items) => world.move_many(&bodies(items), &values::<_, core::Move>(items)),
            Self::SetFilter(items) => world.set_filter_many(&bodies(items), &values(items)),
            Self::SetGroup(items) => world.set_group_many(&bodies(items), &values(items)),
            Self::SetUser(items) => world.set_user_many(&bodies(items), &values(items)),
            Self::SetData(items) => {
                world.set_data_many(&bodies(items), &Vec::from_iter(items.iter().map(|(_, data)| data)))
            }
            Self::SetShape(items) => {
                let shapes: Vec<_> = items.iter().map(|(_, shape)| shape.try_into()).collect::<Result<_, _>>()?;
                world.set_shape_many(&bodies(items), &shapes)
            }
            Self::Attach(items) => {
                let parents: Vec<_> = items.iter().map(|(_, to)| (to.parent.into(), to.offset.into())).collect();
                world.attach_many(&bodies(items), &parents)
            }
            Self::Detach(bodies) => world.detach_many(&handles(bodies)),
            Self::SetVelocity(items) => {
                let flights: Vec<_> = items.iter().map(|(_, flight)| (flight.velocity.into(), flight.spin)).collect();
                world.set_velocity_many(&bodies(items), &flights)
            }
            Self::Impulse(items) => world.apply_impulse_many(&bodies(items), &values(items)),
            Self::SetPath(items) => {
                let paths = items.iter().map(|(body, path)| ((*body).into(), path.waypoints(), path.repeats));
                world.set_path_many(&Vec::from_iter(paths))
            }
            Self::SetTile(edits) => {
                let (cells, kinds): (Vec<_>, Vec<_>) = edits.iter().map(|edit| (edit.cell, edit.kind)).unzip();
                world.set_tile_many(&cells, &kinds)
            }
            Self::Switch(switches) => {
                let (ids, on): (Vec<_>, Vec<_>) =
                    switches.iter().map(|switch| (StaticId(switch.id), switch.on)).unzip();
                world.switch_static_many(&ids, &on)
            }
            Self::Set(body, options) => {
                let mut def = world.definition((*body).into())?;
                options.iter().for_each(|option| option.apply(&mut def));
                world.redefine((*body).into(), &def)
            }
            Self::Redefine(body, def, options) => world.redefine((*body).into(), &def.with(options)?),
            Self::SetGravity(gravity) => world.set_gravity(*gravity),
            Self::AddStatic(level) => {
                let stage = Stage::try_from(level.clone())?;
                if stage.level().tiles().is_some() {
                    return Err(Fault::new(Code::BadCommand, "a level with tiles can be added only as a chunk"));
                }
                return Ok(Reply::AddedStatics(
                    world.add_static_many(stage.level().statics())?.iter().map(|id| id.0).collect(),
                ));
            }
            Self::RemoveStatic(ids) => world.remove_static_many(&Vec::from_iter(ids.iter().copied().map(StaticId))),
            Self::AddChunk { level, at } => {
                let stage = Stage::try_from(level.clone())?;
                let id = world.add_chunk_with_data(stage.level().clone(), *at, stage.chunk_data())?;
                return Ok(Reply::AddedChunk(world.chunk(id)?.into()));
            }
            &Self::RemoveChunk(id) => world.remove_chunk(core::ChunkId(id)),
            Self::Migrate(bytes) => return Ok(Reply::Migrated(world.migrate(&Snapshot::from_bytes(bytes)?)?.into())),
            Self::Save => {
                *saved = Some(world.save());
                Ok(())
            }
            Self::Restore => {
                world.restore(saved.as_ref().ok_or_else(|| Fault::new(Code::BadCommand, "nothing has been saved"))?)
            }
            Self::Load(bytes) => world.restore(&Snapshot::from_bytes(bytes)?),
        }?;
        Ok(Reply::Done)
    }

    /// Lists what the command did, once it has run.
    #[doc(hidden)]
    pub fn effects(&self, mut note: impl FnMut(Effect)) {
        use Effect::{Redefined, Removed, Teleported};
        let mut each = |bodies: Vec<core::Handle>, effects: &[fn(core::Handle) -> Effect<'static>]| {
            bodies.into_iter().for_each(|body| effects.iter().for_each(|effect| note(effect(body))));
        };
        match self {
            Self::Add(_) | Self::AddWith(_) | Self::Move(_) | Self::SetVelocity(_) | Self::Impulse(_) => {}
            Self::Remove(bodies) => each(handles(bodies), &[Removed]),
            Self::Place(items) => each(bodies(items), &[Teleported]),
            Self::PlacePose(items) => each(bodies(items), &[Teleported]),
            Self::SetFilter(items) => each(bodies(items), &[Redefined]),
            Self::SetGroup(items) => each(bodies(items), &[Redefined]),
            Self::SetShape(items) => each(bodies(items), &[Redefined]),
            Self::SetUser(items) => each(bodies(items), &[Redefined]),
            Self::SetData(items) => each(bodies(items), &[Redefined]),
            Self::SetPath(items) => each(bodies(items), &[Redefined]),
            Self::Attach(items) => each(bodies(items), &[Redefined, Teleported]),
            Self::Detach(bodies) => each(handles(bodies), &[Redefined, Teleported]),
            Self::SetTile(edits) => edits.iter().for_each(|&edit| note(Effect::Edited(edit))),
            Self::Switch(switches) => switches.iter().for_each(|&switch| note(Effect::Switched(switch))),
            // Viewers see a ball's flight in its state.
            Self::Set(_, options)
                if options.iter().all(|it| matches!(it, BodyOption::Velocity(_) | BodyOption::Spin(_))) => {}
            Self::Set(body, _) | Self::Redefine(body, ..) => note(Redefined((*body).into())),
            Self::SetGravity(_) => {}
            Self::Save => note(Effect::Saved),
            Self::Restore => note(Effect::Restored),
            Self::AddStatic(_) | Self::AddChunk { .. } => note(Effect::Extended),
            Self::RemoveStatic(ids) => ids.iter().for_each(|&id| note(Effect::RemovedStatic(id))),
            &Self::RemoveChunk(id) => note(Effect::RemovedChunk(core::ChunkId(id))),
            Self::Load(snapshot) | Self::Migrate(snapshot) => note(Effect::Loaded(snapshot)),
        }
    }
}

fn add(world: &mut World, defs: impl Iterator<Item = Result<core::BodyDef, Fault>>) -> Result<Reply, Fault> {
    let added = world.add_many(&defs.collect::<Result<Vec<_>, _>>()?)?;
    Ok(Reply::Added(added.into_iter().map(Into::into).collect()))
}

fn handles(bodies: &[Handle]) -> Vec<core::Handle> {
    bodies.iter().map(|&body| body.into()).collect()
}

fn bodies<T>(items: &[(Handle, T)]) -> Vec<core::Handle> {
    items.iter().map(|&(body, _)| body.into()).collect()
}

fn values<T: Copy + Into<U>, U>(items: &[(Handle, T)]) -> Vec<U> {
    items.iter().map(|&(_, value)| value.into()).collect()
}
