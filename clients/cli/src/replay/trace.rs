//! Tick profiles in Chrome's trace event format, which Perfetto opens.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, ensure};
use carom_core::Events;
use carom_room::{phase_names, phases_of};
use carom_server::Replay;
use serde_json::{Value, json};

/// A trace file that is written as the ticks come. They lie end to end, since a rerun does not wait between them.
pub struct Trace {
    file: BufWriter<File>,
    now_nanos: u64,
}

impl Trace {
    pub fn create(path: &Path, room: &str) -> anyhow::Result<Self> {
        // A slip in the order of the arguments must not cost a recording.
        ensure!(
            !path.is_file() || Replay::open(path).is_err(),
            "the trace would overwrite the recording {}",
            path.display()
        );
        let mut file = BufWriter::new(File::create(path).with_context(|| format!("cannot write {}", path.display()))?);
        let thread = json!({ "pid": 1, "tid": 1, "ph": "M", "name": "thread_name", "args": { "name": room } });
        write!(file, "{{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{thread}")?;
        Ok(Self { file, now_nanos: 0 })
    }

    pub fn add(&mut self, events: &Events) -> io::Result<()> {
        let phases = phases_of(events);
        let total = phases.iter().map(|phase| u64::from(phase.nanos)).sum();
        self.span("tick", total, json!({ "tick": events.tick() }))?;
        for (name, phase) in phase_names().zip(phases).filter(|(_, phase)| phase.nanos > 0) {
            self.span(name, phase.nanos.into(), json!({ "work": phase.work }))?;
            self.now_nanos += u64::from(phase.nanos);
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        writeln!(self.file, "\n]}}")?;
        self.file.flush()
    }

    fn span(&mut self, name: &str, nanos: u64, args: Value) -> io::Result<()> {
        let [ts, dur] = [self.now_nanos, nanos].map(|nanos| nanos as f64 / 1000.0);
        write!(
            self.file,
            ",\n{}",
            json!({ "pid": 1, "tid": 1, "ph": "X", "name": name, "ts": ts, "dur": dur, "args": args })
        )
    }
}
