//! A tick's contacts: the server sends no stays, and after a gap only what is open.

use super::Tick;
use crate::Balancer;
use crate::wire::{Batch, Contact};

/// Fills the tick's `entered`, `stayed` and `exited` from a batch.
pub(super) fn apply(open: &mut Balancer, batch: &Batch, tick: &mut Tick) {
    let converted = |contacts: &[Contact]| contacts.iter().map(|&contact| contact.into()).collect();
    if batch.resync {
        open.replace(|open| open.add(&batch.entered, &batch.exited));
    } else {
        open.add(&batch.entered, &batch.exited);
    }
    tick.stayed = converted(&open.stayed());
    let changes = open.take();
    // Any other batch is passed on as it is, so that a server which does not balance its events cannot hide.
    let (entered, exited) =
        if batch.resync { (&changes.entered, &changes.exited) } else { (&batch.entered, &batch.exited) };
    tick.entered = converted(entered);
    tick.exited = converted(exited);
}
