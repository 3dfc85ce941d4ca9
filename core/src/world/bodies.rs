//! Commands on one body, and what can be read of it.

use alloc::vec::Vec;

use super::World;
use crate::body::{Attachment, Filter, Marks};
use crate::broad::lanes::all_meeting;
use crate::error::{Error, Result, check_count, check_number};
use crate::math::{Aabb, Pose, Vec2};
use crate::motion::{CornerPool, Hits, Log, Mover, conveyance};
use crate::step::{state_at, state_now};
use crate::{Ball, BodyDef, BodyState, Handle, Hit, Move, Response, Shape};

impl World {
    /// Adds a body. It shows in queries at once, and in contacts from the next step.
    pub fn add(&mut self, def: &BodyDef) -> Result<Handle> {
        def.check()?;
        self.check_room(1)?;
        Ok(self.state.bodies.insert(def))
    }

    /// Removes a body. The next step reports an exit for each of its contacts. Bodies attached to it stay where they are.
    pub fn remove(&mut self, body: Handle) -> Result<()> {
        let slot = self.state.bodies.slot(body)?;
        self.cancel_moves(slot);
        self.state.data.set(slot, &[]);
        self.state.bodies.remove(slot);
        Ok(())
    }

    /// Teleports a body, meeting nothing on the way. It cancels the body's waiting moves.
    #[inline]
    #[doc(alias = "teleport", alias = "set_position")]
    pub fn place(&mut self, body: Handle, at: impl Into<Vec2>) -> Result<()> {
        let (slot, at) = (self.free_slot(body)?, at.into());
        at.check("a position")?;
        self.state.bodies.set_at(slot, at);
        self.note_placed(slot);
        Ok(())
    }

    /// Like [`place`](Self::place), with an angle.
    pub fn place_pose(&mut self, body: Handle, pose: Pose) -> Result<()> {
        let slot = self.free_slot(body)?;
        pose.check()?;
        self.state.bodies.set_pose(slot, pose);
        self.note_placed(slot);
        Ok(())
    }

    /// Asks for a swept move, which the next step makes. Several moves of one body are made in turn.
    ///
    /// The move of an attached body is in its parent's frame, and changes its offset, as when a sword is swung.
    #[inline]
    #[doc(alias = "continuous collision", alias = "ccd", alias = "sweep")]
    pub fn move_by(&mut self, body: Handle, motion: impl Into<Move>) -> Result<()> {
        let (slot, motion) = (self.state.bodies.slot(body)?, motion.into());
        motion.check()?;
        self.state.moves.check_room(1)?;
        self.ask(slot, motion);
        Ok(())
    }

    /// What a move would do from where the body is, among the level and the bodies that block it as they are. `hits` is
    /// given the move's hits in place of what it held. Nothing changes or is pushed, and a bullet is not stopped by bodies.
    #[doc(alias = "test_move")]
    pub fn try_move(&self, body: Handle, motion: impl Into<Move>, hits: &mut Vec<Hit>) -> Result<BodyState> {
        let (slot, mut motion, scene) = (self.free_slot(body)?, motion.into(), self.scene());
        motion.check()?;
        if let Some(by) = scene.effects().conveys.then(|| conveyance(&scene, slot, self.fixed.settings.rate)).flatten()
        {
            motion.by += by;
        }
        hits.clear();
        let (mut keyframes, mut timed) = (Vec::new(), Hits { list: core::mem::take(hits), times: Vec::new() });
        let mut mover = Mover::new(&scene, slot, Log::new(&mut keyframes, Some(&mut timed)));
        mover.blocked_by = scene.bodies.get(slot).blocked_by();
        mover.run([motion].into_iter(), &mut CornerPool::default());
        let state = state_at(&scene, slot, mover.pose, mover.log.flags, mover.known.grounded);
        *hits = timed.list;
        Ok(state)
    }

    /// Changes everything about a body but its pose. Start from its [`definition`](Self::definition).
    ///
    /// It keeps its handle, its contacts while they hold, its waiting moves and its attachments.
    #[doc(alias = "set")]
    pub fn redefine(&mut self, body: Handle, def: &BodyDef) -> Result<()> {
        let slot = self.state.bodies.slot(body)?;
        def.check()?;
        self.state.bodies.check_response(slot, def.response)?;
        if def.response != Response::Solid {
            self.end_path(slot);
        }
        self.state.bodies.redefine(slot, def);
        Ok(())
    }

    /// Changes the layers that a body is on, and those that it meets.
    pub fn set_filter(&mut self, body: Handle, layer: u32, mask: u32) -> Result<()> {
        self.refilter(body, |filter| Filter { layer, mask, ..filter })
    }

    /// Changes a body's group.
    pub fn set_group(&mut self, body: Handle, group: u32) -> Result<()> {
        self.refilter(body, |filter| Filter { group, ..filter })
    }

    /// Changes a body's user data.
    pub fn set_user(&mut self, body: Handle, user: u64) -> Result<()> {
        let slot = self.state.bodies.slot(body)?;
        self.state.bodies.set_user(slot, user);
        Ok(())
    }

    /// Replaces the game's own data on a body, such as its name and health: at most 256 bytes, which Carom only keeps.
    pub fn set_data(&mut self, body: Handle, data: &[u8]) -> Result<()> {
        let slot = self.check_data(body, data)?;
        self.state.data.set(slot, data);
        Ok(())
    }

    /// What [`set_data`](Self::set_data) last gave a body. It starts with none.
    pub fn data(&self, body: Handle) -> Result<&[u8]> {
        Ok(self.state.data.get(self.state.bodies.slot(body)?))
    }

    pub(super) fn check_data(&self, body: Handle, data: &[u8]) -> Result<u32> {
        check_count("bytes of data on a body", data.len(), crate::limits::MAX_BODY_DATA)?;
        self.state.bodies.slot(body)
    }

    /// Changes a body's shape, about the same origin. To see first whether it fits, use [`Query::overlap`](crate::Query::overlap).
    pub fn set_shape(&mut self, body: Handle, shape: Shape) -> Result<()> {
        let slot = self.state.bodies.slot(body)?;
        self.state.bodies.get(slot).response.check_shape(&shape)?;
        self.state.bodies.set_shape(slot, shape);
        Ok(())
    }

    /// Makes `child` follow `parent`, at `offset` in the parent's frame.
    ///
    /// An attached body is never blocked, cannot be placed, and has no contacts within its family. A
    /// solid body can follow only a solid body, and a ball none.
    pub fn attach(&mut self, child: Handle, parent: Handle, offset: impl Into<Pose>) -> Result<()> {
        let bodies = &mut self.state.bodies;
        let (slot, attachment) =
            (bodies.slot(child)?, Attachment { parent: bodies.slot(parent)?, offset: offset.into() });
        bodies.check_attach(slot, attachment)?;
        bodies.set_attachment(slot, Some(attachment));
        bodies.set_pose(slot, attachment.pose(bodies.pose(attachment.parent)));
        self.note_placed(slot);
        Ok(())
    }

    /// Lets an attached body go, where it is.
    pub fn detach(&mut self, child: Handle) -> Result<()> {
        let slot = self.state.bodies.slot(child)?;
        if self.state.bodies.attachment(slot).is_some() {
            self.state.bodies.set_attachment(slot, None);
        }
        Ok(())
    }

    /// Sets a ball's velocity in units a second, and its spin in degrees a second.
    pub fn set_velocity(&mut self, ball: Handle, velocity: impl Into<Vec2>, spin: f32) -> Result<()> {
        let velocity = velocity.into();
        velocity.check("a velocity").and(check_number("spin", spin))?;
        let ball = self.ball_mut(ball)?;
        (ball.velocity, ball.spin) = (velocity, spin);
        Ok(())
    }

    /// Adds `impulse` over its mass to a ball's velocity, as a plunger does.
    pub fn apply_impulse(&mut self, ball: Handle, impulse: impl Into<Vec2>) -> Result<()> {
        let impulse = impulse.into();
        impulse.check("an impulse")?;
        let ball = self.ball_mut(ball)?;
        ball.velocity = (ball.velocity.wide() + impulse.wide() * (1.0 / f64::from(ball.mass))).limited().narrow();
        Ok(())
    }

    /// Where a body is, and what it is up against.
    pub fn body(&self, body: Handle) -> Result<BodyState> {
        Ok(state_now(&self.scene(), self.state.bodies.slot(body)?, None))
    }

    /// Where a body is. This is quicker than [`body`](Self::body), which also looks for ground.
    #[inline]
    pub fn pose(&self, body: Handle) -> Result<Pose> {
        Ok(self.state.bodies.pose(self.state.bodies.slot(body)?))
    }

    /// A definition that would add a body just like this one, as it is now.
    pub fn definition(&self, body: Handle) -> Result<BodyDef> {
        let (bodies, slot) = (&self.state.bodies, self.state.bodies.slot(body)?);
        Ok(bodies.get(slot).definition(bodies.at(slot), bodies.tag(slot)))
    }

    /// The body that this one follows and its offset, if it is attached.
    pub fn attachment(&self, body: Handle) -> Result<Option<(Handle, Pose)>> {
        let bodies = &self.state.bodies;
        Ok(bodies
            .attachment(bodies.slot(body)?)
            .map(|attachment| (bodies.handle(attachment.parent), attachment.offset)))
    }

    /// Whether the handle names a living body.
    #[inline]
    pub fn contains(&self, body: Handle) -> bool {
        self.state.bodies.slot(body).is_ok()
    }

    /// The number of bodies.
    pub fn len(&self) -> usize {
        self.state.bodies.len()
    }

    /// Whether there are no bodies.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every body, by slot.
    pub fn handles(&self) -> impl Iterator<Item = Handle> {
        self.state.bodies.living().map(|slot| self.state.bodies.handle(slot))
    }

    /// Fills `found` with every body whose bounds meet `area`, whatever its layers, by slot.
    pub fn bodies_in(&self, area: Aabb, found: &mut Vec<Handle>) {
        found.clear();
        self.state.bodies.visit(&area.finite(), |slot| found.push(self.state.bodies.handle(slot)));
        found.sort_unstable();
    }

    /// The same bodies, as the numbers of blocks of slots, with a bit for each. A block may come more than once.
    #[doc(hidden)]
    pub fn slots_in(&self, area: Aabb, mut found: impl FnMut(usize, u64)) {
        /// Testing all of so few slots costs less than putting in order a crowd that the index has found.
        const SCANNED_SLOTS: usize = 512;
        const BLOCK: u32 = u64::BITS;
        let (bodies, area) = (&self.state.bodies, area.finite());
        if bodies.bounds().len() > SCANNED_SLOTS {
            return bodies.visit(&area, |slot| found((slot / BLOCK) as usize, 1 << (slot % BLOCK)));
        }
        // A vacant slot's bounds are empty.
        let blocks = bodies.bounds().chunks(BLOCK as usize).map(|bounds| all_meeting(bounds, &area));
        blocks.enumerate().filter(|&(_, bits)| bits != 0).for_each(|(block, bits)| found(block, bits));
    }

    /// The living body that has a [slot](Handle::slot).
    #[doc(hidden)]
    pub fn body_in(&self, slot: u32) -> Option<Handle> {
        self.state.bodies.is_alive(slot).then(|| self.state.bodies.handle(slot))
    }

    pub(super) fn check_room(&self, more: usize) -> Result<()> {
        check_count("bodies", self.len() + more, self.fixed.settings.max_bodies as usize)
    }

    /// The slot of a body that can be placed.
    #[inline]
    pub(super) fn free_slot(&self, body: Handle) -> Result<u32> {
        let (bodies, slot) = (&self.state.bodies, self.state.bodies.slot(body)?);
        if bodies.has_families() && bodies.attachment(slot).is_some() {
            return Err(Error::BadCommand("an attached body follows its parent: move that, or detach it first"));
        }
        Ok(slot)
    }

    #[inline]
    pub(super) fn ask(&mut self, slot: u32, motion: Move) {
        self.end_path(slot);
        self.state.moves.push(slot, motion);
        self.state.bodies.mark(slot, Marks::ASKED);
    }

    #[inline]
    pub(super) fn note_placed(&mut self, slot: u32) {
        self.state.bodies.mark(slot, Marks::PLACED);
        if self.state.bodies.has(slot, Marks::ASKED | Marks::PARENT | Marks::SOLID) {
            self.cancel_moves(slot);
            self.state.bodies.place_children(slot);
        }
    }

    pub(super) fn cancel_moves(&mut self, slot: u32) {
        self.end_path(slot);
        if self.state.bodies.has(slot, Marks::ASKED) {
            self.state.bodies.marks[slot as usize].set(Marks::ASKED, false);
            self.state.moves.cancel(slot);
        }
    }

    fn refilter(&mut self, body: Handle, change: impl FnOnce(Filter) -> Filter) -> Result<()> {
        let slot = self.state.bodies.slot(body)?;
        self.state.bodies.set_filter(slot, change(self.state.bodies.filter(slot)));
        Ok(())
    }

    pub(super) fn ball_slot(&self, ball: Handle) -> Result<u32> {
        let slot = self.state.bodies.slot(ball)?;
        if self.state.bodies.has(slot, Marks::BALL) {
            Ok(slot)
        } else {
            Err(Error::BadCommand("only a ball has a velocity"))
        }
    }

    fn ball_mut(&mut self, ball: Handle) -> Result<&mut Ball> {
        let slot = self.ball_slot(ball)?;
        Ok(&mut self.state.bodies.get_mut(slot).extra_mut().ball)
    }
}
