//! One body in the mirror: what the server said of it, and what the client predicts.

use std::collections::VecDeque;

use carom_core::{BodyDef, BodyState, Handle, Move, Pose};

use super::track::Track;
use crate::wire::{MemberId, Moved, State};

/// A move that the server has yet to answer for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Predicted {
    pub number: u64,
    pub motion: Move,
    pub end: BodyState,
}

/// Which of the server's messages a state came in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Source {
    pub batch: u64,
    pub tick: u64,
    /// The last of the client's moves that the state takes in.
    pub applied: u64,
    pub is_reliable: bool,
}

/// What a state from the server meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum News {
    /// It is older than what is known, or as was predicted.
    Nothing,
    /// The body is somewhere new, and nothing had been predicted of it.
    Moved,
    Mispredicted,
}

/// A body that the client can see.
#[derive(Clone, Debug)]
pub struct MirrorBody {
    /// Its handle in the mirror's world.
    pub(super) local: Handle,
    pub(super) def: BodyDef,
    pub(super) owner: MemberId,
    pub(super) attached: Option<(Handle, Pose)>,
    pub(super) warps: u32,
    pub(super) confirmed: BodyState,
    pub(super) pending: VecDeque<Predicted>,
    /// Where it is now, if it is or hangs from one of the client's own bodies.
    pub(super) steered: Option<Pose>,
    /// The batch number of `confirmed`.
    pub(super) batch: u64,
    /// Whether `confirmed` has changed since a tick last listed it.
    pub(super) has_moved: bool,
    track: Track,
}

impl MirrorBody {
    pub(super) fn new(def: BodyDef, state: &State, source: Source) -> Self {
        let confirmed = BodyState::from(Moved { body: state.body, user: def.user, state: state.now });
        Self {
            local: Handle::NONE,
            def,
            owner: 0,
            attached: None,
            warps: state.warps,
            confirmed,
            pending: VecDeque::new(),
            steered: None,
            batch: source.batch,
            has_moved: false,
            track: Track::new(source.tick, confirmed.pose()),
        }
    }

    /// Takes a state from the server, and forgets the moves that it answers for.
    pub(super) fn confirm(&mut self, state: &State, source: Source) -> News {
        if source.batch < self.batch {
            return News::Nothing;
        }
        let now = BodyState::from(Moved { body: state.body, user: self.def.user, state: state.now });
        let (was_predicting, mut expected) = (!self.pending.is_empty(), self.confirmed.pose());
        while let Some(done) = self.pending.pop_front_if(|predicted| predicted.number <= source.applied) {
            expected = done.end.pose();
        }
        let is_warped = std::mem::replace(&mut self.warps, state.warps) != state.warps;
        self.track.push(source.tick, now.pose(), is_warped, source.is_reliable);
        self.has_moved |= now != self.confirmed;
        (self.confirmed, self.batch) = (now, source.batch);
        if is_warped {
            // The server cancels these, so they are no mistake of the client's.
            self.pending.clear();
            return News::Moved;
        }
        match (expected == now.pose(), was_predicting) {
            (true, _) => News::Nothing,
            (false, false) => News::Moved,
            (false, true) => News::Mispredicted,
        }
    }

    /// Its handle on the server, which is the one that events and requests use.
    pub fn handle(&self) -> Handle {
        self.confirmed.body
    }

    /// What it is. The pose in it is where it was when it appeared.
    pub fn def(&self) -> &BodyDef {
        &self.def
    }

    /// Who may move it, or zero.
    pub fn owner(&self) -> MemberId {
        self.owner
    }

    /// The body that it follows, and its pose in that body's frame.
    pub fn attached(&self) -> Option<(Handle, Pose)> {
        self.attached
    }

    /// Its state as the server last gave it.
    pub fn confirmed(&self) -> BodyState {
        self.confirmed
    }

    /// Its state after the client's own moves that the server has yet to answer for.
    pub fn predicted(&self) -> BodyState {
        self.pending.back().map_or(self.confirmed, |last| last.end)
    }

    /// Where to draw it: the client's own bodies where they are predicted to be, others where they were at `time`.
    pub fn pose(&self, time: f64) -> Pose {
        self.steered.unwrap_or_else(|| self.track.pose_at(time))
    }
}
