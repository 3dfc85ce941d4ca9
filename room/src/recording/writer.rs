//! Encodes a recording as its room runs.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::sync::mpsc;

use bytes::Bytes;
use carom_proto::wire::{Command, WorldSettings};
use carom_proto::{Stage, frame};

use super::{Entry, Format, MAGIC};

/// A room that is given commands and never stepped still hands them over.
const CHUNK_BYTES: usize = 1 << 20;

/// Where a room's recording goes. It is called from the tick, so it must not block.
pub trait RecordingSink: Send {
    /// Takes the next bytes, or ends the recording. The room goes on either way.
    fn write(&mut self, chunk: Bytes) -> ControlFlow<()>;
}

/// Sends the bytes on, for as long as there is a receiver.
impl RecordingSink for mpsc::Sender<Bytes> {
    fn write(&mut self, chunk: Bytes) -> ControlFlow<()> {
        self.send(chunk).map_or(ControlFlow::Break(()), ControlFlow::Continue)
    }
}

/// One room's recording, which does nothing if it has no sink.
#[derive(Default)]
pub(crate) struct Recording {
    sink: Option<Box<dyn RecordingSink>>,
    room: String,
    buffer: Vec<u8>,
}

impl Recording {
    pub fn new(room: &str, sink: Option<Box<dyn RecordingSink>>) -> Self {
        Self { sink, room: room.into(), buffer: [&MAGIC[..], &(Format::NEWEST as u32).to_le_bytes()].concat() }
    }

    pub fn is_on(&self) -> bool {
        self.sink.is_some()
    }

    pub fn world(&mut self, settings: WorldSettings, stage: &Stage) {
        if self.is_on() {
            let room = Cow::from(&self.room);
            frame::append(
                &Entry::World { simulation: carom_core::SIMULATION_VERSION, room, settings },
                &mut self.buffer,
            );
            self.flush();
            self.hand_over(stage.level_message());
        }
    }

    pub fn command(&mut self, command: &Command) {
        if self.is_on() {
            frame::append(&Entry::Command(Cow::Borrowed(command)), &mut self.buffer);
        }
        if self.buffer.len() >= CHUNK_BYTES {
            self.flush();
        }
    }

    pub fn tick(&mut self, world: &carom_core::World) {
        if self.is_on() {
            frame::append(&Entry::Tick { tick: world.tick(), hash: world.hash() }, &mut self.buffer);
            self.flush();
        }
    }

    fn flush(&mut self) {
        let chunk = std::mem::take(&mut self.buffer);
        self.hand_over(chunk.into());
    }

    fn hand_over(&mut self, chunk: Bytes) {
        self.sink.take_if(|sink| sink.write(chunk).is_break());
    }
}
