//! One tick: players' moves in, the world's step, results out.

use std::time::{Duration, Instant};

use carom_core::{Events, prefetch_all};
use carom_proto::server::Pace;
use carom_proto::wire::{Batch, Reply, Report, Step};
use carom_proto::{Code, Fault, Role, Version};

use super::Room;
use crate::Measure;
use crate::interest::{Parcel, Scene, View, Viewer};
use crate::profile::PUBLISH;

impl Room {
    /// Gives the time that the world's step took.
    pub(super) fn tick(&mut self, now: Instant) -> Duration {
        let stopwatch = self.stopwatch.clone();
        let started = stopwatch.read();
        let moves = stopwatch.time(|| {
            self.begin_falls();
            let applied = self.apply_moves(now);
            self.falls.iter_mut().for_each(|falls| falls.pull(&mut self.game));
            self.shots.fly(&mut self.game);
            self.tell_logic(now, |logic, room| logic.before_step(room));
            applied
        });
        let stepping = stopwatch.read();
        let events = self.game.step(self.wanted());
        let step_time = stopwatch.since(stepping);
        self.falls.iter_mut().for_each(|falls| falls.end_tick(&self.game));
        self.shots.stop_at_hits(&events);
        let publishing = stopwatch.time(|| {
            self.report(&events);
            let timeline = self.game.timeline();
            self.tell_logic(now, |logic, room| logic.after_step(room, &events));
            // If the game logic has restored the world, these events are not the ones that led to it.
            self.publish(Some(&events).filter(|_| self.game.timeline() == timeline), now)
        });
        self.game.forget_level_changes();
        let profile = self.profiles.record(&events, [moves, publishing], now);
        let observer = &self.observer;
        profile.for_each(|(phase, time)| observer.observe(Measure::Phase(phase, time)));
        observer.observe(Measure::Tick(stopwatch.since(started)));
        step_time
    }

    /// Wakes the transports to send the last tick's results. It must follow each [turn](Self::take_turn).
    ///
    /// Call it on one of the transports' threads. From any other, the first that it wakes may take that thread's core
    /// while the rest still wait.
    pub fn flush(&mut self) {
        if !self.writers.is_empty() {
            let started = self.stopwatch.read();
            self.writers.wake();
            self.observe(Measure::Phase(PUBLISH, self.stopwatch.since(started)));
        }
    }

    /// Which of the step's larger arrays somebody has a use for.
    fn wanted(&self) -> Step {
        let mut wanted = Step { stayed: self.logic.is_some(), moved: self.logic.is_some() };
        for peer in self.members.values().filter_map(|member| member.peer.as_ref()) {
            let step = peer.awaited_step.map(|(_, step)| step).unwrap_or_default();
            wanted.stayed |= step.stayed || peer.view.as_ref().is_some_and(View::wants_events);
            wanted.moved |= step.moved || (peer.digest.is_some() && self.game.settings().moved);
        }
        wanted
    }

    /// Answers the backends that are waiting for this tick.
    fn report(&mut self, events: &Events) {
        for peer in self.members.values_mut().filter_map(|member| member.peer.as_mut()) {
            if let Some(digest) = &mut peer.digest {
                digest.add(events, &self.game);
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

    /// Sends each watching client its share of a tick. Between ticks it sends the resyncs that are due, and shows
    /// onlookers what has been done to a paused room.
    ///
    /// Gives how many batches were sent.
    pub(super) fn publish(&mut self, events: Option<&Events>, now: Instant) -> usize {
        let mut scene = Scene::new(&self.game, events, self.is_paused, &mut self.sightings);
        let (mut sent, mut closing, mut parcel) = (0, Vec::new(), Parcel::default());
        let mut passed_over = Vec::new();
        let rules = &self.settings.players;
        let bytes_per_tick = (rules.crowd_bytes / self.settings.rate) as usize;
        for (&id, member) in &mut self.members {
            prefetch_all(std::slice::from_ref(member));
            let Some(peer) = &mut member.peer else { continue };
            let is_congested = peer.view.is_some() && peer.is_congested();
            let Some(view) = &mut peer.view else { continue };
            let (is_player, is_current) = (member.role == Role::Player, peer.session.version() > Version::FIRST);
            let looks_on = self.is_paused && is_current && !is_player && self.private.is_none();
            let resync = view.needs_resync(&self.game);
            let has_news = events.is_some() || resync || (looks_on && view.has_missed_changes(&self.game));
            match peer.session.pace(is_congested, now) {
                Pace::Close => closing.push((
                    id,
                    Fault::new(Code::Lagging, "the client watches the room, but stopped taking its events"),
                )),
                Pace::Hold if events.is_some() && !resync => {
                    view.forget();
                    self.observer.observe(Measure::Resync);
                }
                pace @ (Pace::Full | Pace::Thin) if has_news => {
                    peer.port.prefetch();
                    let range = is_player.then_some(rules.range);
                    let falls = self.falls.as_ref().filter(|_| range.is_some());
                    let (own, fall) = (self.game.bodies_of(id), falls.map(|falls| falls.sections(&self.game, id)));
                    let every = if is_player && !self.is_paused && !resync { rules.send_every } else { 1 };
                    // Players take turns, so that every tick has as much to send.
                    let is_due = (self.game.world().tick() + u64::from(id)).is_multiple_of(every.into());
                    let budget = (is_player && is_current).then_some(bytes_per_tick * every as usize);
                    let wants_datagrams = is_due && pace == Pace::Full;
                    let viewer = Viewer { member: id, own, range, fall, wants_datagrams, budget };
                    let send = |message| peer.port.send_framed(message);
                    if let Err(fault) = peer.chunks.advance(&self.game, &viewer, view.watch.area, resync, send) {
                        closing.push((id, fault));
                        continue;
                    }
                    let (number, applied) = (peer.session.next_batch(now), peer.session.applied());
                    member.refusals.acknowledge(peer.session.acknowledged());
                    let batch = Batch { number, applied, refused: member.refusals.load(number), ..Batch::default() };
                    view.advance(&mut scene, &viewer, &peer.session, batch, &mut parcel);
                    match is_due {
                        true => self.writers.add(peer.port.send_tick(&parcel.batch, &parcel.datagrams)),
                        false => peer.port.keep_for_later(&parcel.batch),
                    }
                    sent += 1;
                }
                _ => passed_over.push(id),
            }
        }
        if events.is_none() {
            self.writers.wake();
        }
        for id in passed_over.into_iter().filter(|_| sent > 0) {
            let peer = self.members.get_mut(&id).and_then(|member| member.peer.as_mut());
            let views = peer.into_iter().flat_map(|peer| &mut peer.view);
            views.for_each(|view| view.sit_out(&self.sightings, self.game.bodies_of(id)));
        }
        closing.into_iter().for_each(|(id, fault)| self.disconnect(id, &fault, now));
        sent
    }
}
