//! How git lays out its objects and its index.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use deskhand_shell_kit::text;
use sha1::{Digest, Sha1};

use crate::store::high_first_number;

pub const TREE: u32 = 0o40000;
pub const LINK: u32 = 0o120000;
pub const SUBMODULE: u32 = 0o160000;

/// All zeros stands for nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub [u8; 20]);

impl Id {
    /// Every repository has it, stored or not.
    pub const EMPTY_TREE: Self =
        Self(*b"\x4b\x82\x5d\xc6\x42\xcb\x6e\xb9\xa0\x60\xe5\x4b\xf8\xd6\x92\x88\xfb\xee\x49\x04");

    pub fn parse(hex: &str) -> Option<Self> {
        let bytes: Option<Vec<u8>> =
            (0..20).map(|at| u8::from_str_radix(hex.get(2 * at..2 * at + 2)?, 16).ok()).collect();
        Self::from_start(&bytes.filter(|_| hex.len() == 40)?)
    }

    pub fn from_start(bytes: &[u8]) -> Option<Self> {
        bytes.first_chunk().copied().map(Self)
    }

    pub fn of_blob(data: &[u8]) -> Self {
        Self(Sha1::new().chain_update(format!("blob {}\0", data.len())).chain_update(data).finalize().into())
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(formatter, "{byte:02x}"))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Commit,
    Tree,
    Blob,
    Tag,
}

impl Kind {
    /// In the order of their numbers in a pack.
    pub const ALL: [Self; 4] = [Self::Commit, Self::Tree, Self::Blob, Self::Tag];

    pub fn name(self) -> &'static str {
        ["commit", "tree", "blob", "tag"][self as usize]
    }
}

#[derive(Clone)]
pub struct Object {
    pub kind: Kind,
    pub data: Rc<Vec<u8>>,
}

#[derive(Clone, Default)]
pub struct Person {
    pub name: String,
    pub email: String,
    pub seconds: i64,
    /// Hours and minutes as one decimal number, such as -530.
    pub zone: i16,
}

impl Person {
    pub fn identity(&self) -> String {
        format!("{} <{}>", self.name, self.email)
    }

    pub fn parse(line: &str) -> Option<Self> {
        let (name, rest) = line.split_once('<')?;
        let (email, rest) = rest.split_once('>')?;
        let (seconds, zone) = rest.trim().split_once(' ')?;
        Some(Self {
            name: name.trim_end().into(),
            email: email.into(),
            seconds: seconds.parse().ok()?,
            zone: zone.parse().unwrap_or(0),
        })
    }
}

/// Also an annotated tag, whose `tree` is what it points to.
#[derive(Clone, Default)]
pub struct Commit {
    pub id: Id,
    pub tree: Id,
    pub parents: Vec<Id>,
    pub author: Person,
    pub committer: Person,
    pub message: String,
    pub tag_name: String,
}

impl Commit {
    pub fn parse(id: Id, data: &[u8]) -> Option<Self> {
        let text = text::decode(data);
        let (headers, message) = text.split_once("\n\n").unwrap_or((&text, ""));
        let mut commit = Self { id, message: message.into(), ..Self::default() };
        for (name, value) in headers.lines().filter_map(|line| line.split_once(' ')) {
            match name {
                "tree" | "object" => commit.tree = Id::parse(value)?,
                "tag" => commit.tag_name = value.into(),
                "parent" => commit.parents.push(Id::parse(value)?),
                "author" | "tagger" => commit.author = Person::parse(value).unwrap_or_default(),
                "committer" => commit.committer = Person::parse(value).unwrap_or_default(),
                _ => {}
            }
        }
        Some(commit)
    }

    /// The first paragraph on one line, and what follows the blank lines after it.
    pub fn subject_and_body(&self) -> (String, String) {
        let is_blank = |line: &&str| line.trim_ascii().is_empty();
        let mut lines = self.message.split_inclusive('\n').skip_while(is_blank);
        let subject: Vec<_> = lines.by_ref().take_while(|line| !is_blank(line)).map(str::trim_ascii_end).collect();
        (subject.join(" "), lines.skip_while(is_blank).collect())
    }

    pub fn subject(&self) -> String {
        self.subject_and_body().0
    }
}

/// A mode of 0 means that there is no file.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct File {
    pub mode: u32,
    pub id: Id,
    /// For a submodule on disk.
    pub has_edits: bool,
    pub has_untracked: bool,
}

impl File {
    pub fn new(mode: u32, id: Id) -> Self {
        Self { mode, id, ..Self::default() }
    }

    pub fn kind(self) -> Kind {
        match self.mode {
            TREE => Kind::Tree,
            SUBMODULE => Kind::Commit,
            _ => Kind::Blob,
        }
    }

    pub fn is_regular(self) -> bool {
        self.mode >> 12 == 0o10
    }
}

pub type Files = BTreeMap<String, File>;

/// A directory's name ends with a slash.
pub fn parse_tree(mut data: &[u8]) -> Option<Files> {
    let mut files = Files::new();
    while !data.is_empty() {
        let end = memchr::memchr(0, data)?;
        let head = text::decode(&data[..end]);
        let (mode, name) = head.split_once(' ')?;
        let file = File::new(u32::from_str_radix(mode, 8).ok()?, Id::from_start(&data[end + 1..])?);
        files.insert(if file.mode == TREE { format!("{name}/") } else { name.into() }, file);
        data = &data[end + 21..];
    }
    Some(files)
}

#[derive(Default)]
pub struct Entry {
    pub file: File,
    /// In a conflict, the base, ours and theirs.
    pub conflict: Option<Box<[File; 3]>>,
    /// The size and time of the file on disk when git last saw it.
    pub size: u32,
    pub modified_ms: u64,
    /// It is assumed to be unchanged, or is outside a sparse checkout.
    pub is_unwatched: bool,
    /// Added with `-N`.
    pub is_intended: bool,
}

impl Entry {
    pub fn stage(&self, number: usize) -> Option<File> {
        match (&self.conflict, number) {
            (None, 0) => Some(self.file),
            (Some(files), 1..=3) => Some(files[number - 1]).filter(|file| file.mode != 0),
            _ => None,
        }
    }

    pub fn versions(&self) -> impl Iterator<Item = File> {
        (0..4).filter_map(|number| self.stage(number))
    }
}

pub type Index = BTreeMap<String, Entry>;

/// Versions 2 to 4. A split or sparse index gives `None`, as a damaged one does.
pub fn parse_index(mut data: &[u8]) -> Option<Index> {
    let number = |bytes: &[u8]| bytes.iter().fold(0, |number, byte| number << 8 | u32::from(*byte));
    let header = data.split_off(..12)?.strip_prefix(b"DIRC")?;
    let version = Some(number(&header[..4])).filter(|version| (2..=4).contains(version))?;
    let (mut index, mut path) = (Index::new(), Vec::new());
    for _ in 0..number(&header[4..]) {
        let (before, fixed) = (data.len(), data.split_off(..62)?);
        let (field, flags) = (|at: usize| number(&fixed[4 * at..4 * at + 4]), number(&fixed[60..]));
        let more_flags = if flags & 0x4000 == 0 { 0 } else { number(data.split_off(..2)?) };
        let dropped = if version == 4 { high_first_number(&mut data)?.try_into().ok()? } else { path.len() };
        path.truncate(path.len().checked_sub(dropped)?);
        path.extend_from_slice(data.split_off(..memchr::memchr(0, data)?)?);
        data.split_off(..if version == 4 { 1 } else { 8 - (before - data.len()) % 8 })?;
        let entry = index.entry(text::decode(&path).into()).or_default();
        let file = File::new(field(6), Id::from_start(&fixed[40..])?);
        if let Some(stage) = (flags as usize >> 12 & 3).checked_sub(1) {
            entry.conflict.get_or_insert_default()[stage] = file;
        }
        *entry = Entry {
            file,
            conflict: entry.conflict.take(),
            size: field(9),
            modified_ms: u64::from(field(2)) * 1000 + u64::from(field(3)) / 1_000_000,
            is_unwatched: flags & 0x8000 != 0 || more_flags & 0x4000 != 0,
            is_intended: more_flags & 0x2000 != 0,
        };
    }
    while data.len() > 20 {
        // An extension in lower case changes the meaning of the entries.
        let header = data.split_off(..8).filter(|header| header[0].is_ascii_uppercase())?;
        data.split_off(..number(&header[4..]) as usize)?;
    }
    Some(index)
}

pub fn is_binary(data: &[u8]) -> bool {
    data[..data.len().min(8000)].contains(&0)
}
