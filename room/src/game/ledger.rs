//! What a room knows of a body beyond what its world does: how far it may move, and what has changed.

use carom_core::Handle;
use carom_proto::Role;
use carom_proto::wire::{Allowance, Move};

use crate::{MemberLimits, RoomSettings};

/// Counters that let each viewer notice changes by itself. Only whether they differ has meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks {
    /// Changes to its definition, owner or attachment.
    pub edits: u32,
    /// Teleports.
    pub warps: u32,
    /// Its owner's moves that were done with, which the owner must hear of even if the body did not stir.
    pub moves: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
    body: Handle,
    pub marks: Marks,
    pub budget: Budget,
}

/// Entries by slot. A body that has none has the default, so adding and removing cost nothing here.
#[derive(Default)]
pub(super) struct Ledger(Vec<Entry>);

impl Ledger {
    pub fn get(&self, body: Handle) -> Entry {
        self.0.get(body.slot() as usize).filter(|entry| entry.body == body).copied().unwrap_or_default()
    }

    /// The entry of a living body.
    pub fn entry(&mut self, body: Handle) -> &mut Entry {
        let slot = body.slot() as usize;
        if slot >= self.0.len() {
            self.0.resize(slot + 1, Entry::default());
        }
        let entry = &mut self.0[slot];
        if entry.body != body {
            *entry = Entry { body, ..Entry::default() };
        }
        entry
    }

    pub fn edit(&mut self, body: Handle) {
        let marks = &mut self.entry(body).marks;
        marks.edits = marks.edits.wrapping_add(1);
    }

    pub fn warp(&mut self, body: Handle) {
        let marks = &mut self.entry(body).marks;
        marks.warps = marks.warps.wrapping_add(1);
    }

    /// After a restore: forgets the bodies that are no more, whose handles will be issued again, and warps the rest.
    pub fn rewind(&mut self, is_alive: impl Fn(Handle) -> bool) {
        for entry in &mut self.0 {
            entry.marks.warps = entry.marks.warps.wrapping_add(1);
            if !is_alive(entry.body) {
                *entry = Entry::default();
            }
        }
    }
}

/// What a player's body earns each tick, and the most that it can save.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pay {
    distance: f32,
    degrees: f32,
    pub allowance: Allowance,
    /// How far it may move an attached body from its parent.
    pub reach: f32,
}

impl Pay {
    pub fn new(room: &RoomSettings, limits: &MemberLimits) -> Self {
        let (rules, rate) = (&room.players, room.rate as f32);
        Self {
            distance: rules.speed / rate,
            degrees: rules.turn_speed / rate,
            reach: rules.max_reach,
            allowance: room.allowance(Role::Player, limits),
        }
    }
}

/// How far a body may still move and turn. It starts empty, so that a new body is no way around it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Budget {
    distance: f32,
    degrees: f32,
    /// How many ticks have been paid for.
    paid_until: u64,
}

impl Budget {
    pub fn empty(ticks_run: u64) -> Self {
        Self { paid_until: ticks_run, ..Self::default() }
    }

    /// Pays for a move in the tick after `ticks_run`, if it can.
    pub fn spend(&mut self, motion: &Move, pay: &Pay, ticks_run: u64) -> bool {
        let ticks = (ticks_run + 1 - self.paid_until) as f32;
        self.paid_until = ticks_run + 1;
        self.distance = (self.distance + ticks * pay.distance).min(pay.allowance.longest_move);
        self.degrees = (self.degrees + ticks * pay.degrees).min(pay.allowance.longest_turn);
        let (distance, degrees) = (self.distance - motion.length(), self.degrees - motion.turn.abs());
        let is_affordable = distance >= 0.0 && degrees >= 0.0;
        if is_affordable {
            (self.distance, self.degrees) = (distance, degrees);
        }
        is_affordable
    }
}
