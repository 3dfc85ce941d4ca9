//! Snapshots that stay in memory, for rollback.

use std::mem::MaybeUninit;

use carom_core::Snapshot;

use super::{carom_world, change, read};
use crate::boundary::{array, carom_status, free, give_box, guard, need};
use crate::buffer::{carom_buffer, carom_bytes, give_bytes};

/// All that has changed in a world, without its level. It shares the history with the world, so taking one and going
/// back to it cost the same however long that is. It never changes, and may outlive its world.
pub struct carom_snapshot(Snapshot);

/// Takes a snapshot. For rollback this is quicker and smaller than `carom_world_save`. Online, this waits for the
/// server, and only a backend may ask.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_snapshot(
    world: Option<&carom_world>,
    snapshot: Option<&mut MaybeUninit<*mut carom_snapshot>>,
) -> carom_status {
    read(world, |world| give_box("snapshot", snapshot, || world.engine.snapshot().map(carom_snapshot)))
}

/// Goes back to a snapshot, as `carom_world_restore` does to bytes. The snapshot can be used again.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_restore_snapshot(
    world: Option<&mut carom_world>,
    snapshot: Option<&carom_snapshot>,
) -> carom_status {
    change(world, |world| world.engine.restore_snapshot(&need("snapshot", snapshot)?.0))
}

/// The tick at which a snapshot was taken.
#[unsafe(no_mangle)]
pub extern "C" fn carom_snapshot_tick(
    snapshot: Option<&carom_snapshot>,
    tick: Option<&mut MaybeUninit<u64>>,
) -> carom_status {
    guard(|| {
        need("tick", tick)?.write(need("snapshot", snapshot)?.0.tick());
        Ok(())
    })
}

/// The bytes that `carom_world_save` would have given when the snapshot was taken.
#[unsafe(no_mangle)]
pub extern "C" fn carom_snapshot_to_bytes(
    snapshot: Option<&carom_snapshot>,
    buffer: Option<&mut carom_buffer>,
    bytes: Option<&mut MaybeUninit<carom_bytes>>,
) -> carom_status {
    guard(|| give_bytes(buffer, bytes, || Ok(need("snapshot", snapshot)?.0.to_bytes())))
}

/// Reads what `carom_world_save` or `carom_snapshot_to_bytes` gave, in this release or an earlier one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_snapshot_from_bytes(
    saved: carom_bytes,
    snapshot: Option<&mut MaybeUninit<*mut carom_snapshot>>,
) -> carom_status {
    guard(|| {
        // SAFETY: the header asks for valid arrays.
        let bytes = unsafe { array("saved", saved.data, saved.size) }?;
        give_box("snapshot", snapshot, || Ok(carom_snapshot(Snapshot::from_bytes(bytes)?)))
    })
}

/// Frees a snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn carom_snapshot_free(snapshot: Option<Box<carom_snapshot>>) {
    free(snapshot);
}
