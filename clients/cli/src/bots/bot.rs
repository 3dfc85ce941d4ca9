//! One bot.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use carom_client::wire::{self, Command, Pair};
use carom_client::{Client, Code, Event, Fault, Options, Place, Stats, Tick};
use carom_core::{BodyState, Handle};
use tokio::sync::watch;
use tokio::time::{Instant, interval_at, timeout};

use super::gait::{Gait, Wanderer};
use super::shape::BotShape;
use super::tally::Tally;

/// How long a bot waits at the end for its last moves to be answered, and then for its last exits.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// Others are still joining.
    Waiting,
    Playing,
    Done,
}

pub struct Bot {
    client: Client,
    body: Handle,
    has_body: bool,
    is_paused: bool,
    state: BodyState,
    wanderer: Wanderer,
    period: Duration,
    /// The number of the last move that was answered, and when each later one was made.
    answered: u64,
    unanswered: VecDeque<Instant>,
    /// Its own record of the pairs that have entered and not exited, to check the library's against.
    touching: HashSet<Pair>,
    counted: Stats,
    tally: Arc<Tally>,
}

impl Bot {
    pub async fn join(
        options: Options,
        gait: Gait,
        shape: BotShape,
        index: usize,
        tally: Arc<Tally>,
    ) -> Result<Self, Fault> {
        let client = Client::connect(options).await?;
        let welcome = client.welcome().ok_or_else(|| Fault::new(Code::Disconnected, "no welcome came"))?;
        if welcome.resumed {
            return Err(Fault::new(Code::Replaced, "bots that share a token need one that names no player"));
        }
        let wanderer = Wanderer::new(gait, index as u64, welcome.settings.rate, welcome.settings.unit);
        let def = wanderer.body(shape.of_bot(index, welcome.settings.unit));
        let body = match client.spawn(&def, Place::Random).await {
            Err(fault) if fault.code == Code::Forbidden => client.spawn(&def, Place::Any).await?,
            spawned => spawned?,
        };
        let period = Duration::from_secs_f32(1.0 / welcome.settings.rate);
        let (state, unanswered, touching, counted) = Default::default();
        Ok(Self {
            client,
            body,
            has_body: true,
            is_paused: welcome.paused,
            state,
            wanderer,
            period,
            answered: 0,
            unanswered,
            touching,
            counted,
            tally,
        })
    }

    pub async fn play(mut self, phase: watch::Receiver<Phase>) {
        let played = async {
            self.wander(&phase).await?;
            self.finish().await
        };
        let outcome = played.await;
        self.count_stats();
        match outcome {
            Ok(()) => drop(self.client.leave().await),
            Err(fault) => self.tally.lose(&fault),
        }
    }

    async fn wander(&mut self, phase: &watch::Receiver<Phase>) -> Result<(), Fault> {
        // Real clients' frames are not in step with each other.
        let mut frames = interval_at(Instant::now() + self.period.mul_f32(fastrand::f32()), self.period);
        loop {
            tokio::select! {
                biased;
                _ = frames.tick() => match *phase.borrow() {
                    Phase::Waiting => {}
                    // A step applies every move that waits, so only one may.
                    Phase::Playing if self.is_paused && !self.unanswered.is_empty() => {}
                    Phase::Playing => self.make_move(),
                    Phase::Done => return Ok(()),
                },
                event = self.client.next() => self.take(event)?,
            }
        }
    }

    /// Waits for the last answers, and then removes the body, after which every enter must have had its exit.
    async fn finish(&mut self) -> Result<(), Fault> {
        self.take_until(|bot| bot.unanswered.is_empty()).await?;
        self.client.command(Command::Remove(vec![self.body.into()])).await?;
        self.take_until(|bot| !bot.has_body).await?;
        if !self.has_body {
            self.tally.counts().unbalanced += self.touching.len() as u64;
        }
        Ok(())
    }

    async fn take_until(&mut self, is_done: fn(&Self) -> bool) -> Result<(), Fault> {
        let take_all = async {
            while !is_done(self) {
                self.take(self.client.next().await)?;
            }
            Ok(())
        };
        timeout(PATIENCE, take_all).await.unwrap_or(Ok(()))
    }

    fn make_move(&mut self) {
        // A move that cannot even be sent still counts as one that was not applied.
        self.tally.counts().moves_sent += 1;
        if let Ok(state) = self.client.move_by(self.body, self.wanderer.next(&self.state)) {
            self.state = state;
            self.unanswered.push_back(Instant::now());
        }
    }

    fn take(&mut self, event: Option<Event>) -> Result<(), Fault> {
        match event {
            Some(Event::Tick(tick)) => self.take_tick(&tick),
            Some(Event::Closed(fault)) => return Err(fault),
            None => return Err(Fault::new(Code::Disconnected, "the session is over")),
            Some(_) => {}
        }
        Ok(())
    }

    fn take_tick(&mut self, tick: &Tick) {
        self.count_stats();
        self.is_paused = tick.paused;
        self.has_body &= !tick.gone.contains(&self.body);
        let pair = |contact: &carom_core::Contact| wire::Contact::from(*contact).pair();
        let repeated = tick.entered.iter().filter(|contact| !self.touching.insert(pair(contact))).count();
        let unmatched = tick.exited.iter().filter(|contact| !self.touching.remove(&pair(contact))).count();
        let answered = (tick.applied.saturating_sub(self.answered) as usize).min(self.unanswered.len());
        self.answered = tick.applied;

        let (now, mut counts) = (Instant::now(), self.tally.counts());
        self.unanswered.drain(..answered).for_each(|made| counts.add_latency(now - made));
        counts.entered += tick.entered.len() as u64;
        counts.exited += tick.exited.len() as u64;
        counts.hits += tick.hits.len() as u64;
        counts.unbalanced += (repeated + unmatched) as u64;
    }

    fn count_stats(&mut self) {
        let now = self.client.stats();
        let before = std::mem::replace(&mut self.counted, now);
        let mut counts = self.tally.counts();
        counts.moves_applied += now.moves_applied - before.moves_applied;
        counts.moves_refused += now.moves_refused - before.moves_refused;
        counts.corrections += now.corrections - before.corrections;
        counts.resyncs += now.resyncs - before.resyncs;
        counts.reconnects += now.reconnects - before.reconnects;
    }
}
