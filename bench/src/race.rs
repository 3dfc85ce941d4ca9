//! Runs a race: the contenders take turns, so that whatever else the machine does falls on them all alike.

use anyhow::Result;
use workloads::{Entry, Turn};

use crate::peers::{Peers, Worker};
use crate::scene::{Race, Unit};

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

enum Rivals {
    Here(Vec<Entry>),
    Peers(Worker),
}

impl Rivals {
    fn standings(&self) -> Vec<Standing> {
        match self {
            Self::Here(entries) => entries.iter().map(|entry| Standing::new(&entry.name)).collect(),
            Self::Peers(worker) => worker.names().map(Standing::new).collect(),
        }
    }

    fn take_turn(&mut self, rival: usize) -> Result<Turn> {
        match self {
            Self::Here(entries) => Ok(entries[rival].take_turn()),
            Self::Peers(worker) => worker.take_turn(rival),
        }
    }
}

impl Race {
    /// Runs a warm-up round and then `rounds` timed ones. Without `peers`, Carom runs alone.
    pub fn run(mut self, peers: Option<&Peers>, rounds: usize) -> Result<Outcome> {
        let mut field = match peers {
            None => Rivals::Here(Vec::new()),
            Some(peers) if self.baselines.is_empty() => Rivals::Peers(peers.start(&self.name)?),
            Some(_) => Rivals::Here(self.baselines),
        };
        let (mut carom, mut rivals) = (Standing::new(&self.carom.name), field.standings());
        let mut running: Vec<usize> = (0..rivals.len()).collect();
        for round in 0..=rounds {
            let ours = self.carom.take_turn();
            carom.turns.push(ours);
            for &index in &running {
                let (theirs, rival) = (field.take_turn(index)?, &mut rivals[index]);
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
