//! What game logic can do to its room, and how the room calls it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use bytes::Bytes;
use carom_core::{BodyDef, ChunkId, Handle, Vec2, World};
use carom_proto::wire::{Command, Control, MemberId, Recipient, Reply};
use carom_proto::{Code, Fault, Stage};

use super::Room;
use super::control::Deed;
use super::requests::check_message_size;
use crate::{GameLogic, Measure, MemberInfo};

/// A room, as its [`GameLogic`] sees it. A call that fails changes nothing.
pub struct Context<'a>(&'a mut Room);

impl Context<'_> {
    /// The room's name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its world, to read and query.
    pub fn world(&self) -> &World {
        self.0.world()
    }

    /// Its level, with the markers and labels.
    pub fn stage(&self) -> &Stage {
        self.0.game.stage()
    }

    /// Its members in the order that they joined, with those that are absent and one that is joining or leaving.
    pub fn members(&self) -> impl Iterator<Item = MemberInfo> {
        self.0.members.iter().map(|(&id, member)| member.info(id))
    }

    /// The member that may move a body.
    pub fn owner(&self, body: Handle) -> Option<MemberId> {
        Some(self.0.game.owner(body)).filter(|&owner| owner != 0)
    }

    /// The bodies that a member spawned or was given.
    pub fn bodies_of(&self, member: MemberId) -> &[Handle] {
        self.0.game.bodies_of(member)
    }

    /// Runs any command that a backend could give.
    pub fn command(&mut self, command: &Command) -> Result<Reply, Fault> {
        self.0.command(command)
    }

    /// Adds a body.
    pub fn add(&mut self, def: &BodyDef) -> Result<Handle, Fault> {
        self.0.game.add(def)
    }

    /// Removes a body.
    pub fn remove(&mut self, body: Handle) -> Result<(), Fault> {
        self.command(&Command::Remove(vec![body.into()])).map(drop)
    }

    /// Teleports a body, which cancels the moves that its owner has in flight.
    pub fn place(&mut self, body: Handle, at: impl Into<Vec2>) -> Result<(), Fault> {
        self.command(&Command::Place(vec![(body.into(), at.into().into())])).map(drop)
    }

    /// Adds a level as a chunk, which each client is sent when it comes near.
    pub fn add_chunk(&mut self, stage: &Stage, at: impl Into<Vec2>) -> Result<ChunkId, Fault> {
        let Reply::AddedChunk(chunk) = self.command(&Command::add_chunk(stage, at))? else {
            unreachable!("it gives one")
        };
        Ok(ChunkId(chunk.id))
    }

    /// Removes a chunk.
    pub fn remove_chunk(&mut self, id: ChunkId) -> Result<(), Fault> {
        self.command(&Command::RemoveChunk(id.0)).map(drop)
    }

    /// Hands a body to a member, or with zero takes it back.
    pub fn give(&mut self, body: Handle, to: MemberId) -> Result<(), Fault> {
        self.0.give(body.into(), to)
    }

    /// Lets a player see and query around at most 64 bodies that it does not own, in place of those given before.
    pub fn see_from(&mut self, member: MemberId, bodies: &[Handle]) -> Result<(), Fault> {
        self.0.see_from(member, bodies.to_vec())
    }

    /// Lets a player's body start an arc of the fall rule at this speed, as from a spring.
    pub fn launch(&mut self, body: Handle, speed: f32) -> Result<(), Fault> {
        self.0.launch(body, speed)
    }

    /// Frees a body from the fall rule, or puts it back under it.
    pub fn exempt(&mut self, body: Handle, exempt: bool) -> Result<(), Fault> {
        self.0.exempt(body, exempt)
    }

    /// Sends a game message from member zero, once the hook has returned. A member that is absent misses it.
    pub fn send(&mut self, to: Recipient, data: impl Into<Bytes>) -> Result<(), Fault> {
        let data = data.into();
        check_message_size(&data)?;
        if let Recipient::Member(id) = to {
            self.0.member(id)?;
        }
        self.0.outbox.push_back(Deed::Send(to, data));
        Ok(())
    }

    /// Kicks, bans or closes the room, once the hook has returned and its earlier messages have been sent.
    pub fn control(&mut self, control: Control) -> Result<(), Fault> {
        self.0.order(control)
    }
}

impl Room {
    /// Calls a hook, if the room has game logic and is open. What it sends waits for [`Self::send_outbox`].
    pub(super) fn ask_logic<T>(
        &mut self,
        hook: impl FnOnce(&mut dyn GameLogic, &mut Context) -> Result<T, Fault>,
    ) -> Option<Result<T, Fault>> {
        let mut logic = self.logic.take_if(|_| self.closed.is_none())?;
        // Whatever a panic leaves half done is never used, since the room ends.
        let outcome = catch_unwind(AssertUnwindSafe(|| hook(&mut *logic, &mut Context(self))));
        self.logic = Some(logic);
        Some(outcome.unwrap_or_else(|panic| {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            tracing::error!(room = self.name, cause, "room ended in a panic of its game logic");
            self.observe(Measure::RoomPanicked);
            let reason = Fault::new(Code::RoomEnded, "the room's game logic failed");
            self.end(&reason);
            Err(reason)
        }))
    }

    /// Calls a hook whose error has nobody to go to, and sends its outbox.
    pub(super) fn tell_logic(
        &mut self,
        now: Instant,
        hook: impl FnOnce(&mut dyn GameLogic, &mut Context) -> Result<(), Fault>,
    ) {
        self.call_logic(now, hook);
        self.send_outbox(now);
    }

    pub(super) fn call_logic(
        &mut self,
        now: Instant,
        hook: impl FnOnce(&mut dyn GameLogic, &mut Context) -> Result<(), Fault>,
    ) {
        if let Some(Err(fault)) = self.ask_logic(hook)
            && !self.is_closed()
        {
            self.observe(Measure::LogicFailed);
            // A hook that fails in every tick must not fill the log.
            if self.logic_logged.is_none_or(|last| now.duration_since(last).as_secs() >= 1) {
                self.logic_logged = Some(now);
                tracing::error!(
                    room = self.name,
                    code = fault.code.as_str(),
                    reason = fault.message,
                    "game logic failed"
                );
            }
        }
    }
}
