//! Datagrams on their way between a connection and its room.

use super::prefetch_end;

/// Some datagrams end to end, each with a note.
///
/// They are copied in and out of memory that is kept, since one thread frees slowly what another has allocated.
pub(crate) struct Datagrams<Note = ()> {
    bytes: Vec<u8>,
    ends: Vec<(usize, Note)>,
}

impl<Note> Default for Datagrams<Note> {
    fn default() -> Self {
        Self { bytes: Vec::new(), ends: Vec::new() }
    }
}

impl<Note: Copy> Datagrams<Note> {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Adds the datagram that `append` writes.
    pub fn push<T>(&mut self, note: Note, append: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        let result = append(&mut self.bytes);
        self.ends.push((self.bytes.len(), note));
        result
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u8], Note)> {
        self.ends.iter().scan(0, |start, &(end, note)| Some((&self.bytes[std::mem::replace(start, end)..end], note)))
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.bytes.clone_from(&other.bytes);
        self.ends.clone_from(&other.ends);
    }

    /// Asks for the memory that the next will be written to.
    pub fn prefetch(&mut self) {
        prefetch_end(&mut self.bytes);
        prefetch_end(&mut self.ends);
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
    }
}
