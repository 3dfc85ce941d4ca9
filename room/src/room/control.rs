//! Kicks, bans and closing, whether a backend, the game logic or the host orders them.

use std::time::{Duration, Instant};

use bytes::Bytes;
use carom_proto::wire::{Control, MemberId, Recipient, Who};
use carom_proto::{Code, Fault, MAX_GAME_MESSAGE, MAX_NAME, Role};

use super::{Room, forbidden};

/// What waits until a hook has returned or a request has had its reply, since it may end connections.
pub(super) enum Deed {
    Send(Recipient, Bytes),
    Control(Control),
}

impl Room {
    /// Carries out an order of the host's.
    ///
    /// # Errors
    /// If there is nobody to kick, or a text is too long.
    pub fn control(&mut self, control: Control, now: Instant) -> Result<(), Fault> {
        self.wake(now);
        self.order(control)?;
        self.send_outbox(now);
        Ok(())
    }

    /// Checks an order, and leaves it for [`Self::send_outbox`].
    pub(super) fn order(&mut self, control: Control) -> Result<(), Fault> {
        let reason = match &control {
            Control::Kick { who, .. } if self.members_meant(who).is_empty() => {
                return Err(Fault::new(Code::BadCommand, format!("the room has no {who:?}")));
            }
            Control::Ban { player, .. } if player.len() > MAX_NAME => {
                return Err(Fault::new(Code::TooLarge, format!("a name has at most {MAX_NAME} bytes")));
            }
            Control::Kick { reason, .. } | Control::Ban { reason, .. } | Control::Close { reason } => reason,
            _ => return Err(crate::simulation::unknown()),
        };
        if reason.len() > MAX_GAME_MESSAGE {
            return Err(Fault::new(Code::TooLarge, format!("a reason has at most {MAX_GAME_MESSAGE} bytes")));
        }
        self.outbox.push_back(Deed::Control(control));
        Ok(())
    }

    pub(super) fn send_outbox(&mut self, now: Instant) {
        while let Some(deed) = self.outbox.pop_front() {
            match deed {
                Deed::Send(to, data) => self.deliver(0, to, data, now),
                Deed::Control(control) => self.carry_out(control, now),
            }
        }
    }

    fn carry_out(&mut self, control: Control, now: Instant) {
        tracing::info!(room = self.name, ?control, "order");
        match control {
            Control::Kick { who, reason } => self.kick(&who, &forbidden(format!("kicked: {reason}")), now),
            Control::Ban { player, seconds, reason } => {
                self.bans.set(player.clone(), now + Duration::from_secs(seconds.into()), reason, now);
                if let Err(ban) = self.bans.check(&player, now) {
                    self.kick(&Who::Player(player), &ban, now);
                }
            }
            Control::Close { reason } => {
                self.close(&Fault::new(Code::RoomEnded, format!("the room was closed: {reason}")));
            }
            _ => {}
        }
    }

    fn kick(&mut self, who: &Who, reason: &Fault, now: Instant) {
        for id in self.members_meant(who) {
            self.hang_up(id, reason, now);
            self.resume_without(id, now);
            self.dismiss(id, now);
        }
    }

    fn members_meant(&self, who: &Who) -> Vec<MemberId> {
        let meant = self.members.iter().filter(|&(id, member)| match who {
            Who::Member(only) => id == only,
            Who::Player(name) => member.role != Role::Backend && member.name == *name,
            _ => false,
        });
        meant.map(|(&id, _)| id).collect()
    }
}
