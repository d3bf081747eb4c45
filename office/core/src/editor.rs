//! Changing an Office file in place. A part that is not written keeps its bytes.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Write};

use deskhand_process::absolute;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::dom::Element;
use crate::error::{Error, Result};
use crate::package::{Package, Relationship};

pub const CONTENT_TYPES: &str = "[Content_Types].xml";
/// What most relationship types start with.
pub const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

pub struct Editor<'a> {
    original: &'a [u8],
    package: Package<'a>,
    /// In the file's order, then in the order of their making.
    names: Vec<String>,
    written: BTreeMap<String, Vec<u8>>,
}

impl<'a> Editor<'a> {
    pub fn open(original: &'a [u8]) -> Result<Self> {
        let package = Package::open(original)?;
        Ok(Self { original, names: package.names(), package, written: BTreeMap::new() })
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn has(&self, part: &str) -> bool {
        self.names.iter().any(|name| name == part)
    }

    pub fn bytes(&mut self, part: &str) -> Result<Vec<u8>> {
        match self.written.get(part) {
            Some(bytes) => Ok(bytes.clone()),
            None if self.has(part) => self.package.bytes(part),
            None => Err(Error::damaged(format!("{part} is missing"))),
        }
    }

    pub fn xml(&mut self, part: &str) -> Result<Element> {
        match self.written.get(part) {
            Some(bytes) => Element::parse(&String::from_utf8_lossy(bytes)),
            None => Element::parse(&self.package.text(part)?),
        }
    }

    /// Replaces a part, or adds one whose content type is already declared.
    pub fn put(&mut self, part: &str, bytes: Vec<u8>) {
        if !self.has(part) {
            self.names.push(part.into());
        }
        self.written.insert(part.into(), bytes);
    }

    /// Rewrites a part, unless `change` leaves it as it was.
    pub fn change<T>(&mut self, part: &str, change: impl FnOnce(&mut Element) -> T) -> Result<T> {
        let before = self.xml(part)?;
        let mut root = before.clone();
        let result = change(&mut root);
        if root != before {
            self.put(part, root.to_part());
        }
        Ok(result)
    }

    /// Adds a part and returns its name. A `#` in `pattern` becomes the first number that is free.
    pub fn add(&mut self, pattern: &str, content_type: &str, bytes: Vec<u8>) -> Result<String> {
        let taken: BTreeSet<_> = self.names.iter().map(|name| name.to_lowercase()).collect();
        let mut candidates = (1..=taken.len() + 1).map(|number| pattern.replace('#', &number.to_string()));
        let name = candidates.find(|name| !taken.contains(&name.to_lowercase())).unwrap_or_else(|| pattern.into());
        self.put(&name, bytes);
        self.set_content_type(&name, content_type).map(|()| name)
    }

    pub fn set_content_type(&mut self, part: &str, content_type: &str) -> Result<()> {
        let name = format!("/{part}");
        self.change(CONTENT_TYPES, |types| {
            types.remove(|entry| entry.get("PartName") == Some(&name));
            types.push(sibling(types, "Override").with("PartName", &name).with("ContentType", content_type));
        })
    }

    /// What `part` refers to, with targets as part names. `""` is the package itself.
    pub fn relationships(&mut self, part: &str) -> Result<Vec<Relationship>> {
        Ok(self.links(part)?.into_iter().map(|(relationship, _)| relationship).collect())
    }

    /// Each relationship, and whether it points outside the file.
    pub fn links(&mut self, part: &str) -> Result<Vec<(Relationship, bool)>> {
        let list = self.spelled(&list_of(part));
        if !self.has(&list) {
            return Ok(Vec::new());
        }
        let list = self.xml(&list)?;
        let link = |entry: &Element| {
            let (target, is_external) = (entry.get("Target")?, entry.get("TargetMode") == Some("External"));
            let target =
                if is_external { target.into() } else { self.spelled(&absolute(folder_of(part), target)[1..]) };
            Some((
                Relationship {
                    id: entry.get("Id")?.into(),
                    kind: entry.get("Type")?.rsplit('/').next()?.into(),
                    target,
                },
                is_external,
            ))
        };
        Ok(list.elements().filter_map(link).collect())
    }

    /// The first part of this kind that `part` refers to.
    pub fn related(&mut self, part: &str, kind: &str) -> Result<Option<String>> {
        Ok(self
            .relationships(part)?
            .into_iter()
            .find(|found| found.kind == kind && self.has(&found.target))
            .map(|found| found.target))
    }

    /// Returns the new relationship's id. `kind` is a whole address, or its last word. A hyperlink's target is external.
    pub fn relate(&mut self, part: &str, kind: &str, target: &str) -> Result<String> {
        let list = self.spelled(&list_of(part));
        if !self.has(&list) {
            let empty = Element::new("Relationships")
                .with("xmlns", "http://schemas.openxmlformats.org/package/2006/relationships");
            self.put(&list, empty.to_part());
        }
        self.change(&list, |list| {
            let taken: BTreeSet<_> = list.elements().filter_map(|entry| entry.get("Id")).collect();
            let id = (taken.len() + 1..)
                .map(|number| format!("rId{number}"))
                .find(|id| !taken.contains(id.as_str()))
                .unwrap_or_default();
            let address = if kind.contains('/') { kind.into() } else { format!("{RELATIONSHIPS}/{kind}") };
            let entry = sibling(list, "Relationship").with("Id", &id).with("Type", address);
            list.push(match kind {
                "hyperlink" => entry.with("Target", target).with("TargetMode", "External"),
                _ => entry.with("Target", relative(folder_of(part), target)),
            });
            id
        })
    }

    /// Removes a relationship, and the parts that could be reached only through it.
    pub fn unrelate(&mut self, part: &str, id: &str) -> Result<()> {
        let before = self.reachable()?;
        self.change(&self.spelled(&list_of(part)), |list| list.remove(|entry| entry.get("Id") == Some(id)))?;
        let lost: BTreeSet<_> = before
            .difference(&self.reachable()?)
            .flat_map(|part| [part.clone(), self.spelled(&list_of(part))])
            .collect();
        self.names.retain(|name| !lost.contains(name));
        self.written.retain(|name, _| !lost.contains(name));
        let is_lost =
            |entry: &Element| entry.get("PartName").is_some_and(|name| lost.contains(name.trim_start_matches('/')));
        self.change(CONTENT_TYPES, |types| types.remove(is_lost))
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        let write = || -> zip::result::ZipResult<Vec<u8>> {
            let mut original = ZipArchive::new(Cursor::new(self.original))?;
            let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
            for name in &self.names {
                match (self.written.get(name), original.index_for_name(name)) {
                    (Some(bytes), _) => {
                        writer.start_file(
                            name.as_str(),
                            SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Deflated),
                        )?;
                        writer.write_all(bytes)?;
                    }
                    (None, Some(index)) => writer.raw_copy_file(original.by_index_raw(index)?)?,
                    (None, None) => {}
                }
            }
            Ok(writer.finish()?.into_inner())
        };
        write().map_err(Error::damaged)
    }

    fn reachable(&mut self) -> Result<BTreeSet<String>> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![String::new()]);
        while let Some(part) = pending.pop() {
            let targets =
                self.links(&part)?.into_iter().filter(|(_, is_external)| !is_external).map(|(link, _)| link.target);
            pending.extend(targets.filter(|target| found.insert(target.clone())));
        }
        Ok(found)
    }

    /// Part names ignore case, and a target may escape what its part's name does not.
    fn spelled(&self, target: &str) -> String {
        let plain = percent_encoding::percent_decode_str(target).decode_utf8_lossy();
        let is_alike = |name: &&String| name.eq_ignore_ascii_case(target) || name.eq_ignore_ascii_case(&plain);
        self.names.iter().find(is_alike).map_or(target, String::as_str).into()
    }
}

/// The part that holds the relationships of `part`.
pub fn list_of(part: &str) -> String {
    absolute(folder_of(part), &format!("_rels/{}.rels", part.rsplit('/').next().unwrap_or_default()))[1..].into()
}

fn folder_of(part: &str) -> &str {
    part.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn relative(folder: &str, target: &str) -> String {
    let from: Vec<_> = folder.split('/').filter(|name| !name.is_empty()).collect();
    let to: Vec<_> = target.split('/').collect();
    let shared = from.iter().zip(&to).take_while(|(from, to)| from == to).count();
    "../".repeat(from.len() - shared) + &to[shared..].join("/")
}

/// A new element with the same prefix as `other`.
pub fn sibling(other: &Element, name: &str) -> Element {
    Element::new(&other.name.split_once(':').map_or(name.into(), |(prefix, _)| format!("{prefix}:{name}")))
}
