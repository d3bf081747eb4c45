//! One append-only file that holds both file contents and the records that refer to them.
//!
//! After a 16-byte header (magic, version, generation) come frames: a kind, a length, a checksum and the bytes.

use std::ops::Range;

use deskhand_process::{FileError, FileErrorKind};
use deskhand_protocol::Message;
use serde::{Deserialize, Serialize};

use crate::PackFile;
use crate::state::Content;

const VERSION: u32 = 1;
const MAGIC: &[u8; 4] = b"DHWS";
const HEADER: u64 = 16;
const FRAME: usize = 9;
const DATA: u8 = b'D';
const RECORD: u8 = b'R';

/// Where some bytes are: their offset and their length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Extent(pub u64, pub u64);

pub struct Header {
    pub version: u32,
    pub generation: u64,
}

pub struct Pack {
    file: Box<dyn PackFile>,
    end: u64,
}

/// The pack in use, and the one that the next compaction fills.
pub struct Pair {
    pub current: Pack,
    pub spare: Pack,
    generation: u64,
}

impl Pair {
    pub fn open(files: [Box<dyn PackFile>; 2]) -> Result<Self, Message> {
        let [mut current, mut spare] = files.map(Pack::new);
        let headers = [current.header().map_err(unreadable)?, spare.header().map_err(unreadable)?];
        if headers.iter().flatten().any(|header| header.version > VERSION) {
            return Err(Message::new("storage-newer"));
        }
        let [first, second] = headers.map(|header| header.map_or(0, |header| header.generation));
        if second > first {
            std::mem::swap(&mut current, &mut spare);
        }
        let generation = first.max(second).max(1);
        if first.max(second) == 0 {
            current.seal(generation).map_err(unreadable)?;
        } else {
            // It holds only what a crash left of a compaction.
            spare.clear().map_err(unreadable)?;
        }
        Ok(Self { current, spare, generation })
    }

    /// Makes the spare, which has been filled, the current one.
    pub fn switch(&mut self) -> Result<(), FileError> {
        self.spare.seal(self.generation + 1)?;
        std::mem::swap(&mut self.current, &mut self.spare);
        self.generation += 1;
        Ok(())
    }
}

impl Pack {
    pub fn new(file: Box<dyn PackFile>) -> Self {
        Self { file, end: HEADER }
    }

    pub fn size(&self) -> u64 {
        self.end
    }

    /// `None` if the pack was never sealed.
    pub fn header(&self) -> Result<Option<Header>, FileError> {
        if self.file.size()? < HEADER {
            return Ok(None);
        }
        let (mut magic, mut version, mut generation) = ([0; 4], [0; 4], [0; 8]);
        self.file.read_at(0, &mut magic)?;
        self.file.read_at(4, &mut version)?;
        self.file.read_at(8, &mut generation)?;
        let header = Header { version: u32::from_le_bytes(version), generation: u64::from_le_bytes(generation) };
        Ok((&magic == MAGIC).then_some(header))
    }

    pub fn clear(&mut self) -> Result<(), FileError> {
        self.end = HEADER;
        self.file.truncate(0)
    }

    /// Writes the header, last, so that a pack which was being filled at a crash is never taken for the current one.
    pub fn seal(&self, generation: u64) -> Result<(), FileError> {
        self.file.flush()?;
        self.file.write_at(0, &[MAGIC.as_slice(), &VERSION.to_le_bytes(), &generation.to_le_bytes()].concat())?;
        self.file.flush()
    }

    /// Passes on each intact record, and cuts off a frame that a crash left unfinished.
    pub fn replay(&mut self, mut on_record: impl FnMut(&[u8])) -> Result<(), FileError> {
        let size = self.file.size()?;
        while self.end + FRAME as u64 <= size {
            let mut frame = [0; FRAME];
            self.file.read_at(self.end, &mut frame)?;
            let length = u32::from_le_bytes([frame[1], frame[2], frame[3], frame[4]]);
            let extent = Extent(self.end + FRAME as u64, length.into());
            if ![DATA, RECORD].contains(&frame[0]) || extent.0 + extent.1 > size {
                break;
            }
            if frame[0] == RECORD {
                let record = self.read(&[extent])?;
                if frame[5..] == checksum(&record) {
                    on_record(&record);
                }
            }
            self.end = extent.0 + extent.1;
        }
        if self.end < size { self.file.truncate(self.end) } else { Ok(()) }
    }

    pub fn append_data(&mut self, bytes: &[u8]) -> Result<Extent, FileError> {
        self.append(DATA, [0; 4], bytes)
    }

    pub fn put(&mut self, bytes: &[u8]) -> Result<Content, FileError> {
        Ok(Content { size: bytes.len() as u64, extents: vec![self.append_data(bytes)?] })
    }

    pub fn append_record(&mut self, record: &[u8]) -> Result<(), FileError> {
        self.append(RECORD, checksum(record), record).map(drop)
    }

    fn append(&mut self, kind: u8, checksum: [u8; 4], bytes: &[u8]) -> Result<Extent, FileError> {
        let length = u32::try_from(bytes.len()).map_err(|_| FileErrorKind::Full)?;
        let extent = Extent(self.end + FRAME as u64, length.into());
        let frame = [[kind].as_slice(), &length.to_le_bytes(), &checksum].concat();
        if let Err(error) = self.file.write_at(self.end, &frame).and_then(|()| self.file.write_at(extent.0, bytes)) {
            // If this fails too, the next frame overwrites the remains.
            let _ = self.file.truncate(self.end);
            return Err(error);
        }
        self.end = extent.0 + extent.1;
        Ok(extent)
    }

    pub fn read(&self, extents: &[Extent]) -> Result<Vec<u8>, FileError> {
        let mut bytes = Vec::with_capacity(extents.iter().map(|extent| extent.1 as usize).sum());
        for Extent(at, length) in extents {
            let start = bytes.len();
            bytes.resize(start + *length as usize, 0);
            self.file.read_at(*at, &mut bytes[start..])?;
        }
        Ok(bytes)
    }

    pub fn read_range(&self, content: &Content, range: Range<u64>) -> Result<Vec<u8>, FileError> {
        let mut start = 0;
        let within = |&Extent(at, length): &Extent| {
            let [from, to] = [range.start, range.end].map(|edge| edge.saturating_sub(start).min(length));
            start += length;
            (from < to).then(|| Extent(at + from, to - from))
        };
        self.read(&content.extents.iter().filter_map(within).collect::<Vec<_>>())
    }

    pub fn flush(&self) -> Result<(), FileError> {
        self.file.flush()
    }
}

pub fn encode(record: &impl Serialize) -> Result<Vec<u8>, FileError> {
    serde_json::to_vec(record).map_err(|error| FileError::new(FileErrorKind::Other, error.to_string()))
}

pub fn unreadable(error: FileError) -> Message {
    Message::new("storage-unreadable").detail(error)
}

pub fn checksum(bytes: &[u8]) -> [u8; 4] {
    let [a, b, c, d, ..] = *blake3::hash(bytes).as_bytes();
    [a, b, c, d]
}
