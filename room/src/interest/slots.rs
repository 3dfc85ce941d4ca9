//! Sets of bodies as bits, so that a viewer deals with a crowd a block of slots at a time.

use carom_core::{Handle, ones};

/// The slots in a block.
pub(super) const BLOCK: usize = u64::BITS as usize;

/// The block that has a slot, and the slot's place in it.
pub(super) fn place_of(slot: u32) -> (usize, usize) {
    (slot as usize / BLOCK, slot as usize % BLOCK)
}

/// The reverse of [`place_of`].
pub(super) fn slot_at(block: usize, place: usize) -> u32 {
    (block * BLOCK + place) as u32
}

/// The blocks that have any of the set, each with its bits. It can be read once it has been [sorted](Self::sort).
#[derive(Default)]
pub(super) struct Slots(Vec<(usize, u64)>);

impl Slots {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn add_bits(&mut self, block: usize, bits: u64) {
        match self.0.last_mut().filter(|(last, _)| *last == block) {
            Some((_, known)) => *known |= bits,
            None => self.0.push((block, bits)),
        }
    }

    pub fn add(&mut self, body: Handle) {
        let (block, place) = place_of(body.slot());
        self.add_bits(block, 1 << place);
    }

    pub fn sort(&mut self) {
        self.0.sort_unstable_by_key(|&(block, _)| block);
        self.0.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            earlier.1 |= if is_same { later.1 } else { 0 };
            is_same
        });
    }

    pub fn blocks(&self) -> impl Iterator<Item = (usize, u64)> {
        self.0.iter().copied()
    }

    pub fn bits(&self, block: usize) -> u64 {
        self.0.binary_search_by_key(&block, |&(block, _)| block).map_or(0, |at| self.0[at].1)
    }

    pub fn contains(&self, slot: u32) -> bool {
        let (block, place) = place_of(slot);
        self.bits(block) >> place & 1 != 0
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.blocks().flat_map(|(block, bits)| ones(bits).map(move |place| slot_at(block, place)))
    }
}
