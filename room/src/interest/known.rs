//! The bodies that one client has been told of, and which of them it is owed news of.

use carom_core::{Handle, ones, prefetch_all};
use carom_proto::wire::{self, Batch};

use super::scene::Scene;
use super::sightings::Sightings;
use super::slots::{BLOCK, Slots, place_of, slot_at};

/// What a client knows of one block of slots.
pub(super) struct KnownBlock {
    pub index: usize,
    bodies: u64,
    /// Those that have been redefined since it was told of them, or whose slots have gone to others.
    outdated: u64,
    /// Those that have stirred since it was last sent their states reliably.
    pub moving: u64,
    /// How urgent it is to send each one's state, if it is in a [`Crowd`](super::crowd::Crowd).
    pub priorities: [i16; BLOCK],
    /// These are read only when bodies come and go, and so are kept out of the way of the rest.
    handles: Box<[Handle; BLOCK]>,
}

#[derive(Default)]
pub(super) struct Known {
    /// In order.
    pub blocks: Vec<KnownBlock>,
    /// Bodies that have gone, and whose slots [introduced](Self::introduce) ones have taken.
    replaced: Vec<Handle>,
}

impl Known {
    /// Asks for its first blocks, which the work of a tick has pushed out of the caches.
    pub fn prefetch(&self) {
        const BLOCKS: usize = 8;
        prefetch_all(&self.blocks[..self.blocks.len().min(BLOCKS)]);
    }

    #[inline]
    fn block(&mut self, index: usize) -> &mut KnownBlock {
        let at = self.blocks.partition_point(|known| known.index < index);
        if self.blocks.get(at).is_none_or(|known| known.index != index) {
            self.insert(at, index);
        }
        &mut self.blocks[at]
    }

    #[cold]
    fn insert(&mut self, at: usize, index: usize) {
        let (priorities, handles) = ([0; BLOCK], Box::new([Handle::NONE; BLOCK]));
        self.blocks.insert(at, KnownBlock { index, bodies: 0, outdated: 0, moving: 0, priorities, handles });
    }

    /// Takes a body as told of. It still appears in the next batch, like any other.
    pub fn introduce(&mut self, body: Handle) {
        let (index, place) = place_of(body.slot());
        let (known, bit) = (self.block(index), 1 << place);
        let before = std::mem::replace(&mut known.handles[place], body);
        let replaced = (known.bodies & bit != 0).then_some(before);
        known.outdated |= bit;
        known.bodies |= bit;
        self.replaced.extend(replaced);
    }

    /// Keeps the changes of a round in which the client is sent nothing.
    pub fn note_changes(&mut self, sightings: &Sightings, own: &Slots) {
        self.blocks.iter_mut().for_each(|known| known.note_changes(sightings, own.bits(known.index)));
    }

    /// Fills in the bodies that have gone, appeared and settled. Past the `most` that appear or settle, only the
    /// client's own do, and the others wait.
    pub fn tell(&mut self, scene: &mut Scene, is_watching: bool, most: usize, batch: &mut Batch) {
        let Scene { game, sightings, visible, own, .. } = scene;
        let seen = if is_watching { &*visible } else { &*own };
        for (index, bodies) in seen.blocks() {
            sightings.renew(game, index, bodies);
            self.block(index);
        }
        batch.gone.extend(self.replaced.drain(..).map(wire::Handle::from));
        self.blocks.retain_mut(|known| {
            let (seen, own) = (seen.bits(known.index), own.bits(known.index));
            known.note_changes(sightings, own);
            known.tell_gone(sightings, seen, batch);
            if seen == 0 {
                return false;
            }
            let block = sightings.block(known.index);
            let lively = if batch.paused { 0 } else { block.stirred_lately | block.asked_lately & own };
            let appearing = seen & !known.bodies | known.outdated;
            for place in ones(appearing | known.moving & !lively) {
                let (bit, state) = (1 << place, sightings.of(slot_at(known.index, place)).state);
                if batch.appeared.len() + batch.settled.len() >= most && own & bit == 0 {
                    continue;
                }
                match appearing & bit {
                    0 => batch.settled.push(state),
                    _ => batch.appeared.extend(game.info(state.body.into())),
                }
                known.handles[place] = state.body.into();
                known.bodies |= bit;
                known.outdated &= !bit;
                known.moving &= !bit;
            }
            true
        });
    }
}

impl KnownBlock {
    fn note_changes(&mut self, sightings: &Sightings, own: u64) {
        let changes = sightings.changes(self.index);
        self.outdated |= self.bodies & changes.edited;
        self.moving |= self.bodies & (changes.stirred | changes.asked & own);
    }

    fn tell_gone(&mut self, sightings: &Sightings, seen: u64, batch: &mut Batch) {
        for place in ones(self.bodies & !seen | self.outdated) {
            let (bit, body) = (1 << place, self.handles[place].into());
            if seen & bit == 0 || sightings.of(slot_at(self.index, place)).state.body != body {
                batch.gone.push(body);
                self.bodies &= !bit;
            }
        }
        self.outdated &= self.bodies;
        self.moving &= self.bodies;
    }
}
