//! Reads a recording's entries, by the format that it says it has.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use carom_proto::wire::ServerMessage;
use carom_proto::{Stage, frame};
use serde::de::DeserializeOwned;

use super::{Entry, Format, MAGIC, ReplayError};

pub(super) struct Reader<R> {
    file: BufReader<R>,
    format: Format,
    pub is_cut_short: bool,
}

impl<R: Read + Seek> Reader<R> {
    pub fn new(file: R) -> Result<Self, ReplayError> {
        let mut file = BufReader::new(file);
        let header = read_up_to(&mut file, MAGIC.len() + size_of::<u32>())?;
        let Some(Ok(version)) = header.strip_prefix(MAGIC).map(|rest| rest.try_into().map(u32::from_le_bytes)) else {
            return Err(ReplayError::Unreadable("this is not a Carom recording".into()));
        };
        let Some(format) = Format::of_version(version) else {
            let newest = Format::NEWEST as u32;
            let problem = format!("the recording is in format {version}, and this release reads up to {newest}");
            return Err(ReplayError::Unreadable(problem));
        };
        Ok(Self { file, format, is_cut_short: false })
    }

    /// The next entry, or `None` after the last whole one.
    pub fn entry(&mut self) -> Result<Option<Entry<'static>>, ReplayError> {
        match self.format {
            Format::V1 => self.frame(),
        }
    }

    /// The level that follows a world's entry.
    pub fn level(&mut self) -> Result<Option<Stage>, ReplayError> {
        match self.format {
            Format::V1 => match self.frame()? {
                Some(ServerMessage::Level(package)) => Ok(Some(Stage::from_package(package)?)),
                Some(_) => Err(ReplayError::Unreadable("a world in the recording has no level".into())),
                None => Ok(None),
            },
        }
    }

    pub fn offset(&mut self) -> io::Result<u64> {
        self.file.stream_position()
    }

    pub fn go_to(&mut self, offset: u64) -> io::Result<()> {
        self.is_cut_short = false;
        self.file.seek(SeekFrom::Start(offset)).map(drop)
    }

    fn frame<T: DeserializeOwned>(&mut self) -> Result<Option<T>, ReplayError> {
        let header = read_up_to(&mut self.file, frame::HEADER)?;
        if header.is_empty() || self.is_cut_short {
            return Ok(None);
        }
        let length = header.try_into().map_or(0, u32::from_le_bytes) as usize;
        let bytes = read_up_to(&mut self.file, length)?;
        if length > 0 && bytes.len() == length {
            return Ok(Some(frame::decode(&bytes)?));
        }
        // A crash leaves the start of a frame, and perhaps zeros where the file had grown but was not yet written.
        // Anything more means that this frame's length is wrong, and that ticks would be passed over.
        let written = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        let is_start =
            postcard::from_bytes::<T>(&bytes[..written]).err() == Some(postcard::Error::DeserializeUnexpectedEnd);
        if !is_start || self.file.by_ref().bytes().find(|byte| !matches!(byte, Ok(0))).transpose()?.is_some() {
            return Err(ReplayError::Unreadable("the recording is damaged: it goes on after a broken entry".into()));
        }
        self.is_cut_short = true;
        Ok(None)
    }
}

/// Memory follows the file, not the count, which may be damaged.
fn read_up_to(file: &mut impl BufRead, count: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(count as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
