//! The commands over slices. Each checks everything first, so it does all of its work or none.

use alloc::vec::Vec;

use super::World;
use crate::error::{Error, Result, check_number};
use crate::math::{Pose, Vec2};
use crate::{BodyDef, Handle, Move, Shape, StaticId};

fn check_lengths(first: usize, second: usize) -> Result<()> {
    if first == second { Ok(()) } else { Err(Error::BadCommand("the slices of a batch must have one length")) }
}

impl World {
    /// Checks every pair with `check`, and only then applies them in order.
    #[inline]
    fn batch<K: Copy, V>(
        &mut self,
        keys: &[K],
        values: &[V],
        check: impl Fn(&Self, K, &V) -> Result<()>,
        apply: impl Fn(&mut Self, K, &V) -> Result<()>,
    ) -> Result<()> {
        check_lengths(keys.len(), values.len())?;
        keys.iter().zip(values).try_for_each(|(&key, value)| check(self, key, value))?;
        keys.iter().zip(values).try_for_each(|(&key, value)| apply(self, key, value))
    }

    fn check_alive<V>(&self, body: Handle, _: &V) -> Result<()> {
        self.state.bodies.slot(body).map(drop)
    }

    /// [`add`](Self::add) for each definition. Gives their handles in order.
    pub fn add_many(&mut self, defs: &[BodyDef]) -> Result<Vec<Handle>> {
        self.check_room(defs.len())?;
        defs.iter().try_for_each(BodyDef::check)?;
        self.state.bodies.reserve(defs.len());
        Ok(defs.iter().map(|def| self.state.bodies.insert(def)).collect())
    }

    /// [`remove`](Self::remove) for each body. One that is named twice is stale the second time.
    pub fn remove_many(&mut self, bodies: &[Handle]) -> Result<()> {
        let mut sorted = bodies.to_vec();
        sorted.sort_unstable();
        if let Some(twice) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Error::StaleHandle(twice[0]));
        }
        self.batch(bodies, bodies, Self::check_alive, |world, body, _| world.remove(body))
    }

    /// [`set_data`](Self::set_data) for each body and the bytes with its index.
    pub fn set_data_many<D: AsRef<[u8]>>(&mut self, bodies: &[Handle], data: &[D]) -> Result<()> {
        let check = |world: &Self, body, data: &D| world.check_data(body, data.as_ref()).map(drop);
        self.batch(bodies, data, check, |world, body, data| world.set_data(body, data.as_ref()))
    }

    /// [`place`](Self::place) for each body and the position with its index.
    pub fn place_many(&mut self, bodies: &[Handle], positions: &[Vec2]) -> Result<()> {
        check_lengths(bodies.len(), positions.len())?;
        if self.state.moves.is_empty() && self.state.bodies.place_plain(bodies, positions) {
            if !self.state.followers.is_empty() {
                bodies.iter().for_each(|body| self.end_path(body.slot));
            }
            return Ok(());
        }
        let check = |world: &Self, body, at: &Vec2| world.free_slot(body).and(at.check("a position"));
        self.batch(bodies, positions, check, |world, body, &at| world.place(body, at))
    }

    /// [`place_pose`](Self::place_pose) for each body and the pose with its index.
    pub fn place_pose_many(&mut self, bodies: &[Handle], poses: &[Pose]) -> Result<()> {
        let check = |world: &Self, body, pose: &Pose| world.free_slot(body).and(pose.check());
        self.batch(bodies, poses, check, |world, body, &pose| world.place_pose(body, pose))
    }

    /// [`move_by`](Self::move_by) for each body and the move with its index.
    pub fn move_many(&mut self, bodies: &[Handle], moves: &[impl Into<Move> + Copy]) -> Result<()> {
        self.state.moves.check_room(moves.len())?;
        check_lengths(bodies.len(), moves.len())?;
        for (&body, &motion) in bodies.iter().zip(moves) {
            self.state.bodies.slot(body)?;
            motion.into().check()?;
        }
        bodies.iter().zip(moves).for_each(|(body, &motion)| self.ask(body.slot, motion.into()));
        Ok(())
    }

    /// [`set_filter`](Self::set_filter) for each body and the `[layer, mask]` with its index.
    pub fn set_filter_many(&mut self, bodies: &[Handle], filters: &[[u32; 2]]) -> Result<()> {
        self.batch(bodies, filters, Self::check_alive, |world, body, &[layer, mask]| {
            world.set_filter(body, layer, mask)
        })
    }

    /// [`set_group`](Self::set_group) for each body and the group with its index.
    pub fn set_group_many(&mut self, bodies: &[Handle], groups: &[u32]) -> Result<()> {
        self.batch(bodies, groups, Self::check_alive, |world, body, &group| world.set_group(body, group))
    }

    /// [`set_user`](Self::set_user) for each body and the data with its index.
    pub fn set_user_many(&mut self, bodies: &[Handle], users: &[u64]) -> Result<()> {
        self.batch(bodies, users, Self::check_alive, |world, body, &user| world.set_user(body, user))
    }

    /// [`set_shape`](Self::set_shape) for each body and the shape with its index.
    pub fn set_shape_many(&mut self, bodies: &[Handle], shapes: &[Shape]) -> Result<()> {
        let check = |world: &Self, body, shape: &Shape| {
            world.state.bodies.get(world.state.bodies.slot(body)?).response.check_shape(shape)
        };
        self.batch(bodies, shapes, check, |world, body, shape| world.set_shape(body, shape.clone()))
    }

    /// [`attach`](Self::attach) for each child and the parent and offset with its index. So that each can be checked
    /// alone, no child may be above or below another child, or be a parent here or above one.
    pub fn attach_many(&mut self, children: &[Handle], parents: &[(Handle, Pose)]) -> Result<()> {
        let mut sorted: Vec<u32> = children.iter().map(|child| child.slot).collect();
        sorted.sort_unstable();
        let check = |world: &Self, child, &(parent, offset): &(Handle, Pose)| {
            let bodies = &world.state.bodies;
            let (child, parent) = (bodies.slot(child)?, bodies.slot(parent)?);
            if bodies.line(parent).chain(bodies.line(child).skip(1)).any(|slot| sorted.binary_search(&slot).is_ok()) {
                return Err(Error::BadCommand("attach bodies that follow each other in separate calls"));
            }
            bodies.check_attach(child, crate::body::Attachment { parent, offset })
        };
        self.batch(children, parents, check, |world, child, &(parent, offset)| world.attach(child, parent, offset))
    }

    /// [`detach`](Self::detach) for each body.
    pub fn detach_many(&mut self, children: &[Handle]) -> Result<()> {
        self.batch(children, children, Self::check_alive, |world, child, _| world.detach(child))
    }

    /// [`set_velocity`](Self::set_velocity) for each ball and the velocity and spin with its index.
    pub fn set_velocity_many(&mut self, balls: &[Handle], velocities: &[(Vec2, f32)]) -> Result<()> {
        let check = |world: &Self, ball, &(velocity, spin): &(Vec2, f32)| {
            world.ball_slot(ball).and(velocity.check("a velocity")).and(check_number("spin", spin))
        };
        self.batch(balls, velocities, check, |world, ball, &(velocity, spin)| world.set_velocity(ball, velocity, spin))
    }

    /// [`apply_impulse`](Self::apply_impulse) for each ball and the impulse with its index.
    pub fn apply_impulse_many(&mut self, balls: &[Handle], impulses: &[Vec2]) -> Result<()> {
        let check = |world: &Self, ball, impulse: &Vec2| world.ball_slot(ball).and(impulse.check("an impulse"));
        self.batch(balls, impulses, check, |world, ball, &impulse| world.apply_impulse(ball, impulse))
    }

    /// [`set_tile`](Self::set_tile) for each cell and the kind with its index.
    pub fn set_tile_many(&mut self, cells: &[[i32; 2]], kinds: &[u8]) -> Result<()> {
        let check = |world: &Self, cell, &kind: &u8| world.state.edits.check_tile(world.level(), cell, kind).map(drop);
        self.batch(cells, kinds, check, |world, cell, &kind| world.set_tile(cell, kind))
    }

    /// [`switch_static`](Self::switch_static) for each static and the state with its index.
    pub fn switch_static_many(&mut self, statics: &[StaticId], on: &[bool]) -> Result<()> {
        let check = |world: &Self, id, _: &bool| world.static_is_on(id).map(drop);
        self.batch(statics, on, check, |world, id, &on| world.switch_static(id, on))
    }

    /// The kind of the cell that holds each point: [`tile`](Self::tile) for many locators at once. A point that is not
    /// finite is outside the grid.
    pub fn tiles_at(&self, points: &[Vec2], kinds: &mut [u8]) -> Result<()> {
        check_lengths(points.len(), kinds.len())?;
        match self.scene().tiles {
            Some(tiles) => tiles.locate_many(points, kinds, self.scratch.finder.simd()),
            None => kinds.fill(crate::TileKind::EMPTY),
        }
        Ok(())
    }
}
