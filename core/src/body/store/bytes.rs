//! The bodies in a snapshot. They are written by slot, so the order of the dense arrays leaves no trace.

use alloc::vec::Vec;

use super::Bodies;
use crate::body::{Body, Marks};
use crate::codec::{Reader, Sink};
use crate::error::{Error, Result};

const DAMAGED: Error = Error::BadData("the snapshot's bodies do not fit together");

/// The marks that the future depends on, in the order of their stored bits. The rest only save work.
const STORED: [Marks; 5] = [Marks::WALL, Marks::CEILING, Marks::CRUSHED, Marks::NEW, Marks::PLACED];

impl Bodies {
    /// Only the history reads [`Marks::PLACED`], so without one it is no part of the state.
    pub fn write(&self, has_history: bool, out: &mut impl Sink) {
        let stored = &STORED[..STORED.len() - usize::from(!has_history)];
        out.count(self.marks.len());
        for slot in 0..self.marks.len() as u32 {
            out.u32(self.handle(slot).generation);
            out.option(self.is_alive(slot).then_some(slot), |out, slot| {
                out.u8(stored.iter().rfold(0, |bits, &marks| bits << 1 | u8::from(self.has(slot, marks))));
                self.get(slot).write(self.at(slot), self.tag(slot), out);
            });
        }
        out.list(&self.free, |out, &slot| out.u32(slot));
        let mut departed = self.departed.clone();
        departed.sort_unstable();
        out.list(&departed, |out, &slot| {
            out.u32(slot);
            out.u64(self.tag(slot).user);
        });
    }

    pub fn read(from: &mut Reader<'_>) -> Result<Self> {
        let mut bodies = Self::default();
        let mut attachments = Vec::new();
        for _ in 0..from.count()? {
            let slot = bodies.new_slot(from.u32()?);
            if bodies.handle(slot).generation == 0 {
                return Err(DAMAGED);
            }
            if let Some((bits, (def, attachment))) = from.option(|from| Ok((from.u8()?, Body::read(from)?)))? {
                bodies.occupy(slot, &def);
                for (bit, marks) in STORED.into_iter().enumerate() {
                    bodies.marks[slot as usize].set(marks, bits >> bit & 1 == 1);
                }
                attachments.extend(attachment.map(|attachment| (slot, attachment)));
            }
        }
        for (child, attachment) in attachments {
            if !bodies.is_alive(attachment.parent) {
                return Err(DAMAGED);
            }
            bodies.check_attach(child, attachment)?;
            bodies.set_attachment(child, Some(attachment));
        }
        bodies.free = from.u32_list()?;
        let departed = from.list(|from| Ok((from.u32()?, from.u64()?)))?;
        bodies.departed = departed.iter().map(|&(slot, _)| slot).collect();
        bodies.check_vacancies()?;
        for (slot, user) in departed {
            bodies.set_user(slot, user);
            bodies.mark(slot, Marks::GONE | Marks::CHANGED);
        }
        Ok(bodies)
    }

    /// The slots of those with [later options](Body::has_later_options).
    pub fn with_later_options(&self) -> Vec<u32> {
        self.living().filter(|&slot| self.get(slot).has_later_options()).collect()
    }

    pub fn write_later_options(&self, slots: &[u32], out: &mut impl Sink) {
        out.list(slots, |out, &slot| {
            out.u32(slot);
            self.get(slot).write_later_options(out);
        });
    }

    pub fn read_later_options(&mut self, from: &mut Reader<'_>) -> Result<()> {
        for _ in 0..from.count()? {
            let slot = Some(from.u32()?).filter(|&slot| self.is_alive(slot)).ok_or(DAMAGED)?;
            let def = Body::read_later_options(from, self.get(slot).definition(self.at(slot), self.tag(slot)))?;
            self.redefine(slot, &def);
        }
        Ok(())
    }

    /// Free and departed slots must be vacant, and each listed once.
    fn check_vacancies(&self) -> Result<()> {
        let mut listed = [&self.departed[..], &self.free].concat();
        listed.sort_unstable();
        let sound = listed.is_sorted_by(|a, b| a < b)
            && listed.iter().all(|&slot| (slot as usize) < self.marks.len() && !self.is_alive(slot))
            && self.free.iter().all(|&slot| self.handle(slot).generation < u32::MAX);
        if sound { Ok(()) } else { Err(DAMAGED) }
    }
}
