//! What a zip archive says of its members.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use deskhand_shell_formats::time::{self, TimeZone};
use deskhand_shell_kit::Failure;
use encoding_rs::{Encoding, IBM866};
use zip::{CompressionMethod, DateTime, System};

use super::Archive;
use crate::unpack::damaged;

pub struct Item {
    pub index: usize,
    pub name: String,
    pub size: u64,
    pub packed: u64,
    pub method: CompressionMethod,
    pub crc: u32,
    /// Local time, from the year down to the second.
    pub time: [i64; 6],
    pub mode: u32,
    pub is_link: bool,
    pub is_encrypted: bool,
    pub is_from_unix: bool,
    pub version: (u8, u8),
}

impl Item {
    pub fn modified_ms(&self, zone: &TimeZone) -> u64 {
        time::from_fields(self.time, zone).map_or(0, |time| time::to_ms(&time))
    }
}

/// `charset` is for the names that are not UTF-8. Without it, it is guessed.
pub fn catalogue(archive: &mut Archive, charset: Option<&str>) -> Result<Vec<Item>, Failure> {
    let encoding = match charset {
        Some(label) => named(label)?,
        None => guess(archive.file_names_raw().filter(|name| str::from_utf8(name).is_err())),
    };
    let count = archive.len();
    let item = |index| {
        let file = archive.by_index_raw(index).map_err(damaged)?;
        let name = match (str::from_utf8(file.name_raw()), encoding) {
            (Ok(name), _) => name.into(),
            (_, Some(encoding)) => encoding.decode_without_bom_handling(file.name_raw()).0.into(),
            _ => file.name().map_err(damaged)?.into(),
        };
        let when: DateTime = file.last_modified().unwrap_or_default();
        let [month, day, hour, minute, second] =
            [when.month(), when.day(), when.hour(), when.minute(), when.second()].map(i64::from);
        let usual_mode = if file.is_dir() { 0o755 } else { 0o644 };
        Ok(Item {
            index,
            name,
            size: file.size(),
            packed: file.compressed_size(),
            method: file.compression(),
            crc: file.crc32(),
            time: [when.year().into(), month, day, hour, minute, second],
            mode: file.unix_mode().map(|mode| mode & 0o7777).filter(|mode| *mode != 0).unwrap_or(usual_mode),
            is_link: file.is_symlink(),
            is_encrypted: file.encrypted(),
            is_from_unix: file.system() == System::Unix,
            version: file.version_made_by(),
        })
    };
    (0..count).map(item).collect()
}

/// `None` is code page 437, which the format prescribes.
fn named(label: &str) -> Result<Option<&'static Encoding>, String> {
    let lower = label.to_lowercase();
    let label = match lower.as_str() {
        "cp437" | "ibm437" => return Ok(None),
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        other => other,
    };
    Encoding::for_label(label.as_bytes()).map(Some).ok_or(format!("unknown encoding {label}"))
}

/// Windows writes names in the code page of its console, so no Western guess can be right.
fn guess<'a>(names: impl Iterator<Item = &'a [u8]>) -> Option<&'static Encoding> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&names.collect::<Vec<_>>().join(&b' '), true);
    Some(detector.guess(None, Utf8Detection::Deny)).filter(|encoding| !encoding.is_single_byte() || *encoding == IBM866)
}
