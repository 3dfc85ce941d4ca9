//! What a session does with the server's messages and datagrams.

use std::time::Duration;

use super::{Clock, Event, Instant, MAX_QUEUED_EVENTS, Mirror, Phase, Session, Tick};
use crate::wire::{
    Batch, ChunkNews, LevelPackage, Refusal, Reply, Request, Section, ServerDatagram, ServerMessage, Welcome,
};
use crate::{Code, Fault, Read, Stage, VERSION, Version};

/// Counts go on from a welcome's, and must stay exact in an `f64`.
const MAX_COUNT: u64 = 1 << 53;

/// Reads what the server sent, unless it is from a later release. The newest version reads every older one's bytes.
fn read<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Result<Option<(T, Vec<Section>)>, Fault> {
    match Version::NEWEST.read(bytes)? {
        Read::Known(message, sections) => Ok(Some((message, sections))),
        Read::UnknownTag => Ok(None),
        // Skipping a batch or a reply would leave the client out of step, so no server sends these.
        Read::UnknownContent => Err(Fault::new(Code::Malformed, "a message has a variant that no version gives it")),
    }
}

impl Session {
    /// Takes more of the stream.
    ///
    /// # Errors
    /// The server's goodbye, or what was wrong with its bytes. Either ends the connection.
    pub fn handle_stream(&mut self, bytes: &[u8], now: Instant) -> Result<(), Fault> {
        self.splitter.push(bytes);
        while let Some(message) = self.splitter.pop()? {
            if let Some((message, sections)) = read(&message)? {
                self.handle_message(message, sections, now)?;
            }
        }
        if self.events.len() > MAX_QUEUED_EVENTS {
            return Err(Fault::new(Code::Lagging, format!("over {MAX_QUEUED_EVENTS} events were left untaken")));
        }
        Ok(())
    }

    /// Takes a datagram.
    ///
    /// # Errors
    /// If it cannot be read, which ends the connection.
    pub fn handle_datagram(&mut self, datagram: &[u8], now: Instant) -> Result<(), Fault> {
        let Some((ServerDatagram::Update(update), sections)) = read(datagram)? else { return Ok(()) };
        let (Phase::Ready, Some((_, clock))) = (&self.phase, &mut self.room) else { return Ok(()) };
        if update.batch >= self.last_resync {
            clock.observe(update.tick, now);
        }
        self.moves.confirm(update.received, update.applied);
        self.mirror.as_mut().map_or(Ok(()), |mirror| mirror.apply_update(&update, &sections))
    }

    fn handle_message(&mut self, message: ServerMessage, sections: Vec<Section>, now: Instant) -> Result<(), Fault> {
        if let Phase::Moving(moving) = &mut self.phase {
            match message {
                ServerMessage::Goodbye(fault) if fault.code == Code::Left => {
                    let moving = moving.clone();
                    self.depart(moving, &fault);
                    return Ok(());
                }
                ServerMessage::NotMoved(fault) => {
                    let moving = moving.clone();
                    return self.stay(moving, fault, now);
                }
                ServerMessage::Welcome(welcome) => {
                    moving.welcome = Some(welcome.into());
                    return Ok(());
                }
                _ => {}
            }
        }
        let event = match message {
            _ if self.closed().is_some() => return Ok(()),
            ServerMessage::Goodbye(fault) => return Err(fault),
            ServerMessage::Welcome(welcome) => return self.handle_welcome(welcome, now),
            _ if self.phase == Phase::Greeting => return Err(Fault::new(Code::Malformed, "no welcome came first")),
            ServerMessage::Reply { number, result } => return self.handle_reply(number, result, sections),
            ServerMessage::Batch(batch) => return self.handle_batch(&batch, &sections, now),
            ServerMessage::Level(package) => return self.handle_level(package),
            // The mirror can say all that a description does.
            ServerMessage::Description(_) | ServerMessage::ChunkDescription(..) => return Ok(()),
            ServerMessage::ChunkLevel(hash, package) => {
                self.chunks.keep(hash, Stage::from_package(package)?);
                return Ok(());
            }
            ServerMessage::Chunks(news) => return self.handle_chunks(&news),
            ServerMessage::NotMoved(_) => return Err(Fault::new(Code::Malformed, "no move to a room was asked for")),
            ServerMessage::Message(message) => Event::Message(message),
            ServerMessage::Member(news) => Event::Member(news),
            ServerMessage::Draining { within_ms } => Event::Draining(Duration::from_millis(within_ms)),
        };
        self.events.push_back((event, None));
        Ok(())
    }

    /// A welcome opens each connection, and comes again when a private room is given another world.
    pub(super) fn handle_welcome(&mut self, welcome: Welcome, now: Instant) -> Result<(), Fault> {
        let Some(version) = Version::agree(welcome.version, welcome.version) else {
            let message =
                format!("the server chose protocol version {}, and the client has {VERSION}", welcome.version);
            return Err(Fault::new(Code::Version, message));
        };
        let count = welcome.applied.max(welcome.tick);
        if count > MAX_COUNT {
            return Err(Fault::new(Code::Malformed, format!("no room has had {count} moves or ticks")));
        }
        let rate = welcome.settings.rate;
        if !(rate.is_finite() && rate >= f32::EPSILON) {
            return Err(Fault::new(Code::Malformed, format!("a room cannot tick at a rate of {rate}")));
        }
        if self.phase == Phase::Greeting {
            self.stats.reconnects += u64::from(std::mem::take(&mut self.is_reconnecting));
            let resumed = welcome.resumed && self.may_resume;
            if resumed {
                self.moves.confirm(welcome.applied, welcome.applied);
            } else {
                self.last_answered = welcome.applied;
            }
            self.moves.restart(welcome.applied, resumed);
            self.chunks.restart();
            if let Some(mirror) = &mut self.mirror {
                mirror.restart(welcome.member, resumed);
            }
        }
        self.requests.welcomed(&welcome, version);
        let known = self.join.levels.get(&welcome.level);
        let clock = Clock::new(rate, welcome.tick, welcome.paused, self.join.delay, now);
        (self.room, self.phase, self.may_resume) = (Some((welcome, clock)), Phase::Loading, true);
        match known {
            _ if !self.join.mirror => self.start_watching(),
            Some(stage) => self.start_mirror(stage),
            None => {
                (self.phase, self.owes_watch) = (Phase::Fetching, false);
                self.requests.send(None, Request::Level)
            }
        }
    }

    fn handle_level(&mut self, package: LevelPackage) -> Result<(), Fault> {
        let stage = self.join.levels.insert(Stage::from_package(package)?);
        let is_awaited = self.phase == Phase::Fetching && self.welcome().is_some_and(|room| room.level == stage.hash());
        if is_awaited { self.start_mirror(stage) } else { Ok(()) }
    }

    fn handle_chunks(&mut self, news: &ChunkNews) -> Result<(), Fault> {
        // As with a batch, a resync follows the level that is being fetched.
        if let Some(mirror) = self.mirror.as_mut().filter(|_| self.phase != Phase::Fetching) {
            self.chunks.apply(news, mirror.world_mut())?;
        }
        self.events.extend(self.chunks.finish(news).map(|event| (event, None)));
        Ok(())
    }

    fn start_mirror(&mut self, stage: Stage) -> Result<(), Fault> {
        let Some((welcome, _)) = &self.room else { return Ok(()) };
        match &mut self.mirror {
            Some(mirror) => mirror.rebuild(stage, &welcome.settings)?,
            None => self.mirror = Some(Mirror::new(stage, &welcome.settings, welcome.member)?),
        }
        self.phase = Phase::Loading;
        self.start_watching()
    }

    fn start_watching(&mut self) -> Result<(), Fault> {
        self.owes_watch = self.requests.has_watch_in_flight();
        match self.join.watch {
            _ if self.owes_watch => {}
            Some(watch) => self.requests.send(None, Request::Watch(watch))?,
            None => self.become_ready(),
        }
        Ok(())
    }

    fn become_ready(&mut self) {
        if let Some(&Welcome { member, resumed, .. }) = self.welcome() {
            self.events.push_back((Event::Joined { member, resumed }, None));
        }
        self.phase = Phase::Ready;
        self.requests.release();
    }

    fn handle_reply(&mut self, number: u64, result: Result<Reply, Fault>, sections: Vec<Section>) -> Result<(), Fault> {
        // A spawned body can be moved at once, even in a room that is not ticking.
        if let (Ok(Reply::Spawned(info)), Some(mirror)) = (&result, &mut self.mirror) {
            mirror.apply_spawn(info, &sections)?;
        }
        // Only what was granted is asked for again after a reconnect.
        self.join.watch = self.requests.answer(number, result.map(|reply| (reply, sections)))?.or(self.join.watch);
        if self.owes_watch { self.start_watching() } else { Ok(()) }
    }

    fn handle_batch(&mut self, batch: &Batch, sections: &[Section], now: Instant) -> Result<(), Fault> {
        if let Some((_, clock)) = &mut self.room {
            clock.set_paused(batch.paused);
            if batch.resync { clock.reset(batch.tick, now) } else { clock.observe(batch.tick, now) }
        }

        let mut tick = Tick {
            tick: batch.tick,
            resync: batch.resync,
            paused: batch.paused,
            applied: batch.applied,
            refused: self.count_moves(batch),
            hits: batch.hits.iter().map(|&hit| hit.into()).collect(),
            ..Tick::default()
        };
        super::contacts::apply(&mut self.contacts, batch, &mut tick);
        // A watch that the game sent behind a setup is answered before the level comes. Another resync follows that.
        if let Some(mirror) = self.mirror.as_mut().filter(|_| self.phase != Phase::Fetching) {
            mirror.apply_batch(batch, sections, &mut tick)?;
        }
        if batch.resync {
            self.last_resync = batch.number;
            self.stats.resyncs += u64::from(std::mem::replace(&mut self.has_synced, true));
            if self.phase == Phase::Loading {
                self.become_ready();
            }
        }
        self.events.push_back((Event::Tick(tick), Some(batch.number)));
        Ok(())
    }

    /// Counts the moves that a batch answers for, and gives those of its refusals that are news.
    fn count_moves(&mut self, batch: &Batch) -> Vec<Refusal> {
        self.moves.confirm(batch.applied, batch.applied);
        let answered = self.last_answered + 1..=batch.applied.min(self.moves.applied());
        let refused: Vec<_> =
            batch.refused.iter().filter(|refusal| answered.contains(&refusal.number)).copied().collect();
        let count = answered.end().saturating_sub(self.last_answered);
        self.last_answered += count;
        self.stats.moves_refused += refused.len() as u64;
        self.stats.moves_applied += count.saturating_sub(refused.len() as u64);
        refused
    }
}
