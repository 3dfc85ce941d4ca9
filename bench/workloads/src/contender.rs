//! One side of a scene, and what is recorded of its turns.

use std::fmt;
use std::hint::black_box;
use std::str::FromStr;
use std::time::Instant;

use cpu_time::ThreadTime;

use crate::heap;

/// Does one turn of a scene's work each time that it is called. The nth turn is the same work for every contender.
pub type Contender = Box<dyn FnMut(&mut Meter, &mut Checksum)>;

/// Charges a contender for the time that passes, in place of one thread's CPU time.
pub fn by_the_wall_clock(mut contender: Contender) -> Contender {
    Box::new(move |meter, checksum| {
        meter.wall_clock = true;
        contender(meter, checksum);
    })
}

/// A named contender. It is set up at its first turn, so that listing entries costs nothing.
pub struct Entry {
    pub name: String,
    set_up: Box<dyn Fn() -> Contender>,
    contender: Option<Contender>,
}

impl Entry {
    pub fn new(name: impl Into<String>, set_up: impl Fn() -> Contender + 'static) -> Self {
        Self { name: name.into(), set_up: Box::new(set_up), contender: None }
    }

    pub fn take_turn(&mut self) -> Turn {
        let (mut meter, mut checksum) = (Meter::default(), Checksum::default());
        self.contender.get_or_insert_with(&self.set_up)(&mut meter, &mut checksum);
        Turn { cost: meter.cost / meter.operations as f64, checksum }
    }
}

/// Adds up what the measured parts of a turn cost.
#[derive(Default)]
pub struct Meter {
    cost: f64,
    operations: usize,
    wall_clock: bool,
}

impl Meter {
    /// Charges the nanoseconds of this thread's CPU time that `work` takes.
    pub fn time<T>(&mut self, operations: usize, work: impl FnOnce() -> T) -> T {
        let start = (ThreadTime::now(), Instant::now());
        let result = black_box(work());
        let elapsed = if self.wall_clock { start.1.elapsed() } else { start.0.elapsed() };
        self.charge(operations, elapsed.as_nanos() as f64);
        result
    }

    /// Charges the bytes that `work` leaves allocated.
    pub fn weigh<T>(&mut self, operations: usize, work: impl FnOnce() -> T) -> T {
        let start = heap::held();
        let result = black_box(work());
        self.charge(operations, (heap::held() - start) as f64);
        result
    }

    /// Charges a cost that was measured in some other way.
    pub fn charge(&mut self, operations: usize, cost: f64) {
        self.cost += cost;
        self.operations += operations;
    }
}

/// A digest of a turn's results that does not depend on their order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Checksum {
    count: u64,
    hash: u64,
    sum: f64,
}

impl Checksum {
    /// Adds a result that every contender must give exactly.
    #[inline]
    pub fn exact(&mut self, result: u64) {
        let mixed = (result ^ 0x9e37_79b9_7f4a_7c15).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        self.count += 1;
        self.hash = self.hash.wrapping_add(mixed.wrapping_mul(mixed >> 29 | 1));
    }

    /// Adds a depth, distance or time, in which libraries may round differently.
    #[inline]
    pub fn measured(&mut self, result: f32) {
        self.count += 1;
        self.sum += f64::from(result);
    }

    /// Whether the exact results are the same, and the count and the measured sum differ by no more than `share`.
    /// A turn without results agrees with nothing.
    pub fn agrees(&self, other: &Self, share: f64) -> bool {
        let close = |a: f64, b: f64| (a - b).abs() <= share * a.abs().max(b.abs());
        self.count > 0
            && self.hash == other.hash
            && close(self.count as f64, other.count as f64)
            && close(self.sum, other.sum)
    }
}

/// The outcome of a turn. As text, it is what the peers' process sends to the harness.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    /// Nanoseconds or bytes for each operation.
    pub cost: f64,
    pub checksum: Checksum,
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Checksum { count, hash, sum } = self.checksum;
        write!(f, "{} {count} {hash} {sum}", self.cost)
    }
}

impl FromStr for Turn {
    type Err = Box<dyn std::error::Error + Send + Sync>;

    fn from_str(line: &str) -> Result<Self, Self::Err> {
        let [cost, count, hash, sum] = line.split(' ').collect::<Vec<_>>()[..] else {
            return Err(format!("{line:?} is not the outcome of a turn").into());
        };
        let checksum = Checksum { count: count.parse()?, hash: hash.parse()?, sum: sum.parse()? };
        Ok(Self { cost: cost.parse()?, checksum })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn digest(exact: &[u64], measured: &[f32]) -> Checksum {
        let mut checksum = Checksum::default();
        exact.iter().for_each(|&result| checksum.exact(result));
        measured.iter().for_each(|&result| checksum.measured(result));
        checksum
    }

    #[test]
    fn checksums_ignore_order_and_nothing_else() {
        assert!(digest(&[1, 4], &[]).agrees(&digest(&[4, 1], &[]), 0.0));
        assert!(!digest(&[1, 4], &[]).agrees(&digest(&[2, 3], &[]), 0.5));
        assert!(digest(&[], &[100.0]).agrees(&digest(&[], &[100.5]), 0.01));
        assert!(!digest(&[], &[100.0]).agrees(&digest(&[], &[102.0]), 0.01));
        assert!(!digest(&[], &[100.0]).agrees(&digest(&[], &[50.0, 50.0]), 0.01));
        assert!(!digest(&[], &[]).agrees(&digest(&[], &[]), 1.0));
    }

    #[test]
    fn a_turn_survives_being_text() {
        let turn = Turn { cost: 1.0 / 3.0, checksum: digest(&[7], &[0.1]) };
        assert_eq!(turn.to_string().parse::<Turn>().unwrap(), turn);
    }
}
