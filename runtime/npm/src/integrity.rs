//! Hashes of archives, written as `sha512-` and Base64.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha384, Sha512};

const STRONGEST_FIRST: [&str; 4] = ["sha512-", "sha384-", "sha256-", "sha1-"];

/// Of the hashes that an `integrity` field lists, the one that counts.
pub fn strongest(listed: &str) -> Option<&str> {
    let found = STRONGEST_FIRST.iter().find_map(|kind| listed.split_whitespace().find(|hash| hash.starts_with(kind)));
    found?.split('?').next()
}

/// The hash of `bytes`, of the same kind as `other`.
pub fn like(other: &str, bytes: &[u8]) -> String {
    match other.split('-').next() {
        Some("sha1") => format!("sha1-{}", STANDARD.encode(Sha1::digest(bytes))),
        Some("sha256") => format!("sha256-{}", STANDARD.encode(Sha256::digest(bytes))),
        Some("sha384") => format!("sha384-{}", STANDARD.encode(Sha384::digest(bytes))),
        _ => of(bytes),
    }
}

pub fn of(bytes: &[u8]) -> String {
    format!("sha512-{}", STANDARD.encode(Sha512::digest(bytes)))
}

pub fn of_sha1_hex(hex: &str) -> Option<String> {
    let bytes: Option<Vec<u8>> =
        (0..20).map(|index| u8::from_str_radix(hex.get(2 * index..2 * index + 2)?, 16).ok()).collect();
    Some(format!("sha1-{}", STANDARD.encode(bytes?)))
}

/// A name for a folder that stands for `text`.
pub fn short_name(text: &str) -> String {
    Sha256::digest(text).iter().take(8).map(|byte| format!("{byte:02x}")).collect()
}
