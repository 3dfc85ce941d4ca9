//! What a session does with the server's messages and datagrams.

use std::time::{Duration, Instant};

use super::{Clock, Event, MAX_QUEUED_EVENTS, Mirror, Phase, Session, Tick};
use crate::wire::{Batch, LevelPackage, Reply, Request, ServerDatagram, ServerMessage, Welcome};
use crate::{Code, Fault, OLDEST_VERSION, Stage, VERSION, frame};

impl Session {
    /// Takes more of the stream.
    ///
    /// # Errors
    /// The server's goodbye, or what was wrong with its bytes. Either ends the connection.
    pub fn handle_stream(&mut self, bytes: &[u8], now: Instant) -> Result<(), Fault> {
        self.splitter.push(bytes);
        while let Some(message) = self.splitter.pop()? {
            self.handle_message(frame::decode(&message)?, now)?;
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
        let ServerDatagram::Update(update) = frame::decode(datagram)?;
        let (Phase::Ready, Some((_, clock))) = (&self.phase, &mut self.room) else { return Ok(()) };
        clock.observe(update.tick, now);
        self.confirm_moves(update.received, update.applied);
        self.mirror.as_mut().map_or(Ok(()), |mirror| mirror.apply_update(&update))
    }

    fn handle_message(&mut self, message: ServerMessage, now: Instant) -> Result<(), Fault> {
        let event = match message {
            _ if self.closed().is_some() => return Ok(()),
            ServerMessage::Goodbye(fault) => return Err(fault),
            ServerMessage::Welcome(welcome) => return self.handle_welcome(welcome, now),
            _ if self.phase == Phase::Greeting => return Err(Fault::new(Code::Malformed, "no welcome came first")),
            ServerMessage::Reply { number, result } => return self.handle_reply(number, result),
            ServerMessage::Batch(batch) => return self.handle_batch(&batch, now),
            ServerMessage::Level(package) => return self.handle_level(package),
            // The mirror can say all that a description does.
            ServerMessage::Description(_) => return Ok(()),
            ServerMessage::Message(message) => Event::Message(message),
            ServerMessage::Member(news) => Event::Member(news),
            ServerMessage::Draining { within_ms } => Event::Draining(Duration::from_millis(within_ms)),
        };
        self.events.push_back((event, None));
        Ok(())
    }

    /// A welcome opens each connection, and comes again when a private room is given another world.
    fn handle_welcome(&mut self, welcome: Welcome, now: Instant) -> Result<(), Fault> {
        if !(OLDEST_VERSION..=VERSION).contains(&welcome.version) {
            let message =
                format!("the server chose protocol version {}, and the client has {VERSION}", welcome.version);
            return Err(Fault::new(Code::Version, message));
        }
        let rate = welcome.settings.rate;
        if !(rate.is_finite() && rate >= f32::EPSILON) {
            return Err(Fault::new(Code::Malformed, format!("a room cannot tick at a rate of {rate}")));
        }
        if self.phase == Phase::Greeting {
            self.stats.reconnects += u64::from(self.room.is_some());
            let resumed = welcome.resumed && self.may_resume;
            if resumed {
                self.confirm_moves(welcome.applied, welcome.applied);
            }
            self.moves.restart(welcome.applied, resumed);
            if let Some(mirror) = &mut self.mirror {
                mirror.restart(welcome.member, resumed);
            }
        }
        let known = self.join.levels.get(&welcome.level);
        let clock = Clock::new(rate, welcome.tick, welcome.paused, self.join.delay, now);
        (self.room, self.phase, self.may_resume) = (Some((welcome, clock)), Phase::Loading, true);
        match known {
            _ if !self.join.mirror => self.start_watching(),
            Some(stage) => self.start_mirror(stage),
            None => self.requests.send(None, Request::Level, self.message_limit()),
        }
    }

    fn handle_level(&mut self, package: LevelPackage) -> Result<(), Fault> {
        let stage = self.join.levels.insert(Stage::from_package(package)?);
        let is_awaited = self.phase == Phase::Loading && self.welcome().is_some_and(|room| room.level == stage.hash());
        if is_awaited { self.start_mirror(stage) } else { Ok(()) }
    }

    fn start_mirror(&mut self, stage: Stage) -> Result<(), Fault> {
        let Some((welcome, _)) = &self.room else { return Ok(()) };
        match &mut self.mirror {
            Some(mirror) => mirror.rebuild(stage, &welcome.settings)?,
            None => self.mirror = Some(Mirror::new(stage, &welcome.settings, welcome.member)?),
        }
        self.start_watching()
    }

    fn start_watching(&mut self) -> Result<(), Fault> {
        match self.join.watch {
            Some(watch) => self.requests.send(None, Request::Watch(watch), self.message_limit())?,
            None => self.become_ready(),
        }
        Ok(())
    }

    fn become_ready(&mut self) {
        if let Some(&Welcome { member, resumed, .. }) = self.welcome() {
            self.events.push_back((Event::Joined { member, resumed }, None));
        }
        self.phase = Phase::Ready;
        self.requests.release(self.message_limit());
    }

    fn handle_reply(&mut self, number: u64, result: Result<Reply, Fault>) -> Result<(), Fault> {
        // A spawned body can be moved at once, even in a room that is not ticking.
        if let (Ok(Reply::Spawned(info)), Some(mirror)) = (&result, &mut self.mirror) {
            mirror.apply_spawn(info)?;
        }
        self.requests.answer(number, result)
    }

    fn handle_batch(&mut self, batch: &Batch, now: Instant) -> Result<(), Fault> {
        if let Some((_, clock)) = &mut self.room {
            clock.set_paused(batch.paused);
            if batch.resync { clock.reset(batch.tick, now) } else { clock.observe(batch.tick, now) }
        }
        self.confirm_moves(batch.applied, batch.applied);
        self.stats.moves_refused += batch.refused.len() as u64;
        self.stats.moves_applied = self.stats.moves_applied.saturating_sub(batch.refused.len() as u64);

        let mut tick = Tick {
            tick: batch.tick,
            resync: batch.resync,
            applied: batch.applied,
            refused: batch.refused.clone(),
            hits: batch.hits.iter().map(|&hit| hit.into()).collect(),
            ..Tick::default()
        };
        self.contacts.apply(batch, &mut tick);
        if let Some(mirror) = &mut self.mirror {
            mirror.apply_batch(batch, &mut tick)?;
        }
        if batch.resync {
            self.stats.resyncs += u64::from(std::mem::replace(&mut self.has_synced, true));
            if self.phase == Phase::Loading {
                self.become_ready();
            }
        }
        self.events.push_back((Event::Tick(tick), Some(batch.number)));
        Ok(())
    }

    fn confirm_moves(&mut self, received: u64, applied: u64) {
        let before = self.moves.applied();
        self.moves.confirm(received, applied);
        self.stats.moves_applied += self.moves.applied() - before;
    }
}
