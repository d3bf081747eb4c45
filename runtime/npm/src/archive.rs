//! A package's archive: a tar file, usually gzipped, with everything under one folder of any name.

use std::io::{self, Read};

use deskhand_shell_kit::MAX_HELD_BYTES;
use deskhand_shell_kit::system::PackageFile;
use flate2::bufread::GzDecoder;

/// Links and devices are left out, as npm leaves them out. A path that leads out of the folder refuses the whole.
pub fn unpack(bytes: &[u8]) -> io::Result<Vec<PackageFile>> {
    let plain: Box<dyn Read> =
        if bytes.starts_with(b"\x1f\x8b") { Box::new(GzDecoder::new(bytes)) } else { Box::new(bytes) };
    let mut archive = tar::Archive::new(plain.take(MAX_HELD_BYTES as u64));
    let mut files = Vec::new();
    let too_large = || io::Error::other(format!("it unpacks to more than {} MB", MAX_HELD_BYTES >> 20));
    for entry in archive.entries()? {
        let mut entry = entry?;
        let name = String::from_utf8_lossy(&entry.path_bytes()).replace('\\', "/");
        let kind = entry.header().entry_type();
        if name.starts_with('/') || name.split('/').any(|part| part == "..") {
            return Err(io::Error::other(format!("it has a path that leaves its folder: {name}")));
        }
        let parts: Vec<&str> = name.split('/').skip(1).filter(|part| !["", "."].contains(part)).collect();
        if !(kind.is_file() || kind.is_contiguous()) || parts.is_empty() || name.ends_with('/') {
            continue;
        }
        if entry.raw_file_position().saturating_add(entry.size()) >= MAX_HELD_BYTES as u64 {
            return Err(too_large());
        }
        let is_executable = entry.header().mode().is_ok_and(|mode| mode & 0o111 != 0);
        let mut bytes = Vec::with_capacity(entry.size() as usize);
        if entry.read_to_end(&mut bytes)? as u64 != entry.size() {
            return Err(io::Error::other(format!("it ends in the middle of {name}")));
        }
        files.push(PackageFile { path: parts.join("/"), is_executable, bytes });
    }
    if files.is_empty() { Err(io::Error::other("it has no files")) } else { Ok(files) }
}
