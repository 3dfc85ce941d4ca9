//! Characters that run, jump and turn back at walls. Lengths are in tiles, and y points down.
//!
//! Paths differ between libraries, so the checksum is the distance run, and which characters are in a wall.

use std::iter::repeat_with;

use crate::random::Random;
use crate::tiles::Map;
use crate::{Contender, Point};

pub const HALF_SIZE: Point = [0.375, 0.75];
const GRAVITY: f32 = 0.01;
const TOP_FALL: f32 = 0.5;
const JUMP: f32 = 0.25;

#[derive(Clone, Copy)]
pub struct Character {
    pub at: Point,
    /// The move that it asks for.
    pub velocity: Point,
}

/// Where a move ended.
#[derive(Clone, Copy, Default)]
pub struct Arrival {
    pub at: Point,
    pub grounded: bool,
}

impl Character {
    /// One that runs either way, at its own pace.
    pub(crate) fn new(at: Point, random: &mut Random) -> Self {
        let run = random.between(0.05, 0.15) * [-1.0, 1.0][random.among(0..=1)];
        Self { at, velocity: [run, GRAVITY] }
    }

    pub(crate) fn arrive(&mut self, Arrival { at, grounded }: Arrival, wants_to_jump: bool) {
        let ([run, fall], moved) = (&mut self.velocity, [at[0] - self.at[0], at[1] - self.at[1]]);
        if moved[0].abs() < 0.1 * run.abs() {
            *run = -*run;
        }
        let (landed, bumped) = (grounded && *fall > 0.0, *fall < 0.0 && moved[1] > 0.1 * *fall);
        if landed || bumped {
            *fall = 0.0;
        }
        *fall = if grounded && wants_to_jump { -JUMP } else { (*fall + GRAVITY).min(TOP_FALL) };
        self.at = at;
    }
}

pub struct Crowd {
    pub map: Map,
    pub characters: Vec<Character>,
}

impl Crowd {
    /// Characters on the dense map.
    pub fn large(count: usize) -> Self {
        Self::new(Map::dense(), count)
    }

    /// 50 characters on a map of 64 by 64 tiles.
    pub fn small() -> Self {
        Self::new(Map::new(64, 60), 50)
    }

    fn new(map: Map, count: usize) -> Self {
        let mut random = Random::new(5);
        let anywhere = repeat_with(|| {
            let [x, y] = [(); 2].map(|()| random.among(2..=map.side - 3) as f32);
            Character::new([x + 0.5, y + 0.15], &mut random)
        });
        let standing = |&Character { at: [x, y], .. }: &Character| {
            [-1.0, 0.0, 1.0].map(|below| map.is_solid([x, y + below])) == [false, false, true]
        };
        let characters = anywhere.filter(standing).take(count).collect();
        Self { map, characters }
    }

    /// Times `step`, which moves every character by its velocity and says where each arrives.
    pub fn drive(mut self, mut step: impl FnMut(&[Character], &mut [Arrival]) + 'static) -> Contender {
        let mut arrivals = vec![Arrival::default(); self.characters.len()];
        let (steps, mut tick) = ((50_000 / arrivals.len()).max(8), 0);
        Box::new(move |meter, checksum| {
            meter.time(steps, || {
                for _ in 0..steps {
                    tick += 1;
                    step(&self.characters, &mut arrivals);
                    for ((character, &arrival), phase) in self.characters.iter_mut().zip(&arrivals).zip(tick..) {
                        checksum.measured((arrival.at[0] - character.at[0]).abs());
                        character.arrive(arrival, phase % 60 == 0);
                    }
                }
            });
            let buried = self.characters.iter().zip(0..).filter(|(character, _)| self.map.is_solid(character.at));
            buried.for_each(|(_, index)| checksum.exact(index));
        })
    }
}
