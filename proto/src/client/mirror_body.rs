//! One body in the mirror: what the server said of it, and what the client predicts.

use std::collections::VecDeque;

use bytes::Bytes;
use carom_core::{BodyDef, BodyState, Flags, Handle, Move, Path, Pose, Response};

use super::poses::moved;
use super::track::{Sample, Sequel, Track};
use crate::wire::{FallArc, MemberId, Moved, State};

/// A move that the server has yet to answer for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pending {
    pub number: u64,
    /// The tick that it is meant for.
    pub tick: u64,
    pub motion: Move,
    /// What it was up against when it was made.
    pub flags: Flags,
}

/// Which of the server's messages a state came in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Source {
    pub batch: u64,
    pub tick: u64,
    /// The last of the client's moves that the state takes in.
    pub applied: u64,
    pub sequel: Sequel,
}

/// Where a body is drawn.
#[derive(Clone, Copy, Debug)]
pub(super) enum Shown {
    /// Where it was at the time asked for.
    OnTrack,
    /// So far from there.
    Shifted(Pose),
    /// Here, whatever the time.
    At(Pose),
}

/// A body that the client can see.
#[derive(Clone, Debug)]
pub struct MirrorBody {
    /// Its handle in the mirror's world.
    pub(super) local: Handle,
    pub(super) def: BodyDef,
    pub(super) data: Bytes,
    pub(super) owner: MemberId,
    pub(super) attached: Option<(Handle, Pose)>,
    pub(super) warps: u32,
    pub(super) confirmed: BodyState,
    /// The last tick at whose end it is known to have been in that state.
    pub(super) confirmed_tick: u64,
    /// Its path, and the tick after which it set out.
    pub(super) path: Option<(Path, f64)>,
    /// Whether the client moves it: it is the client's own, and hangs from no other.
    pub(super) is_steered: bool,
    pub(super) pending: VecDeque<Pending>,
    /// The client's moves of its offset, with their numbers, that no batch has answered for.
    pub(super) swings: VecDeque<(u64, Move)>,
    /// Whether the server has answered for a move since the prediction was last checked.
    pub(super) was_answered: bool,
    /// What the fall rule allows it after `confirmed_tick`, unless it is exempt.
    pub(super) arc: Option<FallArc>,
    pub(super) prediction: Option<BodyState>,
    pub(super) shown: Shown,
    /// The batch number of `confirmed`.
    pub(super) batch: u64,
    /// Whether `confirmed` has changed since a tick last listed it.
    pub(super) has_moved: bool,
    pub(super) track: Track,
}

impl MirrorBody {
    pub(super) fn new(def: BodyDef, state: &State, source: Source) -> Self {
        let confirmed = BodyState::from(Moved { body: state.body, user: def.user, state: state.now });
        Self {
            local: Handle::NONE,
            def,
            data: Bytes::new(),
            owner: 0,
            attached: None,
            warps: state.warps,
            confirmed,
            confirmed_tick: source.tick,
            path: None,
            is_steered: false,
            pending: VecDeque::new(),
            swings: VecDeque::new(),
            was_answered: false,
            arc: None,
            prediction: None,
            shown: Shown::OnTrack,
            batch: source.batch,
            has_moved: false,
            track: Track::new(Sample::new(source.tick, &confirmed, false)),
        }
    }

    /// Takes a state from the server, and forgets the moves that it answers for. Says whether it was news.
    pub(super) fn confirm(&mut self, state: &State, source: Source) -> bool {
        if source.batch < self.batch {
            return false;
        }
        let now = BodyState::from(Moved { body: state.body, user: self.def.user, state: state.now });
        while self.pending.pop_front_if(|pending| pending.number <= source.applied).is_some() {
            self.was_answered = true;
        }
        let is_warped = std::mem::replace(&mut self.warps, state.warps) != state.warps;
        if is_warped {
            // The server cancels these.
            self.pending.clear();
        }
        self.track.push(Sample::new(source.tick, &now, is_warped), source.sequel);
        self.has_moved |= now != self.confirmed;
        (self.confirmed, self.confirmed_tick, self.batch) = (now, source.tick, source.batch);
        self.arc = None;
        true
    }

    /// Takes it that the body has stayed as it is up to the end of `tick`, and has kept any support that it had.
    pub(super) fn stay_until(&mut self, tick: u64) {
        if let Some(arc) = self.arc.as_mut().filter(|arc| arc.since == self.confirmed_tick) {
            arc.since = arc.since.max(tick);
        }
        self.confirmed_tick = self.confirmed_tick.max(tick);
    }

    /// What the client's own worlds hold for it.
    pub(super) fn local_def(&self) -> BodyDef {
        let mut def = self.def.clone();
        def.pose = self.confirmed.pose();
        // Only the server flies balls.
        if def.response == Response::Ball {
            def.response = Response::Pass;
        }
        def
    }

    /// Whether it takes part in the prediction of bodies that these layers block.
    pub(super) fn is_predicted(&self, blocking: u32) -> bool {
        self.is_steered
            || self.def.response == Response::Solid
            || (self.def.layer & blocking != 0 && self.attached.is_none())
    }

    /// Whether it is a solid that the client does not move itself.
    pub(super) fn is_foreign_solid(&self) -> bool {
        !self.is_steered && self.def.response == Response::Solid
    }

    /// The moves that the server is expected to make in a tick. One that has missed its own is due in the next.
    pub(super) fn moves_in(&self, tick: u64) -> impl Iterator<Item = Move> {
        let due = self.pending.iter().filter(move |pending| pending.tick.max(self.confirmed_tick + 1) == tick);
        due.map(|pending| pending.motion)
    }

    /// Its handle on the server, which is the one that events and requests use.
    pub fn handle(&self) -> Handle {
        self.confirmed.body
    }

    /// What it is. The pose in it is where it was when it appeared.
    pub fn def(&self) -> &BodyDef {
        &self.def
    }

    /// The game's own data on it.
    pub fn data(&self) -> &[u8] {
        &self.data
    }

    /// Who may move it, or zero.
    pub fn owner(&self) -> MemberId {
        self.owner
    }

    /// The body that it follows, and its pose in that body's frame after the client's own moves of it.
    pub fn attached(&self) -> Option<(Handle, Pose)> {
        let swing = |offset, &(_, motion): &(u64, Move)| moved(offset, Pose::new(motion.by, motion.turn), 1.0);
        self.attached.map(|(parent, offset)| (parent, self.swings.iter().fold(offset, swing)))
    }

    /// Its state as the server last gave it.
    pub fn confirmed(&self) -> BodyState {
        self.confirmed
    }

    /// Its state after the client's own moves that the server has yet to answer for, and what solids do to it meanwhile.
    #[doc(alias = "client-side prediction")]
    pub fn predicted(&self) -> BodyState {
        self.prediction.unwrap_or(self.confirmed)
    }

    /// Where to draw it, given the view time.
    ///
    /// The client's own bodies are where they are predicted to be, with any correction fading in. So are the solids near
    /// them. Others are where they were at `time`, but keep their places on such solids.
    #[doc(alias = "snapshot interpolation")]
    pub fn pose(&self, time: f64) -> Pose {
        match self.shown {
            Shown::OnTrack => self.track.pose_at(time),
            Shown::Shifted(by) => moved(self.track.pose_at(time), by, 1.0),
            Shown::At(pose) => pose,
        }
    }
}
