//! The kinds of compression.

use std::io::{self, Read, Write};

use bzip2::write::BzEncoder;
use flate2::write::GzEncoder;
use flate2::{Compression, GzBuilder};
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

use crate::inflate::Inflater;

const UNIX: u8 = 3;
const MAX_DICTIONARY_KB: u32 = 256 << 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Codec {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

impl Codec {
    pub const ALL: [Self; 4] = [Self::Gzip, Self::Bzip2, Self::Xz, Self::Zstd];

    pub fn of_content(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, ..] => Some(Self::Bzip2),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        ["gzip", "bzip2", "xz", "zstd"][self as usize]
    }

    /// The usual ending, and the one that stands for `.tar` and that.
    pub fn endings(self) -> [&'static str; 2] {
        [[".gz", ".tgz"], [".bz2", ".tbz2"], [".xz", ".txz"], [".zst", ".tzst"]][self as usize]
    }

    pub fn decoder<'a>(self, bytes: &'a [u8]) -> Box<dyn Read + 'a> {
        match self {
            Self::Gzip => Box::new(Gzip(Inflater::default(), bytes)),
            Self::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(bytes)),
            Self::Xz => Box::new(lzma_rust2::XzReader::new_mem_limit(bytes, true, MAX_DICTIONARY_KB)),
            Self::Zstd => Box::new(Zstd(None, bytes)),
        }
    }
}

struct Gzip<'a>(Inflater, &'a [u8]);

impl Read for Gzip<'_> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        while !output.is_empty() {
            let (taken, filled) = self.0.step(self.1, true, output).map_err(io::Error::other)?;
            self.1 = &self.1[taken..];
            if filled > 0 || taken == 0 {
                return Ok(filled);
            }
        }
        Ok(0)
    }
}

/// The frame that is being read, or else the frames that are left.
struct Zstd<'a>(Option<StreamingDecoder<&'a [u8], FrameDecoder>>, &'a [u8]);

impl Read for Zstd<'_> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        while !output.is_empty() && (self.0.is_some() || !self.1.is_empty()) {
            let mut frame =
                self.0.take().map_or_else(|| StreamingDecoder::new(self.1), Ok).map_err(io::Error::other)?;
            if let filled @ 1.. = frame.read(output)? {
                self.0 = Some(frame);
                return Ok(filled);
            }
            let (rest, frame) = frame.into_parts();
            if frame.get_checksum_from_data().is_some_and(|stored| Some(stored) != frame.get_calculated_checksum()) {
                return Err(io::Error::other("invalid compressed data--checksum error"));
            }
            self.1 = rest;
        }
        Ok(0)
    }
}

pub enum Encoder {
    Plain(Vec<u8>),
    Gzip(GzEncoder<Vec<u8>>),
    Bzip2(BzEncoder<Vec<u8>>),
}

impl Encoder {
    /// `origin` is the name and time, in seconds, that gzip records.
    pub fn new(codec: Option<Codec>, level: u32, origin: Option<(&str, u32)>) -> Result<Self, String> {
        Ok(match codec {
            None => Self::Plain(Vec::new()),
            Some(Codec::Gzip) => {
                let mut builder = GzBuilder::new().operating_system(UNIX);
                if let Some((name, modified)) = origin {
                    builder = builder.filename(name.replace('\0', "")).mtime(modified);
                }
                Self::Gzip(builder.write(Vec::new(), Compression::new(level)))
            }
            Some(Codec::Bzip2) => Self::Bzip2(BzEncoder::new(Vec::new(), bzip2::Compression::new(level))),
            Some(other) => return Err(format!("{} can be read here but not written. Use gzip or bzip2", other.name())),
        })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), String> {
        match self {
            Self::Plain(plain) => plain.write_all(bytes),
            Self::Gzip(encoder) => encoder.write_all(bytes),
            Self::Bzip2(encoder) => encoder.write_all(bytes),
        }
        .map_err(|error| error.to_string())
    }

    /// The output so far, which may be taken away.
    pub fn output(&mut self) -> &mut Vec<u8> {
        match self {
            Self::Plain(plain) => plain,
            Self::Gzip(encoder) => encoder.get_mut(),
            Self::Bzip2(encoder) => encoder.get_mut(),
        }
    }

    /// The output that was not taken.
    pub fn finish(self) -> Result<Vec<u8>, String> {
        match self {
            Self::Plain(plain) => Ok(plain),
            Self::Gzip(encoder) => encoder.finish(),
            Self::Bzip2(encoder) => encoder.finish(),
        }
        .map_err(|error| error.to_string())
    }
}
