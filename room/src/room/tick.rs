//! One tick: players' moves in, the world's step, results out.

use std::time::Instant;

use carom_core::Events;
use carom_proto::server::Pace;
use carom_proto::wire::{Batch, Refusal, Reply, Report, Step};
use carom_proto::{Code, Fault, Role};

use super::Room;
use crate::Measure;
use crate::game::Outcome;
use crate::game::Pay;
use crate::interest::{Parcel, View};
use crate::interest::{Scene, Viewer};

impl Room {
    pub(super) fn tick(&mut self, now: Instant) {
        let stopwatch = self.stopwatch.clone();
        let started = stopwatch.read();
        let moves = stopwatch.time(|| self.apply_moves(now));
        let events = self.game.step(self.wanted());
        let publishing = stopwatch.time(|| {
            self.report(&events);
            self.publish(Some(&events), now)
        });
        let profile = self.profiles.record(&events, [moves, publishing], now);
        let observer = &self.observer;
        profile.for_each(|(phase, time)| observer.observe(Measure::Phase(phase, time)));
        observer.observe(Measure::Tick(stopwatch.since(started)));
    }

    /// Which of the step's larger arrays somebody has a use for.
    fn wanted(&self) -> Step {
        let mut wanted = Step::default();
        for peer in self.members.values().filter_map(|member| member.peer.as_ref()) {
            let step = peer.awaited_step.map(|(_, step)| step).unwrap_or_default();
            wanted.stayed |= step.stayed || peer.view.as_ref().is_some_and(View::wants_events);
            wanted.moved |= step.moved || (peer.digest.is_some() && self.game.settings().moved);
        }
        wanted
    }

    /// Hands the world the moves that are due and within the rules. Gives how many.
    fn apply_moves(&mut self, now: Instant) -> usize {
        let tick = self.game.world().tick() + 1;
        let pay = Pay::new(&self.settings, &self.limits);
        let (mut applied, mut late, mut refused) = (0, 0, 0);
        for (&id, member) in &mut self.members {
            let Some(peer) = &mut member.peer else { continue };
            let pay = (member.role == Role::Player).then_some(&pay);
            for turn in 0..self.limits.requests_per_tick {
                let Some(due) = peer.session.due_move(tick, now) else { break };
                match self.game.move_own(id, &due.sent, pay) {
                    // Waiting, unlike shortening the move, leaves an honest player's prediction right after a burst.
                    Outcome::Unaffordable => break,
                    Outcome::Applied => {
                        applied += 1;
                        late += u64::from(due.sent.tick != 0 && due.sent.tick < tick);
                    }
                    Outcome::Refused(code) => {
                        refused += 1;
                        member.refusals.push(Refusal { number: peer.session.applied() + 1, code });
                    }
                }
                peer.session.finish_move();
                if turn == 0 {
                    self.observer.observe(Measure::MoveAge(now.duration_since(due.arrived)));
                }
            }
        }
        if applied + refused > 0 {
            let counts = [Measure::MovesApplied(applied), Measure::MovesLate(late), Measure::MovesRefused(refused)];
            counts.into_iter().for_each(|count| self.observer.observe(count));
        }
        applied as usize
    }

    /// Answers the backends that are waiting for this tick.
    fn report(&mut self, events: &Events) {
        for peer in self.members.values_mut().filter_map(|member| member.peer.as_mut()) {
            if let Some(digest) = &mut peer.digest {
                digest.add(events);
            }
            if let Some((number, step)) = peer.awaited_step.take() {
                let report = match &mut peer.digest {
                    Some(digest) => digest.take(events, step),
                    None => Report::new(events, step),
                };
                peer.reply(number, Ok(Reply::Report(report)), &[]);
            }
        }
    }

    /// Sends each watching client its share of a tick. Between ticks it sends only the resyncs that are due.
    ///
    /// Gives how many batches were sent.
    pub(super) fn publish(&mut self, events: Option<&Events>, now: Instant) -> usize {
        let mut scene = Scene::new(&self.game, events, self.is_paused, &mut self.sightings);
        let (mut sent, mut lagging, mut parcel) = (0, Vec::new(), Parcel::default());
        for (&id, member) in &mut self.members {
            member.bodies.retain(|&body| self.game.owner(body) == id);
            let Some(peer) = &mut member.peer else { continue };
            let is_congested = peer.view.is_some() && peer.is_congested();
            let Some(view) = &mut peer.view else { continue };
            match peer.session.pace(is_congested, now) {
                Pace::Close => lagging.push(id),
                Pace::Hold if events.is_some() && !view.needs_resync(&self.game) => {
                    view.forget();
                    self.observer.observe(Measure::Resync);
                }
                pace @ (Pace::Full | Pace::Thin) if events.is_some() || view.needs_resync(&self.game) => {
                    let range = (member.role == Role::Player).then_some(self.settings.players.range);
                    let viewer = Viewer { own: &member.bodies, range, wants_datagrams: pace == Pace::Full };
                    let (number, applied) = (peer.session.next_batch(now), peer.session.applied());
                    member.refusals.acknowledge(peer.session.acknowledged());
                    let batch = Batch { number, applied, refused: member.refusals.load(number), ..Batch::default() };
                    view.advance(&mut scene, &viewer, &peer.session, batch, &mut parcel);
                    peer.port.send_tick(&parcel.batch, &parcel.datagrams);
                    sent += 1;
                }
                _ => {}
            }
        }
        for id in lagging {
            self.disconnect(
                id,
                &Fault::new(Code::Lagging, "the client watches the room, but stopped taking its events"),
                now,
            );
        }
        sent
    }
}
