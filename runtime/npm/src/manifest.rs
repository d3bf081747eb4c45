//! A package.json of the user's, which is written back as it was laid out.

use deskhand_shell_kit::system::absolute;
use deskhand_shell_kit::{Context, FileErrorKind};

use crate::error::{Error, Result};
use crate::json::{Json, Style, collate};
use crate::package::{Kind, Package};

#[derive(Clone)]
pub struct Manifest {
    pub dir: String,
    pub json: Json,
    pub style: Style,
    pub exists: bool,
}

impl Manifest {
    pub fn empty(dir: &str) -> Self {
        Self { dir: dir.into(), json: Json::object(), style: Style::default(), exists: false }
    }

    /// An empty one if there is no file.
    pub async fn read(context: &Context, dir: &str) -> Result<Self> {
        let empty = Self::empty(dir);
        let Some(bytes) = read_if_there(context, &empty.path()).await? else { return Ok(empty) };
        let json =
            Json::parse(&bytes).and_then(|json| json.is_object().then_some(json).ok_or("it is not an object".into()));
        let json = json.map_err(|reason| Error::new("EJSONPARSE", format!("Invalid {}: {reason}", empty.path())))?;
        Ok(Self { json, style: Style::of(&bytes), exists: true, ..empty })
    }

    pub fn required(&self) -> Result<&Self> {
        let message = || {
            format!("Could not read {}: there is none. Go to the project's folder, or run `npm init -y`", self.path())
        };
        if self.exists { Ok(self) } else { Err(Error::new("ENOENT", message())) }
    }

    pub fn path(&self) -> String {
        absolute(&self.dir, "package.json")
    }

    pub fn name(&self) -> &str {
        self.json.get("name").text().unwrap_or_else(|| self.dir.rsplit('/').next().unwrap_or_default())
    }

    pub fn package(&self) -> Package {
        Package::from_manifest(self.name(), &self.json, true)
    }

    pub fn text(&self) -> String {
        self.style.print(&self.json)
    }

    pub async fn write(&self, context: &Context) -> Result<()> {
        context.write(&self.path(), self.text().into_bytes()).await.map_err(Error::about(&self.path()))
    }

    pub fn dependency(&self, name: &str) -> Option<(Kind, &str)> {
        Kind::SECTIONS.into_iter().rev().find_map(|kind| Some((kind, self.json.get(kind.section()).get(name).text()?)))
    }

    /// Moves it out of any other section, except that a peer may be installed for development as well.
    pub fn set_dependency(&mut self, name: &str, text: &str, kind: Kind) {
        let may_stay =
            |other: Kind| other == kind || matches!((kind, other), (Kind::Peer, Kind::Dev) | (Kind::Dev, Kind::Peer));
        Kind::SECTIONS
            .into_iter()
            .filter(|other| !may_stay(*other))
            .for_each(|other| self.remove_from(other.section(), name));
        let section = self.json.member(kind.section()).members();
        let later = || section.keys().position(|other| collate(name, other).is_lt());
        let index = section.get_index_of(name).or_else(later).unwrap_or(section.len());
        section.shift_insert(index, name.into(), text.into());
    }

    pub fn remove_dependency(&mut self, name: &str) {
        let sections = Kind::SECTIONS.map(Kind::section).into_iter().chain(["peerDependenciesMeta"]);
        sections.for_each(|section| self.remove_from(section, name));
    }

    fn remove_from(&mut self, section: &str, name: &str) {
        let Some(entries) = self.json.members().get_mut(section) else { return };
        if entries.remove(name).is_some() && entries.is_empty() {
            self.json.remove(section);
        }
    }
}

pub async fn read_if_there(context: &Context, path: &str) -> Result<Option<Vec<u8>>> {
    match context.read(path).await {
        Err(error) if matches!(error.kind, FileErrorKind::NotFound | FileErrorKind::NotDir) => Ok(None),
        read => read.map(Some).map_err(Error::about(path)),
    }
}
