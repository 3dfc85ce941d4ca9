//! Memory for results of any length.

use std::mem::MaybeUninit;

use carom_core::{Batch, BodyDef, CastHit, Closest, Drawing, Handle, Hit, Overlap};

use crate::boundary::{Outcome, carom_status, catch, free, give_box, need};

/// Holds results of any length, until the next call that is given it. Keep one for each thread that queries, and its
/// memory is reused.
#[derive(Default)]
pub struct carom_buffer {
    pub(crate) overlaps: Answers<Overlap>,
    pub(crate) cast_hits: Answers<CastHit>,
    pub(crate) closest: Answers<Closest>,
    pub(crate) hits: Vec<Hit>,
    pub(crate) triggers: Vec<Overlap>,
    pub(crate) bodies: Vec<Handle>,
    pub(crate) drawing: Drawing,
    pub(crate) body: Option<BodyDef>,
    pub(crate) chunks: Vec<crate::world::carom_chunk>,
    pub(crate) migration: carom_proto::wire::Migration,
    bytes: Vec<u8>,
}

/// The answers to a batch of queries.
pub struct Answers<T> {
    pub batch: Batch<T>,
    /// Online, its items again with the server's handles.
    pub renamed: Vec<T>,
}

impl<T> Default for Answers<T> {
    fn default() -> Self {
        Self { batch: Batch::default(), renamed: Vec::new() }
    }
}

/// Bytes in memory.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct carom_bytes {
    pub data: *const u8,
    pub size: usize,
}

/// Makes bytes, and lends them to C from a buffer.
pub fn give_bytes(
    buffer: Option<&mut carom_buffer>,
    bytes: Option<&mut MaybeUninit<carom_bytes>>,
    make: impl FnOnce() -> Outcome<Vec<u8>>,
) -> Outcome {
    let (buffer, bytes) = (need("buffer", buffer)?, need("bytes", bytes)?);
    buffer.bytes = make()?;
    bytes.write(carom_bytes { data: buffer.bytes.as_ptr(), size: buffer.bytes.len() });
    Ok(())
}

/// Makes an empty buffer.
#[unsafe(no_mangle)]
pub extern "C" fn carom_buffer_new(buffer: Option<&mut MaybeUninit<*mut carom_buffer>>) -> carom_status {
    // It does no arithmetic, and a world that sets the floating-point mode needs buffers too.
    catch(|| give_box("buffer", buffer, || Ok(carom_buffer::default())))
}

/// Frees a buffer, and the results in it.
#[unsafe(no_mangle)]
pub extern "C" fn carom_buffer_free(buffer: Option<Box<carom_buffer>>) {
    free(buffer);
}
