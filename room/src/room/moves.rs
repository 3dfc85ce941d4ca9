//! Members' moves, from their queues through the rules and the game logic into the world.

use std::time::Instant;

use carom_proto::wire::{MemberId, PlayerMove, Refusal};
use carom_proto::{Code, Role};

use super::Room;
use super::member::Peer;
use crate::Measure;
use crate::game::{Pay, Verdict};

#[derive(Default)]
struct Tally {
    applied: u64,
    late: u64,
    refused: u64,
}

impl Room {
    /// Hands the world the moves that are due and within the rules. Gives how many.
    pub(super) fn apply_moves(&mut self, now: Instant) -> usize {
        let (pay, mut tally) = (Pay::new(&self.settings, &self.limits), Tally::default());
        let members: Vec<_> = self.members.iter().map(|(&id, member)| (id, member.role)).collect();
        for (id, role) in members {
            self.apply_moves_of(id, (role == Role::Player).then_some(&pay), &mut tally, now);
        }
        if tally.applied + tally.refused > 0 {
            self.observe(Measure::MovesApplied(tally.applied));
            self.observe(Measure::MovesLate(tally.late));
            self.observe(Measure::MovesRefused(tally.refused));
        }
        tally.applied as usize
    }

    fn apply_moves_of(&mut self, id: MemberId, pay: Option<&Pay>, tally: &mut Tally, now: Instant) {
        let tick = self.world().tick() + 1;
        for turn in 0..self.limits.requests_per_tick {
            let peer = self.members.get(&id).and_then(|member| member.peer.as_ref());
            let Some(due) = peer.and_then(|peer| peer.session.due_move(tick, now)) else { return };
            let outcome = match self.game.judge_move(id, &due.sent, pay) {
                // Waiting, unlike shortening the move, leaves an honest player's prediction right after a burst.
                Verdict::Unaffordable => return,
                Verdict::Refused(code) => Err(code),
                Verdict::Allowed => self.make_move(id, &due.sent),
            };
            let Some(member) = self.members.get_mut(&id) else { return };
            let Some(Peer { session, .. }) = &mut member.peer else { return };
            session.finish_move();
            if let Err(code) = outcome {
                tally.refused += 1;
                member.refusals.push(Refusal { number: session.applied(), code });
            } else {
                tally.applied += 1;
                tally.late += u64::from(due.sent.tick != 0 && due.sent.tick < tick);
            }
            if turn == 0 {
                self.observe(Measure::MoveAge(now.duration_since(due.arrived)));
            }
        }
    }

    fn make_move(&mut self, id: MemberId, sent: &PlayerMove) -> Result<(), Code> {
        let (body, asked) = (sent.body.into(), sent.motion.into());
        self.shots.check_not_fired(body).map_err(|fault| fault.code)?;
        let asked = self.falls.as_mut().map_or(asked, |falls| falls.lower(body, asked));
        let chosen = self.ask_logic(|logic, room| logic.player_move(room, id, body, asked)).unwrap_or(Ok(asked));
        chosen.and_then(|motion| self.game.move_by(body, motion)).map_err(|fault| fault.code)
    }
}
