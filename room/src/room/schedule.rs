//! When a room beats, and which of its work is too heavy for a thread that it shares.

use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use carom_proto::wire::{ClientMessage, Command, MemberId, Query, Request, Step};
use carom_proto::{Read, Role, Version};

use super::Room;
use super::member::Member;
use crate::Measure;

/// A room this many beats late gives them up. Fewer are caught up, so that a hiccup does not shift its clock.
const CATCH_UP_BEATS: u32 = 4;
/// A private room has no ticks, moves or quotas to keep time for, so its beat can be slow.
const PRIVATE_BEAT: Duration = Duration::from_millis(100);
/// Unless its backend watches or has requests held back, the beat does no more than bring the summary up to date.
const QUIET_BEAT: Duration = Duration::from_secs(1);
/// A room that nobody attends naps for up to a second, and then runs the ticks that it owes, which must be light work.
const LONGEST_NAP: Duration = Duration::from_secs(1);
const OWED_WORK: Duration = Duration::from_millis(2);
const SILENCE_BEFORE_NAP: Duration = Duration::from_secs(2);
/// Few enough bodies that a tick is light even if they all overlap.
const LIGHT_BODIES: usize = 200;
const LIGHT_REQUEST_BYTES: usize = 4 << 10;

/// The sort of thread that a room [takes a turn](Room::take_turn) on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thread {
    /// One that others are waiting for, so that work which may take long is left.
    Shared,
    /// One that it may keep for as long as it needs.
    Own,
}

/// The requests and beats that a turn left undone, though they could have run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leftover {
    /// None.
    Nothing,
    /// Some, for another turn.
    Light,
    /// Some that need a [thread of their own](Thread::Own).
    Heavy,
}

impl Room {
    /// Does all that is due by `now`: requests, ticks and expiries. A room four or more ticks late runs only one.
    pub fn update(&mut self, now: Instant) {
        let mut leftover = Leftover::Light;
        while leftover != Leftover::Nothing {
            leftover = self.take_turn(now, Thread::Own);
            self.flush();
        }
    }

    /// When [`update`](Self::update) is next due if no client sends anything.
    pub fn next_update(&self) -> Instant {
        self.next_beat + self.period() * self.nap
    }

    /// Ready when a client has sent a request or gone since the last update.
    pub fn poll_mail(&self, context: &Context<'_>) -> Poll<()> {
        self.doorbell.poll(context)
    }

    /// Does a part of an [`update`](Self::update), with at most one tick, for a host that has other rooms to serve.
    /// [`flush`](Self::flush) must follow.
    pub fn take_turn(&mut self, now: Instant, thread: Thread) -> Leftover {
        if self.is_closed() {
            return Leftover::Nothing;
        }
        if thread == Thread::Shared && self.is_large() {
            return Leftover::Heavy;
        }
        self.wake(now);
        self.doorbell.answer(&mut self.with_mail);
        if !self.with_mail.is_empty() {
            self.last_heard = now;
        }
        let mut leftover = self.serve(now, thread);
        if now >= self.next_beat && leftover != Leftover::Heavy {
            self.beat(now);
            // The tick's results must not wait for requests that were held back.
            if !self.with_mail.is_empty() {
                self.flush();
            }
            leftover = self.serve(now, thread);
        }
        // A private room's period shortens as soon as there is something to keep time for.
        if self.is_private() {
            self.next_beat = self.next_beat.min(now + self.period());
        }
        if leftover == Leftover::Nothing && now >= self.next_beat { Leftover::Light } else { leftover }
    }

    pub(super) fn period(&self) -> Duration {
        if !self.is_private() {
            return Duration::from_secs(1) / self.settings.rate;
        }
        let is_watched =
            self.members.values().any(|member| member.peer.as_ref().is_some_and(|peer| peer.view.is_some()));
        if is_watched || !self.with_mail.is_empty() { PRIVATE_BEAT } else { QUIET_BEAT }
    }

    fn beat(&mut self, now: Instant) {
        self.next_beat = self.beat_after(now);
        self.read_datagrams(now);
        let quota = self.limits.requests_per_tick;
        self.members.values_mut().filter_map(|member| member.peer.as_mut()).for_each(|peer| peer.renew_quota(quota));
        let step_time = if self.is_paused {
            self.publish(None, now);
            Duration::ZERO
        } else {
            self.tick(now)
        };
        self.expire_absent(now);
        self.save_if_due(now);
        if now < self.next_beat && self.is_unattended(now) {
            let beats = LONGEST_NAP.div_duration_f32(self.period()).min(OWED_WORK.div_duration_f32(step_time));
            self.nap = (beats as u32).saturating_sub(1);
        }
    }

    /// Whether nobody could tell if its ticks ran late. Moves come in datagrams, which do not wake it.
    fn is_unattended(&self, now: Instant) -> bool {
        let attends = |(&id, member): (&MemberId, &Member)| {
            member.peer.as_ref().is_some_and(|peer| peer.awaits_ticks() || !self.game.bodies_of(id).is_empty())
        };
        now.duration_since(self.last_heard) >= SILENCE_BEFORE_NAP
            && self.logic.is_none()
            && !self.is_private()
            && !self.members.iter().any(attends)
    }

    /// Ends a nap, and leaves the world as if it had ticked all along.
    pub(super) fn wake(&mut self, now: Instant) {
        for _ in 0..std::mem::take(&mut self.nap) {
            if self.next_beat > now {
                break;
            }
            self.next_beat += self.period();
            if !self.is_paused {
                self.game.step(Step::default());
            }
        }
    }

    fn beat_after(&self, now: Instant) -> Instant {
        let missed = (now - self.next_beat).div_duration_f32(self.period()) as u32;
        if missed < CATCH_UP_BEATS {
            return self.next_beat + self.period();
        }
        // Opening may take long, and that is no overrun.
        if !self.is_paused && self.world().tick() > 0 {
            self.observe(Measure::Overruns(missed.into()));
        }
        now + self.period()
    }

    fn is_large(&self) -> bool {
        self.world().len() > LIGHT_BODIES
    }

    /// Whether a request is large, or is one whose work follows the level or a saved world and has no quota.
    pub(super) fn may_take_long(&self, id: MemberId, message: &[u8]) -> bool {
        if message.len() > LIGHT_REQUEST_BYTES || self.is_large() {
            return true;
        }
        let Ok(Read::Known(ClientMessage::Request { request, .. }, _)) = Version::NEWEST.read(message) else {
            return false;
        };
        match request {
            Request::Setup { .. } | Request::Describe | Request::Command(Command::Restore) => true,
            Request::Command(Command::AddChunk { .. } | Command::RemoveChunk(_) | Command::Migrate(_)) => true,
            Request::Query(Query::Draw(_) | Query::Probe(..)) => self.members[&id].role == Role::Backend,
            _ => false,
        }
    }
}
