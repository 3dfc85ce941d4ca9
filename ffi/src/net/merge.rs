//! A frame may see no tick or several. This makes them read as one step.

use std::collections::BTreeMap;

use carom_core::{Contact, Handle, TargetKind};

type Pair = (Handle, TargetKind, u32, Handle);

fn pair_of(contact: &Contact) -> Pair {
    (contact.a, contact.b.kind, contact.b.index, contact.b.body)
}

#[derive(Default)]
pub struct MergedContacts {
    /// The pairs that overlapped at the end of the last step.
    open: BTreeMap<Pair, Contact>,
    entering: Vec<Contact>,
    exiting: BTreeMap<Pair, Contact>,
}

impl MergedContacts {
    /// Takes one tick's enters and exits. As in the core, leaving and coming back within a step is a stay.
    pub fn push(&mut self, entered: &[Contact], exited: &[Contact]) {
        let is_new = |contact: &&Contact| self.exiting.remove(&pair_of(contact)).is_none();
        self.entering.extend(entered.iter().filter(is_new));
        self.exiting.extend(exited.iter().map(|contact| (pair_of(contact), *contact)));
    }

    /// Ends the step, and gives its `entered`, `stayed` and `exited`.
    pub fn finish(&mut self) -> [Vec<Contact>; 3] {
        let (entered, exiting) = (std::mem::take(&mut self.entering), std::mem::take(&mut self.exiting));
        self.open.retain(|pair, _| !exiting.contains_key(pair));
        let stayed = self.open.values().copied().collect();
        let opened = entered.iter().map(|contact| (pair_of(contact), *contact));
        self.open.extend(opened.filter(|(pair, _)| !exiting.contains_key(pair)));
        [entered, stayed, exiting.into_values().collect()]
    }
}

#[cfg(test)]
mod tests {
    use carom_core::{Target, Vec2};

    use super::*;

    #[test]
    fn any_number_of_ticks_is_one_episode() {
        let b = Target::of_tile(3, [0, 0]);
        let pair = &[Contact { a: Handle::NONE, a_user: 0, b, normal: Vec2::ZERO, depth: 0.0, t: 0.0 }][..];
        let (enter, exit, cross) = ((pair, &[][..]), (&[][..], pair), (pair, pair));
        let mut merged = MergedContacts::default();
        let mut step = |ticks: &[(&[Contact], &[Contact])]| {
            ticks.iter().for_each(|(entered, exited)| merged.push(entered, exited));
            merged.finish().map(|contacts| contacts.len())
        };
        assert_eq!(step(&[enter, exit, cross]), [1, 0, 1]);
        assert_eq!(step(&[cross, enter]), [1, 0, 0]);
        assert_eq!(step(&[]), [0, 1, 0]);
        assert_eq!(step(&[exit, enter]), [0, 1, 0]);
        assert_eq!(step(&[exit, cross]), [0, 0, 1]);
        assert_eq!(step(&[]), [0, 0, 0]);
    }
}
