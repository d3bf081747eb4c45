//! Reading gzip a piece at a time.

use flate2::{Crc, Decompress, FlushDecompress, Status};

pub const TRAILER_BYTES: usize = 8;
const MAX_HEADER_BYTES: usize = 1 << 17;
const CUT_SHORT: &str = "unexpected end of file";

#[derive(Clone, Default)]
pub struct Header {
    pub length: usize,
    pub name: Option<String>,
    pub modified: u32,
}

impl Header {
    /// `None` if more bytes are needed.
    fn parse(bytes: &[u8]) -> Option<Self> {
        let (flags, mut length) = (bytes.get(..10)?[3], 10);
        let [has_check, has_extra, has_name, has_comment] = [2, 4, 8, 16].map(|bit| flags & bit != 0);
        if has_extra {
            length += 2 + usize::from(u16::from_le_bytes(*bytes[length..].first_chunk()?));
        }
        let mut string = || {
            let text = std::ffi::CStr::from_bytes_until_nul(bytes.get(length..)?).ok()?;
            length += text.count_bytes() + 1;
            Some(text.to_string_lossy().into_owned())
        };
        let name = if has_name { Some(string()?) } else { None };
        if has_comment {
            string()?;
        }
        length += if has_check { 2 } else { 0 };
        (length <= bytes.len()).then_some(Self {
            length,
            name,
            modified: u32::from_le_bytes(*bytes[4..].first_chunk()?),
        })
    }
}

#[derive(Default)]
enum Place {
    #[default]
    Between,
    Body(Box<Decompress>, Crc),
    Trailer(Crc),
    After,
}

#[derive(Default)]
pub struct Inflater {
    place: Place,
    /// Of the first member.
    pub header: Option<Header>,
    /// Something other than zeros follows the last member.
    pub has_garbage: bool,
}

impl Inflater {
    /// Gives how much of `input` it took and of `output` it filled. Both are 0 if it needs more input, or has finished
    /// with the last of it.
    pub fn step(&mut self, input: &[u8], is_last: bool, output: &mut [u8]) -> Result<(usize, usize), &'static str> {
        let wait = if is_last { Err(CUT_SHORT) } else { Ok((0, 0)) };
        match &mut self.place {
            Place::Between if input.starts_with(&[0x1f, 0x8b]) => match Header::parse(input) {
                None if input.len() > MAX_HEADER_BYTES => Err("invalid compressed data--format violated"),
                None => wait,
                Some(header) => {
                    self.place = Place::Body(Box::new(Decompress::new(false)), Crc::new());
                    let length = header.length;
                    self.header.get_or_insert(header);
                    Ok((length, 0))
                }
            },
            Place::Between if input.len() < 2 && (!is_last || self.header.is_none()) => wait,
            Place::Between if self.header.is_none() => Err("not in gzip format"),
            Place::Between | Place::After => {
                self.place = Place::After;
                self.has_garbage |= input.iter().any(|byte| *byte != 0);
                Ok((input.len(), 0))
            }
            Place::Body(body, check) => {
                let before = (body.total_in(), body.total_out());
                let status = body.decompress(input, output, FlushDecompress::None);
                let status = status.map_err(|_| "invalid compressed data--format violated")?;
                let (taken, filled) = ((body.total_in() - before.0) as usize, (body.total_out() - before.1) as usize);
                check.update(&output[..filled]);
                if status == Status::StreamEnd {
                    self.place = Place::Trailer(std::mem::take(check));
                }
                match (taken, filled, status) {
                    (0, 0, Status::StreamEnd) => self.step(input, is_last, output),
                    (0, 0, _) => wait,
                    _ => Ok((taken, filled)),
                }
            }
            Place::Trailer(_) if input.len() < TRAILER_BYTES => wait,
            Place::Trailer(check) if input[..4] != check.sum().to_le_bytes() => {
                Err("invalid compressed data--crc error")
            }
            Place::Trailer(check) if input[4..8] != check.amount().to_le_bytes() => {
                Err("invalid compressed data--length error")
            }
            Place::Trailer(_) => {
                self.place = Place::Between;
                Ok((TRAILER_BYTES, 0))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Inflater;
    use crate::codecs::{Codec, Encoder};

    /// Feeds `packed` in pieces of any size.
    fn inflate(packed: &[u8], random: &mut fastrand::Rng) -> Result<Vec<u8>, &'static str> {
        let (mut inflater, mut all, mut piece) = (Inflater::default(), Vec::new(), [0; 50]);
        let (mut at, mut end) = (0, 0);
        loop {
            match inflater.step(&packed[at..end], end == packed.len(), &mut piece)? {
                (0, 0) if end == packed.len() => return Ok(all),
                (0, 0) => end = packed.len().min(end + random.usize(1..20)),
                (taken, filled) => {
                    at += taken;
                    all.extend_from_slice(&piece[..filled]);
                }
            }
        }
    }

    #[test]
    fn members_are_read_in_any_pieces_and_damage_is_noticed() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let data: Vec<_> = (0..random.usize(..500)).map(|_| random.u8(..4)).collect();
            let mut encoder = Encoder::new(Some(Codec::Gzip), 6, Some(("name", 1))).unwrap();
            encoder.write(&data).unwrap();
            let mut packed = encoder.finish().unwrap();
            assert_eq!(inflate(&packed.repeat(2), &mut random), Ok(data.repeat(2)));
            assert!(inflate(&packed[..random.usize(..packed.len())], &mut random).is_err());
            let at = random.usize(..packed.len());
            packed[at] ^= random.u8(1..);
            assert!(inflate(&packed, &mut random).ok().is_none_or(|read| read == data));
        }
    }
}
