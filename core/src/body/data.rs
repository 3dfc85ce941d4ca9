//! The game's own bytes on bodies.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;

use super::Bodies;
use crate::codec::{Reader, Sink};
use crate::error::{Error, Result};
use crate::limits::MAX_BODY_DATA;

/// By slot. None is empty, so that a world which uses no data has none to save.
#[derive(Clone, Debug, Default)]
pub(crate) struct GameData(BTreeMap<u32, Box<[u8]>>);

impl GameData {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, slot: u32) -> &[u8] {
        self.0.get(&slot).map_or(&[], |data| data)
    }

    #[inline]
    pub fn set(&mut self, slot: u32, data: &[u8]) {
        if !data.is_empty() {
            self.0.insert(slot, data.into());
        } else if !self.is_empty() {
            self.0.remove(&slot);
        }
    }

    pub fn memory(&self) -> usize {
        self.0.values().map(|data| size_of::<(u32, Box<[u8]>)>() + data.len()).sum()
    }

    pub fn write(&self, out: &mut impl Sink) {
        for (&slot, data) in &self.0 {
            out.u32(slot);
            out.count(data.len());
            out.bytes(data);
        }
    }

    /// Reads to the end.
    pub fn read(from: &mut Reader<'_>, bodies: &Bodies) -> Result<Self> {
        let mut all = Self::default();
        while !from.0.is_empty() {
            let (slot, length) = (from.u32()?, from.count()?);
            if !bodies.is_alive(slot) || length > MAX_BODY_DATA {
                return Err(Error::BadData("game data in the snapshot does not fit its body"));
            }
            all.set(slot, from.bytes(length)?);
        }
        Ok(all)
    }
}
