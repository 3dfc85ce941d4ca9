//! A step, and the arrays that it gives.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use carom_core::{BodyState, Contact, Events, Hit, Phase, World};

use super::notice::{Notices, carom_notice};
use super::{carom_world, change};
use crate::boundary::{c_string, carom_status, need};
use crate::records::{Twin, carom_contact, carom_hit, carom_state};

/// The work of one part of a step.
#[repr(C)]
pub struct carom_phase {
    /// "solids", "moves", "balls", "pairs", "contacts" or "report". Later releases may have others.
    pub name: *const c_char,
    /// How many bodies, pairs or records it dealt with.
    pub count: u64,
    /// How long it took, if the world has a clock.
    pub nanoseconds: u64,
}

/// The results of a step. They are the world's own memory, valid until its next step or its end, also while you change
/// it. Later releases may add arrays at the end.
#[derive(Default)]
#[repr(C)]
pub struct carom_events {
    /// The number of the step. The first is 1.
    pub tick: u64,
    /// Overlaps that began. One that was crossed within the step is in `exited` too, so read these first.
    pub entered: *const carom_contact,
    pub entered_count: usize,
    /// Overlaps that went on.
    pub stayed: *const carom_contact,
    pub stayed_count: usize,
    /// Overlaps that ended. Every enter gets exactly one exit.
    pub exited: *const carom_contact,
    pub exited_count: usize,
    /// Each surface that blocked a move.
    pub hits: *const carom_hit,
    pub hit_count: usize,
    /// Each body that was asked to move or was moved, by slot.
    pub moved: *const carom_state,
    pub moved_count: usize,
    /// Offline: the work that the step did.
    pub phases: *const carom_phase,
    pub phase_count: usize,
    /// What else happened, in order.
    pub notices: *const carom_notice,
    pub notice_count: usize,
    /// Whether the contact limit made new enters wait.
    pub saturated: bool,
}

impl carom_events {
    pub fn lend(tick: u64, contacts: [&[Contact]; 3], hits: &[Hit], moved: &[BodyState]) -> Self {
        let mut events = Self { tick, ..Self::default() };
        [
            (events.entered, events.entered_count),
            (events.stayed, events.stayed_count),
            (events.exited, events.exited_count),
        ] = contacts.map(Twin::lend);
        (events.hits, events.hit_count) = Twin::lend(hits);
        (events.moved, events.moved_count) = Twin::lend(moved);
        events
    }
}

/// What C was last given, and for a world in this process, what keeps it alive.
#[derive(Default)]
pub struct Results {
    pub lent: carom_events,
    pub notices: Notices,
    held: Option<Events>,
    phases: Vec<carom_phase>,
    phase_names: Vec<CString>,
}

impl Results {
    pub fn take_step(&mut self, world: &mut World) {
        // Letting go first lets the world reuse the memory.
        self.held = None;
        let events = self.held.insert(world.step());
        if self.phase_names.is_empty() {
            self.phase_names.extend(Phase::ALL.iter().map(|phase| c_string(phase.name())));
        }
        self.phases.clear();
        self.phases.extend(Phase::ALL.iter().zip(&self.phase_names).map(|(&phase, name)| carom_phase {
            name: name.as_ptr(),
            count: events.profile().count(phase),
            nanoseconds: events.profile().nanos(phase),
        }));
        let contacts = [events.entered(), events.stayed(), events.exited()];
        self.lent = carom_events {
            phases: self.phases.as_ptr(),
            phase_count: self.phases.len(),
            saturated: events.saturated(),
            ..carom_events::lend(events.tick(), contacts, events.hits(), events.moved())
        };
    }
}

/// Resolves the waiting moves, flies the balls, and reports what happened since the last step.
///
/// In a live room it never waits: it gives all that the server has told since the last call as one step, which may
/// span no tick or several. Call it every frame, or the server takes this client to be lagging. Once the session
/// is over it gives `CAROM_DISCONNECTED`. A backend that joined a paused room steps it, and waits, while it is paused.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_step(
    world: Option<&mut carom_world>,
    events: Option<&mut MaybeUninit<*const carom_events>>,
) -> carom_status {
    change(world, |world| {
        let events = need("events", events)?;
        world.engine.step(&mut world.results)?;
        if let Some(level) = world.engine.take_new_level() {
            world.former_levels.push(std::mem::replace(&mut world.level, level));
        }
        let Results { lent, notices, .. } = &mut world.results;
        (lent.notices, lent.notice_count) = notices.lend();
        events.write(lent);
        Ok(())
    })
}
