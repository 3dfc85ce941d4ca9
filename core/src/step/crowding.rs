//! Bodies among bodies: blocking, pushing, riding, separation and push-out.
//!
//! The moves have been made as if no such body were there. Those that met on their way are [cut](meetings) short, and
//! make the [rest](resume) of their moves [one at a time](serial), among the others where those then are. Each of those
//! moves is swept, so none can end in the level or in a body that blocks it.

mod meetings;
mod neighbourhood;
mod notes;
mod resume;
mod separation;
mod serial;

use alloc::vec::Vec;

use self::meetings::Meetings;
use self::neighbourhood::Tools;
use self::notes::Notes;
use self::resume::Resume;
use self::separation::Separation;
use self::serial::{Buffers, Serial};
use crate::body::{Bodies, Marks};
use crate::buffer::bytes;
use crate::events::Hit;
use crate::motion::Paths;
use crate::state::{Fixed, State};

/// The layers that some body is blocked by, and those that some body separates from.
#[derive(Clone, Copy, Default)]
pub(super) struct Masks {
    pub blocking: u32,
    separating: u32,
}

impl Masks {
    pub fn of(bodies: &Bodies) -> Self {
        bodies.crowding().map(|slot| bodies.get(slot)).fold(Self::default(), |all, body| Self {
            blocking: all.blocking | body.blocked_by(),
            separating: all.separating | body.extra().among.separate_mask,
        })
    }
}

/// The memory of this phase.
#[derive(Debug, Default)]
pub(super) struct Crowding {
    notes: Notes,
    meetings: Meetings,
    resume: Resume,
    separation: Separation,
    buffers: Buffers,
    buried: Vec<u32>,
}

impl Crowding {
    pub fn run(
        &mut self,
        (fixed, state, paths): (&Fixed, &mut State, &mut Paths),
        masks: Masks,
        hits: &mut Vec<Hit>,
        (simd, scratch): Tools<'_>,
    ) {
        let serial = &mut Serial { fixed, state, paths, buffers: &mut self.buffers };
        if masks.blocking != 0 {
            self.notes.restart(serial.bodies());
            self.meetings.cut_paths(serial, &mut self.notes, masks.blocking, (simd, scratch));
            self.resume.run(serial, &mut self.notes, hits);
            self.notes.list_held_up(&mut serial.paths.held_up);
        }
        if masks.separating != 0 {
            self.separation.run(serial, masks.separating, (simd, scratch));
        }
        let bodies = serial.bodies();
        self.buried.clear();
        self.buried.extend(bodies.crowding().filter(|&slot| bodies.get(slot).extra().among.push_out > 0.0));
        self.buried.iter().for_each(|&slot| push_out(serial, slot));
    }

    pub fn memory(&self) -> usize {
        let Self { notes, meetings, resume, separation, buffers, buried } = self;
        notes.memory() + meetings.memory() + resume.memory() + separation.memory() + buffers.memory() + bytes(buried)
    }
}

fn push_out(serial: &mut Serial<'_>, slot: u32) {
    let (body, schedule, mut is_freed) = (serial.bodies().get(slot), serial.rest_of_step(slot), false);
    if !body.is_movable() {
        return;
    }
    let (most, blocked_by) = (body.extra().among.push_out.into(), body.blocked_by());
    let outcome = serial.attempt(slot, blocked_by, |mover, _, _| is_freed = mover.push_out(most, schedule));
    serial.commit_if_moved(slot, &outcome);
    if is_freed {
        serial.state.bodies.marks[slot as usize].set(Marks::CRUSHED, false);
    }
}
