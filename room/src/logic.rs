//! A game's own rules, run inside its room.

use carom_core::{Events, Handle, Move};
use carom_proto::wire::MemberId;
use carom_proto::{Fault, Role};

use crate::Context;

/// The rules of one room's game. Every hook runs in the room's own turn, so it must not block.
///
/// A tick calls [`player_move`](Self::player_move) for each move that is due, then [`before_step`](Self::before_step),
/// steps the world, calls [`after_step`](Self::after_step), and only then tells the players. Commands are recorded
/// like a backend's, so a recording replays without the game.
///
/// An error that has nobody to go to is logged and [counted](crate::Measure::LogicFailed), and the room goes on. A panic
/// ends this room alone, and no hook is called after it.
#[doc(alias("plugin", "game mode", "rules"))]
#[expect(unused_variables, reason = "the names are documentation")]
pub trait GameLogic: Send {
    /// The room has opened, and nobody is in it yet.
    ///
    /// # Errors
    /// Keeps the room from opening, and is told to the client that asked for it.
    fn open(&mut self, room: &mut Context) -> Result<(), Fault> {
        Ok(())
    }

    /// Is called instead of [`open`](Self::open) if the room has opened from a save, with what [`save`](Self::save) gave.
    ///
    /// The world has its bodies already. The players that tokens named are members still, and are absent.
    ///
    /// # Errors
    /// Keeps the room from opening, and leaves the save as it is.
    fn reopen(&mut self, room: &mut Context, saved: &[u8]) -> Result<(), Fault> {
        Ok(())
    }

    /// Gives what the game must keep with a save of its room.
    fn save(&self) -> Vec<u8> {
        Vec::new()
    }

    /// The room is ending. Members that are still in it can be sent a last message, and have no [`leave`](Self::leave).
    fn close(&mut self, room: &mut Context) -> Result<(), Fault> {
        Ok(())
    }

    /// A client of any role wants a new place. One that comes back to its earlier place is not asked about again.
    ///
    /// # Errors
    /// Refuses the client, which is told why. Bodies that it was given are removed.
    fn join(&mut self, room: &mut Context, member: &MemberInfo) -> Result<(), Fault> {
        Ok(())
    }

    /// A member has left, or was absent for too long. Its bodies are removed after this.
    fn leave(&mut self, room: &mut Context, member: &MemberInfo) -> Result<(), Fault> {
        Ok(())
    }

    /// A member has sent a game message to the backends, or to everyone.
    ///
    /// # Errors
    /// Keeps the message from anyone else, and is the sender's reply.
    fn message(&mut self, room: &mut Context, from: MemberId, data: &[u8]) -> Result<(), Fault> {
        Ok(())
    }

    /// A member asks to move a body of its own, within the room's rules. Gives the move to make, which is not held to
    /// them. The client has predicted its own, and is corrected if they differ.
    ///
    /// # Errors
    /// Drops the move. The member is told the code.
    fn player_move(&mut self, room: &mut Context, member: MemberId, body: Handle, motion: Move) -> Result<Move, Fault> {
        Ok(motion)
    }

    /// The world is about to step, with the members' moves waiting in it.
    fn before_step(&mut self, room: &mut Context) -> Result<(), Fault> {
        Ok(())
    }

    /// The world has stepped. What this changes reaches the players with the same tick.
    fn after_step(&mut self, room: &mut Context, events: &Events) -> Result<(), Fault> {
        Ok(())
    }
}

/// Who a member is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemberInfo {
    /// Names it within its room.
    pub id: MemberId,
    /// A name for people.
    pub name: String,
    /// Whether a token gave the name. If not, the client chose it, and it proves nothing.
    pub is_named_by_token: bool,
    /// Its role.
    pub role: Role,
}
