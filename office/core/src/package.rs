//! The zip container of Office files: its parts and the relationships between them.

use std::collections::HashMap;
use std::io::{self, Cursor, Read, Write};

use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::error::{Error, Result};
use crate::xml::{self, Element};

const MAX_UNPACKED_MB: u64 = 500;
/// A part that is parsed whole takes about ten times its size in memory.
const MAX_PARSED_MB: u64 = 60;
const MB: u64 = 1_000_000;

pub struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// Counts down, because a small file can refer to one part again and again.
    bytes_left: u64,
    by_loose_name: HashMap<String, usize>,
}

/// A part that is being unpacked. It fails past the limit, since declared sizes can lie.
pub struct Part<'a> {
    source: Box<dyn Read + 'a>,
    bytes_left: &'a mut u64,
}

impl Read for Part<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        *self.bytes_left = self.bytes_left.checked_sub(length as u64).ok_or(io::ErrorKind::FileTooLarge)?;
        Ok(length)
    }
}

impl Part<'_> {
    /// Unpacks the rest, and so compares the checksum.
    pub fn finish(mut self) -> Result<()> {
        io::copy(&mut self, &mut io::sink()).map(drop).map_err(|error| unpacking_error(&error))
    }
}

pub fn unpacking_error(error: &io::Error) -> Error {
    if error.kind() == io::ErrorKind::FileTooLarge { too_large_unpacked() } else { Error::damaged(error) }
}

/// Office ignores the case of a part's name, and some zip libraries write backslashes.
fn loose(name: &str) -> String {
    name.to_ascii_lowercase().replace('\\', "/")
}

pub struct Relationship {
    pub id: String,
    /// The last word of the type's address, such as `header` or `hyperlink`.
    pub kind: String,
    /// A part's name, or an address outside the file.
    pub target: String,
}

impl Relationship {
    /// The address of each hyperlink, by its id.
    pub fn links(all: Vec<Self>) -> HashMap<String, String> {
        all.into_iter().filter(|link| link.kind == "hyperlink").map(|link| (link.id, link.target)).collect()
    }
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
        let mut declared = 0_u64;
        for index in 0..archive.len() {
            declared = declared.saturating_add(archive.by_index_raw(index).map_err(unreadable)?.size());
        }
        if declared > MAX_UNPACKED_MB * MB {
            return Err(too_large_unpacked());
        }
        let names = archive.file_names().enumerate();
        let by_loose_name = names.filter_map(|(index, name)| Some((loose(&name.ok()?), index))).collect();
        Ok(Self { archive, bytes_left: MAX_UNPACKED_MB * MB, by_loose_name })
    }

    pub fn has(&self, part: &str) -> bool {
        self.index(part).is_some()
    }

    fn index(&self, part: &str) -> Option<usize> {
        self.archive.index_for_name(part).or_else(|| self.by_loose_name.get(&loose(part)).copied())
    }

    /// Unpacks the chosen parts, to compare their checksums.
    pub fn verify(&mut self, is_chosen: impl Fn(&str) -> bool) -> Result<()> {
        self.names().iter().filter(|name| is_chosen(name)).try_for_each(|name| self.part(name)?.finish())
    }

    pub fn part(&mut self, name: &str) -> Result<Part<'_>> {
        let index = self.index(name).ok_or_else(|| Error::damaged(format!("{name} is missing")))?;
        let source = Box::new(self.archive.by_index(index).map_err(unreadable)?);
        Ok(Part { source, bytes_left: &mut self.bytes_left })
    }

    pub fn names(&self) -> Vec<String> {
        self.archive.file_names().flatten().map(String::from).collect()
    }

    pub fn bytes(&mut self, name: &str) -> Result<Vec<u8>> {
        self.unpack(name, self.bytes_left)?.ok_or_else(too_large_unpacked)
    }

    pub fn text(&mut self, name: &str) -> Result<String> {
        let too_large = || Error::too_large(format!("{MAX_PARSED_MB} MB of XML in one part"));
        Ok(encoding_rs::UTF_8.decode(&self.unpack(name, MAX_PARSED_MB * MB)?.ok_or_else(too_large)?).0.into_owned())
    }

    /// `None` if the part has more than `limit` bytes.
    fn unpack(&mut self, name: &str, limit: u64) -> Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        self.part(name)?.take(limit + 1).read_to_end(&mut bytes).map_err(|error| unpacking_error(&error))?;
        Ok((bytes.len() as u64 <= limit).then_some(bytes))
    }

    /// The part that holds the workbook, document or deck.
    pub fn main_part(&mut self) -> Result<Option<String>> {
        let relationships = self.relationships("")?;
        Ok(relationships.into_iter().find(|found| found.kind == "officeDocument").map(|found| found.target))
    }

    /// What `part` refers to. Parts that are missing from the file are left out.
    pub fn relationships(&mut self, part: &str) -> Result<Vec<Relationship>> {
        let (folder, file) = part.rsplit_once('/').unwrap_or(("", part));
        let resolve = |target: &str| deskhand_process::absolute(folder, target)[1..].to_owned();
        let list = resolve(&format!("_rels/{file}.rels"));
        if !self.has(&list) {
            return Ok(Vec::new());
        }
        let text = self.text(&list)?;
        let document = xml::parse(&text)?;
        let relationships = document.root_element().all("Relationship").filter_map(|node| {
            let target = node.get("Target")?;
            let target = match node.get("TargetMode") {
                Some("External") => target.to_owned(),
                _ => Some(resolve(target)).filter(|name| self.has(name))?,
            };
            Some(Relationship {
                id: node.get("Id")?.into(),
                kind: node.get("Type")?.rsplit('/').next()?.into(),
                target,
            })
        });
        Ok(relationships.collect())
    }
}

fn too_large_unpacked() -> Error {
    Error::too_large(format!("{MAX_UNPACKED_MB} MB once unpacked"))
}

fn unreadable(error: ZipError) -> Error {
    match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Error::encrypted(),
        error => Error::damaged(error),
    }
}

/// Zips named parts. Every entry carries the same fixed date, so equal input gives equal bytes.
pub fn pack(parts: &[(String, Vec<u8>)]) -> Result<Vec<u8>> {
    let write = || -> zip::result::ZipResult<Vec<u8>> {
        let options = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Deflated);
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in parts {
            writer.start_file(name.as_str(), options)?;
            writer.write_all(bytes)?;
        }
        Ok(writer.finish()?.into_inner())
    };
    write().map_err(|error| Error::new(format!("the file could not be packed ({error})"), "Try with less content"))
}
