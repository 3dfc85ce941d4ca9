//! A whole game: race for coins, which slow you down, and keep off the spikes, which send you back to the start.

use std::collections::{BTreeMap, BTreeSet};

use carom_room::carom_core::{BodyDef, Events, Handle, Level, Move, Shape, TileGrid, TileKind};
use carom_room::wire::{MemberId, Recipient};
use carom_room::{Code, Context, Fault, GameLogic, MemberInfo, Role};

pub const START: [f32; 2] = [24.0, 24.0];
pub const MAX_PLAYERS: usize = 4;
pub const RESPAWN_TICKS: u64 = 30;
/// The longest move of a hero with no coins.
pub const STRIDE: f32 = 4.0;
const COINS: [[f32; 2]; 3] = [[72.0, 24.0], [120.0, 24.0], [168.0, 24.0]];

pub fn level() -> Level {
    let rows = ["############", "#..........#", "#..........#", "#^^^^^^^^^^#", "############"];
    TileGrid::from_rows(&rows, [16.0, 16.0], [0.0, 0.0]).expect("the rows are valid").into()
}

#[derive(Default)]
pub struct Coins {
    coins: BTreeSet<Handle>,
    heroes: BTreeMap<Handle, Hero>,
}

struct Hero {
    player: MemberInfo,
    score: u32,
    /// If it is dead, the tick after which it comes back.
    respawn_at: Option<u64>,
}

impl Coins {
    fn start_round(&mut self, room: &mut Context) -> Result<(), Fault> {
        self.heroes.values_mut().for_each(|hero| hero.score = 0);
        for at in COINS {
            self.coins.insert(room.add(&BodyDef::new(Shape::circle(3.0), at))?);
        }
        Ok(())
    }

    fn scores(&self) -> String {
        let scores = self.heroes.values().map(|hero| format!("{} {}", hero.player.name, hero.score));
        scores.collect::<Vec<_>>().join(", ")
    }
}

impl GameLogic for Coins {
    fn open(&mut self, room: &mut Context) -> Result<(), Fault> {
        self.start_round(room)
    }

    fn join(&mut self, room: &mut Context, member: &MemberInfo) -> Result<(), Fault> {
        if member.role != Role::Player {
            return Ok(());
        }
        if self.heroes.len() == MAX_PLAYERS {
            return Err(Fault::new(Code::Full, format!("the game is for {MAX_PLAYERS} players")));
        }
        let body = room.add(&BodyDef::new(Shape::rect(10.0, 10.0), START))?;
        self.heroes.insert(body, Hero { player: member.clone(), score: 0, respawn_at: None });
        room.give(body, member.id)
    }

    fn leave(&mut self, _: &mut Context, member: &MemberInfo) -> Result<(), Fault> {
        self.heroes.retain(|_, hero| hero.player.id != member.id);
        Ok(())
    }

    fn message(&mut self, room: &mut Context, from: MemberId, data: &[u8]) -> Result<(), Fault> {
        match data {
            b"scores" => room.send(Recipient::Member(from), self.scores()),
            _ => Err(Fault::new(Code::BadCommand, "the game knows only `scores`")),
        }
    }

    fn player_move(&mut self, _: &mut Context, _: MemberId, body: Handle, motion: Move) -> Result<Move, Fault> {
        let alive = self.heroes.get(&body).filter(|hero| hero.respawn_at.is_none());
        let hero = alive.ok_or_else(|| Fault::new(Code::Cancelled, "only a living hero moves"))?;
        let stride = STRIDE / (1 + hero.score) as f32;
        Ok(Move::new(motion.by * (stride / motion.by.length()).min(1.0)))
    }

    fn before_step(&mut self, room: &mut Context) -> Result<(), Fault> {
        for (&body, hero) in &mut self.heroes {
            if hero.respawn_at.take_if(|&mut tick| tick <= room.world().tick()).is_some() {
                room.place(body, START)?;
            }
        }
        Ok(())
    }

    fn after_step(&mut self, room: &mut Context, events: &Events) -> Result<(), Fault> {
        for contact in events.entered() {
            // Of two bodies, either may be `a`.
            for (body, other) in [(contact.a, contact.b.body), (contact.b.body, contact.a)] {
                let Some(hero) = self.heroes.get_mut(&body) else { continue };
                if contact.b.as_tile() == Some(TileKind::HAZARD) {
                    hero.respawn_at = Some(events.tick() + RESPAWN_TICKS);
                } else if self.coins.remove(&other) {
                    hero.score += 1;
                    room.remove(other)?;
                }
            }
        }
        if self.coins.is_empty() {
            room.send(Recipient::Everyone, format!("round over: {}", self.scores()))?;
            self.start_round(room)?;
        }
        Ok(())
    }
}
