//! Writes the enters, stays and exits, and keeps to the contact limit.

use core::hint::select_unpredictable;

use super::meeting::Meeting;
use crate::Report;
use crate::buffer::push;
use crate::events::{Contact, Records, Target};
use crate::math::{Vec2, narrow_fraction};

pub(super) struct EventWriter<'a> {
    pub records: &'a mut Records,
    pub report: Report,
    /// How many contacts may begin in this step.
    pub room: usize,
}

impl EventWriter<'_> {
    /// Records what became of a pair that met, and says whether it is in contact afterwards.
    #[inline(always)]
    pub fn met(&mut self, a: Target, b: Target, was_in_contact: bool, meeting: Meeting) -> bool {
        let mut contact = bare(a, b);
        if self.report.normals {
            (contact.normal, contact.depth) =
                (meeting.normal.narrow(), meeting.depth.unwrap_or(0.0).max(0.0) as f32 + 0.0);
        }
        if !was_in_contact {
            if self.records.entered.len() >= self.room {
                self.records.saturated = true;
                return false;
            }
            push(&mut self.records.entered, Contact { t: narrow_fraction(meeting.time.max(0.0)), ..contact });
        } else if meeting.depth.is_some() && self.report.stays {
            push(&mut self.records.stayed, contact);
        }
        if meeting.depth.is_none() {
            self.exit(a, b);
        }
        meeting.depth.is_some()
    }

    /// Whether the normal and depth of an overlap would be recorded.
    #[inline]
    pub fn reports_depth(&self, was_in_contact: bool) -> bool {
        self.report.normals && (self.report.stays || !was_in_contact)
    }

    #[inline]
    pub fn has_room_for(&self, enters: usize) -> bool {
        self.records.entered.len() + enters <= self.room
    }

    /// Records an exit if the two were in contact, and otherwise an enter with no normal. There must be room.
    #[inline(always)]
    pub fn enter_or_exit(&mut self, a: Target, b: Target, was_in_contact: bool) {
        push(select_unpredictable(was_in_contact, &mut self.records.exited, &mut self.records.entered), bare(a, b));
    }

    #[inline(always)]
    pub fn exit(&mut self, a: Target, b: Target) {
        push(&mut self.records.exited, bare(a, b));
    }
}

#[inline]
fn bare(a: Target, b: Target) -> Contact {
    Contact { a: a.body, a_user: a.user, b, normal: Vec2::ZERO, depth: 0.0, t: 0.0 }
}
