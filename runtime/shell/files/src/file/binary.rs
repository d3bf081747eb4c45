//! Documents, archives and media, by their first bytes.

use deskhand_shell_formats::time::{self, TimeZone};
use memchr::memmem;

use super::{Kind, has_at, little};
use crate::names::masked;

/// Where a mark is, the mark, its description and its MIME type.
const MARKS: &[(usize, &[u8], &str, &str)] = &[
    (257, b"ustar  \0", "POSIX tar archive (GNU)", "application/x-tar"),
    (257, b"ustar\0", "POSIX tar archive", "application/x-tar"),
    (0, b"PK\x05\x06", "Zip archive data (empty)", "application/zip"),
    (0, b"\xfd7zXZ\0\0\x04", "XZ compressed data, checksum CRC64", "application/x-xz"),
    (0, b"\xfd7zXZ\0", "XZ compressed data", "application/x-xz"),
    (0, b"\x28\xb5\x2f\xfd", "Zstandard compressed data (v0.8+), Dictionary ID: None", "application/zstd"),
    (0, b"7z\xbc\xaf\x27\x1c", "7-zip archive data", "application/x-7z-compressed"),
    (0, b"Rar!\x1a\x07", "RAR archive data", "application/x-rar"),
    (0, b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Composite Document File V2 Document", "application/x-ole-storage"),
    (0, b"{\\rtf1\\ansi", "Rich Text Format data, version 1, ANSI", "text/rtf"),
    (0, b"{\\rtf1", "Rich Text Format data, version 1", "text/rtf"),
    (0, b"%!PS", "PostScript document text", "application/postscript"),
    (0, b"SQLite format 3\0", "SQLite 3.x database", "application/vnd.sqlite3"),
    (0, b"PAR1\x15", "Apache Parquet", "application/octet-stream"),
    (0, b"\0asm\x01", "WebAssembly (wasm) binary module version 0x1 (MVP)", "application/wasm"),
    (0, b"\x7fELF", "ELF executable", "application/x-executable"),
    (0, b"MZ\x90\0", "PE32 executable, for MS Windows", "application/vnd.microsoft.portable-executable"),
    (0, b"II*\0", "TIFF image data, little-endian", "image/tiff"),
    (0, b"MM\0*", "TIFF image data, big-endian", "image/tiff"),
    (0, b"8BPS\0", "Adobe Photoshop Image", "image/vnd.adobe.photoshop"),
    (4, b"ftypheic", "ISO Media, HEIF Image HEVC Main or Main Still Picture Profile", "image/heic"),
    (4, b"ftypavif", "ISO Media, AVIF Image", "image/avif"),
    (4, b"ftypqt  ", "ISO Media, Apple QuickTime movie", "video/quicktime"),
    (4, b"ftypM4A ", "ISO Media, Apple iTunes ALAC/AAC-LC (.M4A) Audio", "audio/x-m4a"),
    (4, b"ftyp", "ISO Media, MP4", "video/mp4"),
    (0, b"\x1a\x45\xdf\xa3", "Matroska data", "video/x-matroska"),
    (8, b"WAVEfmt ", "RIFF (little-endian) data, WAVE audio", "audio/x-wav"),
    (8, b"AVI LIST", "RIFF (little-endian) data, AVI", "video/x-msvideo"),
    (0, b"ID3\x03", "Audio file with ID3 version 2.3.0", "audio/mpeg"),
    (0, b"ID3\x04", "Audio file with ID3 version 2.4.0", "audio/mpeg"),
    (0, b"\xff\xfb", "MPEG ADTS, layer III, v1", "audio/mpeg"),
    (0, b"OggS\0", "Ogg data", "audio/ogg"),
    (0, b"fLaC\0", "FLAC audio bitstream data", "audio/flac"),
    (0, b"\0\x01\0\0\0", "TrueType Font data", "font/sfnt"),
    (0, b"OTTO\0", "OpenType font data", "application/vnd.ms-opentype"),
    (0, b"wOFF", "Web Open Font Format", "font/woff"),
    (0, b"wOF2", "Web Open Font Format (Version 2)", "font/woff2"),
];

const OFFICE: [(&[u8], &str, &str); 3] = [
    (b"word/", "Microsoft Word 2007+", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
    (b"xl/", "Microsoft Excel 2007+", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    (
        b"ppt/",
        "Microsoft PowerPoint 2007+",
        "application/vnd.openxmlformats-officedocument.presentationml.presentation",
    ),
];

/// Packages whose first member names their type.
const SELF_NAMED: [(&str, &str); 4] = [
    ("OpenDocument Text", "application/vnd.oasis.opendocument.text"),
    ("OpenDocument Spreadsheet", "application/vnd.oasis.opendocument.spreadsheet"),
    ("OpenDocument Presentation", "application/vnd.oasis.opendocument.presentation"),
    ("EPUB document", "application/epub+zip"),
];

pub fn identify(bytes: &[u8], last: &[u8]) -> Option<Kind> {
    match bytes {
        [b'P', b'K', 3, 4, ..] => zip(bytes),
        [0x1f, 0x8b, ..] => gzip(bytes, last),
        [b'%', b'P', b'D', b'F', b'-', ..] => Some(pdf(bytes)),
        [b'B', b'Z', b'h', level @ b'1'..=b'9', ..] => Some(Kind::binary(
            format!("bzip2 compressed data, block size = {}00k", level - b'0'),
            "application/x-bzip2",
        )),
        _ => MARKS
            .iter()
            .find(|(at, mark, ..)| has_at(bytes, *at, mark))
            .map(|(.., words, mime)| Kind::binary(*words, mime)),
    }
}

fn zip(bytes: &[u8]) -> Option<Kind> {
    let has_member = |start: &[u8]| memmem::find_iter(bytes, b"PK\x03\x04").any(|at| has_at(bytes, at + 30, start));
    let office = OFFICE.iter().find(|(dir, ..)| has_member(dir) && has_member(b"[Content_Types].xml"));
    let named =
        SELF_NAMED.iter().find(|(_, mime)| has_at(bytes, 30, b"mimetype") && has_at(bytes, 38, mime.as_bytes()));
    if let Some((words, mime)) = office.map(|(_, words, mime)| (*words, *mime)).or(named.copied()) {
        return Some(Kind::binary(words, mime));
    }
    let (version, method) = (little(bytes, 4, 1)?, if little(bytes, 8, 2)? == 0 { "store" } else { "deflate" });
    let words = format!(
        "Zip archive data, at least v{}.{} to extract, compression method={method}",
        version / 10,
        version % 10
    );
    Some(Kind::binary(words, "application/zip"))
}

fn gzip(bytes: &[u8], last: &[u8]) -> Option<Kind> {
    const HAS_EXTRA_OR_NAME: u8 = 0b1100;
    const HAS_NAME: u8 = 0b1000;
    let [_, _, _, flags, _, _, _, _, effort, system, ref rest @ ..] = *bytes else { return None };
    let mut words = String::from("gzip compressed data");
    if flags & HAS_EXTRA_OR_NAME == HAS_NAME {
        words += &format!(", was \"{}\"", masked(&String::from_utf8_lossy(rest.split(|byte| *byte == 0).next()?)));
    }
    if let seconds @ 1.. = little(bytes, 4, 4)? {
        words += &time::strftime(", last modified: %c", &time::at_seconds(seconds as i64, &TimeZone::UTC)?);
    }
    words += match effort {
        2 => ", max compression",
        4 => ", max speed",
        _ => "",
    };
    words += if system == 3 { ", from Unix" } else { "" };
    Some(Kind::binary(format!("{words}, original size modulo 2^32 {}", little(last, 0, 4)?), "application/gzip"))
}

fn pdf(bytes: &[u8]) -> Kind {
    let mut words =
        format!("PDF document, version {}", masked(&String::from_utf8_lossy(&bytes[5..bytes.len().min(8)])));
    let count = |at: usize| {
        let rest = bytes[at + b"/Count ".len()..].iter().take_while(|byte| byte.is_ascii_digit());
        rest.map(|digit| char::from(*digit)).collect::<String>().parse::<u32>().ok()
    };
    // Outlines have counts too, so only one beside `/Pages` is taken.
    let is_of_pages = |at: &usize| {
        let start = memmem::rfind(&bytes[at.saturating_sub(1 << 16)..*at], b" obj")
            .map_or(*at, |found| at.saturating_sub(1 << 16) + found);
        let object = &bytes[start..bytes.len().min(at + (1 << 16))];
        memmem::find(&object[..memmem::find(object, b"endobj").unwrap_or(object.len())], b"/Pages").is_some()
    };
    if let Some(pages) = memmem::find_iter(bytes, b"/Count ").take(10_000).filter(is_of_pages).filter_map(count).max() {
        words += &format!(", {pages} pages");
    }
    Kind::binary(words, "application/pdf")
}
