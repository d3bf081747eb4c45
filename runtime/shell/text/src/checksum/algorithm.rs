//! The hashes.

use deskhand_shell_kit::{Failure, Reader};
use sha2::Digest;

use crate::words::hex_pair;

#[derive(Clone, Copy, PartialEq)]
pub enum Algorithm {
    Md5,
    Sha1,
    Sha224,
    Sha256,
    Sha384,
    Sha512,
    /// With its length in bytes.
    Blake2b(usize),
}

pub const FULL_BLAKE: Algorithm = Algorithm::Blake2b(64);

impl Algorithm {
    /// By a tag such as `SHA256` or `BLAKE2b-128`, in either case.
    pub fn named(name: &str) -> Option<Self> {
        Some(match &name.to_ascii_lowercase()[..] {
            "md5" => Self::Md5,
            "sha1" => Self::Sha1,
            "sha224" => Self::Sha224,
            "sha256" => Self::Sha256,
            "sha384" => Self::Sha384,
            "sha512" => Self::Sha512,
            "blake2b" | "b2" => FULL_BLAKE,
            name => Self::blake(name.strip_prefix("blake2b-")?.parse().ok()?)?,
        })
    }

    pub fn blake(bits: usize) -> Option<Self> {
        ((8..=512).contains(&bits) && bits.is_multiple_of(8)).then_some(Self::Blake2b(bits / 8))
    }

    pub fn bits(self) -> usize {
        match self {
            Self::Md5 => 128,
            Self::Sha1 => 160,
            Self::Sha224 => 224,
            Self::Sha256 => 256,
            Self::Sha384 => 384,
            Self::Sha512 => 512,
            Self::Blake2b(bytes) => bytes * 8,
        }
    }

    pub fn tag(self) -> String {
        match self {
            Self::Md5 => "MD5".into(),
            Self::Sha1 => "SHA1".into(),
            FULL_BLAKE => "BLAKE2b".into(),
            Self::Blake2b(_) => format!("BLAKE2b-{}", self.bits()),
            _ => format!("SHA{}", self.bits()),
        }
    }

    pub async fn digest(self, input: Reader) -> Result<Vec<u8>, Failure> {
        match self {
            Self::Md5 => digest::<md5::Md5>(input).await,
            Self::Sha1 => digest::<sha1::Sha1>(input).await,
            Self::Sha224 => digest::<sha2::Sha224>(input).await,
            Self::Sha256 => digest::<sha2::Sha256>(input).await,
            Self::Sha384 => digest::<sha2::Sha384>(input).await,
            Self::Sha512 => digest::<sha2::Sha512>(input).await,
            Self::Blake2b(bytes) => {
                let mut state = blake2b_simd::Params::new().hash_length(bytes).to_state();
                feed(input, &mut |chunk| _ = state.update(chunk)).await?;
                Ok(state.finalize().as_bytes().into())
            }
        }
    }
}

pub fn hex(digest: &[u8]) -> String {
    digest.iter().flat_map(|byte| hex_pair(*byte)).map(char::from).collect()
}

async fn digest<D: Digest>(input: Reader) -> Result<Vec<u8>, Failure> {
    let mut state = D::new();
    feed(input, &mut |chunk| state.update(chunk)).await?;
    Ok(state.finalize().to_vec())
}

async fn feed(mut input: Reader, update: &mut dyn FnMut(&[u8])) -> Result<u64, Failure> {
    let mut size = 0;
    while let Some(chunk) = input.chunk().await? {
        update(chunk);
        size += chunk.len() as u64;
    }
    Ok(size)
}

/// The sum and the size, as one of the old algorithms `crc`, `bsd` and `sysv` prints them.
pub async fn old_sum(name: &str, input: Reader) -> Result<String, Failure> {
    let step: fn(u32, &[u8]) -> u32 = match name {
        "crc" => crc,
        "bsd" => |sum, bytes| {
            bytes.iter().fold(sum as u16, |sum, byte| sum.rotate_right(1).wrapping_add((*byte).into())).into()
        },
        _ => |sum, bytes| bytes.iter().fold(sum, |sum, byte| sum.wrapping_add((*byte).into())),
    };
    let mut sum = 0;
    let size = feed(input, &mut |chunk| sum = step(sum, chunk)).await?;
    let fold = |sum: u32| (sum & 0xffff) + (sum >> 16);
    Ok(match name {
        "crc" => format!("{} {size}", !crc(sum, &size.to_le_bytes()[..8 - size.leading_zeros() as usize / 8])),
        "bsd" => format!("{sum:05} {:5}", size.div_ceil(1024)),
        _ => format!("{} {}", fold(fold(sum)), size.div_ceil(512)),
    })
}

fn crc(sum: u32, bytes: &[u8]) -> u32 {
    static TABLE: std::sync::LazyLock<[u32; 256]> = std::sync::LazyLock::new(|| {
        std::array::from_fn(|byte| (0..8).fold((byte as u32) << 24, |sum, _| (sum << 1) ^ ((sum >> 31) * 0x04c1_1db7)))
    });
    let table = &*TABLE;
    bytes.iter().fold(sum, |sum, byte| sum << 8 ^ table[usize::from((sum >> 24) as u8 ^ byte)])
}
