//! Keeps enters and exits balanced for a reader that is not given every tick, or all of each.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use foldhash::fast::RandomState;

use crate::wire::{Contact, Pair};

/// The contacts that one reader knows to be open, and the changes that it has yet to [take](Self::take).
///
/// Whatever it is told, the reader gets one exit for each enter. As within a step, leaving and coming back between two
/// takes is a stay. Enters and exits keep the order in which they were told.
#[derive(Debug, Default)]
pub struct Balancer {
    episodes: HashMap<Pair, Episode, RandomState>,
    entered: Vec<Contact>,
    /// The pairs that have exited since the last take. Some may have come back.
    exiting: Vec<Pair>,
    takes: u64,
    replacements: u64,
    /// How many episodes have been entered since the last replacement began.
    renewed: usize,
}

#[derive(Debug)]
struct Episode {
    /// The latest record of its being open.
    contact: Contact,
    exit: Option<Contact>,
    is_in_exiting: bool,
    /// How many takes there had been when it began.
    began: u64,
    /// How many replacements there had been when it was last entered.
    seen: u64,
}

/// What a reader must be told. A contact that began and ended is in both lists.
#[derive(Debug, Default)]
pub struct Changes {
    /// The contacts that began.
    pub entered: Vec<Contact>,
    /// The contacts that ended.
    pub exited: Vec<Contact>,
}

impl Balancer {
    /// Notes that a contact is open, which may be known already.
    pub fn enter(&mut self, contact: impl Into<Contact>) {
        let (contact, seen) = (contact.into(), self.replacements);
        match self.episodes.entry(contact.pair()) {
            Entry::Occupied(known) => {
                let known = known.into_mut();
                self.renewed += usize::from(known.seen != seen);
                *known = Episode { contact, exit: None, seen, ..*known };
            }
            Entry::Vacant(new) => {
                new.insert(Episode { contact, exit: None, is_in_exiting: false, began: self.takes, seen });
                self.entered.push(contact);
                self.renewed += 1;
            }
        }
    }

    /// Notes that a contact has ended. It is no news unless it was open.
    pub fn exit(&mut self, contact: impl Into<Contact>) {
        let contact = contact.into();
        let Some(episode) = self.episodes.get_mut(&contact.pair()) else { return };
        episode.exit = Some(contact);
        if !std::mem::replace(&mut episode.is_in_exiting, true) {
            self.exiting.push(contact.pair());
        }
    }

    /// Notes one tick's enters and exits.
    pub fn add<C: Copy + Into<Contact>>(&mut self, entered: &[C], exited: &[C]) {
        entered.iter().for_each(|&contact| self.enter(contact));
        exited.iter().for_each(|&contact| self.exit(contact));
    }

    /// Ends every contact that `tell` does not enter, as after a gap or when things go out of sight.
    pub fn replace(&mut self, tell: impl FnOnce(&mut Self)) {
        self.replacements += 1;
        self.renewed = 0;
        tell(self);
        if self.renewed == self.episodes.len() {
            return;
        }
        for contact in self.open_where(|episode| episode.seen != self.replacements) {
            self.exit(Contact { normal: [0.0; 2], depth: 0.0, t: 0.0, ..contact });
        }
    }

    /// Forgets the contacts that have both begun and ended since the last take.
    pub fn forget_crossings(&mut self) {
        self.episodes.retain(|_, episode| episode.exit.is_none() || episode.began != self.takes);
        self.entered.retain(|contact| self.episodes.contains_key(&contact.pair()));
        self.exiting.retain(|pair| self.episodes.contains_key(pair));
    }

    /// How many contacts it holds: the open ones, and those whose exits have not been taken.
    pub fn held(&self) -> usize {
        self.episodes.len()
    }

    /// The open contacts, in the order of their pairs.
    pub fn open(&self) -> Vec<Contact> {
        self.open_where(|_| true)
    }

    /// Those of them that were open at the last take too.
    pub fn stayed(&self) -> Vec<Contact> {
        self.open_where(|episode| episode.began != self.takes)
    }

    /// The changes since the last take.
    pub fn take(&mut self) -> Changes {
        let mut exited = Vec::new();
        for pair in self.exiting.drain(..) {
            let Entry::Occupied(mut episode) = self.episodes.entry(pair) else { continue };
            episode.get_mut().is_in_exiting = false;
            if let Some(exit) = episode.get().exit {
                exited.push(exit);
                episode.remove();
            }
        }
        self.takes += 1;
        Changes { entered: std::mem::take(&mut self.entered), exited }
    }

    fn open_where(&self, is_wanted: impl Fn(&Episode) -> bool) -> Vec<Contact> {
        let wanted = self.episodes.values().filter(|episode| episode.exit.is_none() && is_wanted(episode));
        let mut contacts: Vec<_> = wanted.map(|episode| episode.contact).collect();
        contacts.sort_unstable_by_key(Contact::pair);
        contacts
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire::{Handle, Target};

    /// Tells of one pair by signs, and counts the enters, stays and exits.
    fn step(balancer: &mut Balancer, signs: &str) -> [usize; 3] {
        let b = Target::Tile { kind: 3, cell: [0, 0] };
        let contact = Contact { a: Handle::default(), a_user: 0, b, normal: [0.0; 2], depth: 0.0, t: 0.0 };
        for sign in signs.chars() {
            match sign {
                '+' => balancer.enter(contact),
                '-' => balancer.exit(contact),
                '=' => balancer.replace(|all| all.enter(contact)),
                '0' => balancer.replace(|_| {}),
                _ => balancer.forget_crossings(),
            }
        }
        let (stayed, changes) = (balancer.stayed(), balancer.take());
        [changes.entered.len(), stayed.len(), changes.exited.len()]
    }

    #[test]
    fn any_number_of_ticks_is_one_episode() {
        let mut balancer = Balancer::default();
        for (signs, counts) in [
            ("+-+-", [1, 0, 1]),
            ("+-+", [1, 0, 0]),
            ("", [0, 1, 0]),
            ("-+", [0, 1, 0]),
            ("-+-", [0, 0, 1]),
            ("-", [0, 0, 0]),
            ("=", [1, 0, 0]),
            ("0=", [0, 1, 0]),
            ("0x", [0, 0, 1]),
            ("+-x", [0, 0, 0]),
            ("+x", [1, 0, 0]),
        ] {
            assert_eq!(step(&mut balancer, signs), counts, "{signs}");
        }
    }
}
