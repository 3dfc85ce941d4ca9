//! Runs a race: the contenders take turns, so that whatever else the machine does falls on them all alike.

use anyhow::Result;
use workloads::{Entry, Turn};

use crate::pin::Pin;
use crate::scene::{Race, Unit};
use crate::worker::Worker;

/// A rival this many times slower than the fastest one cannot decide the ratio, and retires after two timed turns.
const HOPELESS: f64 = 2.0;

/// How one contender did.
pub struct Standing {
    pub name: String,
    /// The first is a warm-up.
    turns: Vec<Turn>,
    /// The first turn on which its checksum was not Carom's, and then Carom's.
    pub disagreement: Option<[Turn; 2]>,
}

impl Standing {
    fn new(name: &str) -> Self {
        Self { name: name.into(), turns: Vec::new(), disagreement: None }
    }

    /// The median of the timed turns, or the warm-up if there were none.
    pub fn cost(&self) -> f64 {
        let timed = &self.turns[usize::from(self.turns.len() > 1)..];
        let mut costs: Vec<f64> = timed.iter().map(|turn| turn.cost).collect();
        costs.sort_by(f64::total_cmp);
        costs[(costs.len() - 1) / 2]
    }
}

pub struct Outcome {
    pub name: String,
    pub unit: Unit,
    pub carom: Standing,
    /// Fastest first.
    pub rivals: Vec<Standing>,
}

impl Outcome {
    /// The fastest rival's cost over Carom's.
    pub fn ratio(&self) -> Option<f64> {
        self.rivals.first().map(|rival| rival.cost() / self.carom.cost())
    }

    pub fn agree(&self) -> bool {
        self.rivals.iter().all(|rival| rival.disagreement.is_none())
    }
}

/// Every contender, with Carom first.
struct Field {
    here: Vec<Entry>,
    worker: Option<Worker>,
}

impl Field {
    fn names(&self) -> impl Iterator<Item = &String> {
        self.here.iter().map(|entry| &entry.name).chain(self.worker.iter().flat_map(|worker| &worker.names))
    }

    fn take_turn(&mut self, contender: usize) -> Result<Turn> {
        match (contender.checked_sub(self.here.len()), &mut self.worker) {
            (Some(entry), Some(worker)) => worker.take_turn(entry),
            _ => Ok(self.here[contender].take_turn()),
        }
    }
}

impl Race {
    /// Runs a warm-up round and then `rounds` timed ones.
    pub fn run(self, alone: bool, rounds: usize) -> Result<Outcome> {
        let program = self.elsewhere.filter(|_| !alone || self.here.is_empty());
        let mut field =
            Field { here: self.here, worker: program.map(|program| program.start(&self.name)).transpose()? };
        let _pin =
            (!self.on_all_cores && !alone).then(|| Pin::with(field.worker.as_ref().map(Worker::child))).transpose()?;
        let mut rivals: Vec<Standing> = field.names().map(|name| Standing::new(name)).collect();
        let mut carom = rivals.remove(0);
        rivals.retain(|_| !alone);
        let mut running: Vec<usize> = (0..rivals.len()).collect();
        for round in 0..=rounds {
            let ours = field.take_turn(0)?;
            carom.turns.push(ours);
            for &index in &running {
                let (theirs, rival) = (field.take_turn(1 + index)?, &mut rivals[index]);
                rival.turns.push(theirs);
                if !theirs.checksum.agrees(&ours.checksum, self.tolerance) {
                    rival.disagreement.get_or_insert([theirs, ours]);
                }
            }
            if round == 2 {
                let fastest = rivals.iter().map(Standing::cost).fold(f64::INFINITY, f64::min);
                running.retain(|&index| rivals[index].cost() < HOPELESS * fastest);
            }
        }
        rivals.sort_by(|a, b| a.cost().total_cmp(&b.cost()));
        Ok(Outcome { name: self.name, unit: self.unit, carom, rivals })
    }
}
