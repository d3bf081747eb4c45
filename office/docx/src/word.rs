//! An open document. Its parts are parsed on first use, and only those that changed are written back.

use std::collections::{BTreeMap, BTreeSet};

use deskhand_office_core::dom::Element;
use deskhand_office_core::editor::Editor;
use deskhand_office_core::error::{Error, Result};

use crate::markup::{Markup, WORD, drop_indentation, element};

pub const CONTENT_TYPE: &str = "application/vnd.openxmlformats-officedocument.wordprocessingml";

pub struct Word<'a> {
    pub editor: Editor<'a>,
    pub main: String,
    parts: BTreeMap<String, Element>,
}

/// A part that holds text.
#[derive(Clone)]
pub struct Story {
    /// `body`, or the kind of its relationship.
    pub kind: &'static str,
    pub part: String,
}

impl<'a> Word<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let mut editor = Editor::open(bytes)?;
        let main = editor.related("", "officeDocument")?.ok_or_else(|| Error::damaged("its main part is missing"))?;
        let mut word = Self { editor, main, parts: BTreeMap::new() };
        word.root()?.child("body").ok_or_else(|| Error::damaged("it has no body"))?;
        Ok(word)
    }

    pub fn open_to_change(bytes: &'a [u8]) -> Result<Self> {
        let mut word = Self::open(bytes)?;
        if word.root()?.get("xmlns:w") != Some(WORD) {
            let next_step = "Ask for a copy saved as an ordinary Word Document";
            return Err(Error::new("it is in Strict Open XML, which office can only read", next_step));
        }
        Ok(word)
    }

    pub fn part(&mut self, name: &str) -> Result<&mut Element> {
        if !self.parts.contains_key(name) {
            self.parts.insert(name.into(), load(&mut self.editor, name)?);
        }
        Ok(self.parts.entry(name.into()).or_default())
    }

    pub fn root(&mut self) -> Result<&mut Element> {
        self.part(&self.main.clone())
    }

    pub fn body(&mut self) -> Result<&mut Element> {
        Ok(self.root()?.ensure("body", &[]))
    }

    pub fn related(&mut self, kind: &str) -> Result<Option<String>> {
        self.editor.related(&self.main, kind)
    }

    /// The styles, the numbering or the like. Empty if the document has none.
    pub fn copy_of(&mut self, kind: &str) -> Result<Element> {
        self.related(kind)?.map_or_else(|| Ok(element(kind)), |name| self.part(&name).cloned())
    }

    /// The name of the part of this kind, which is added if it is missing.
    pub fn ensure(&mut self, kind: &str) -> Result<String> {
        self.related(kind)?.map_or_else(|| Ok(self.add(kind, &format!("word/{kind}.xml"), kind)?.0), Ok)
    }

    /// Adds an empty part, and returns its name and the id that the main part knows it by.
    pub fn add(&mut self, kind: &str, pattern: &str, root: &str) -> Result<(String, String)> {
        let empty = element(root).with("xmlns:w", WORD).to_part();
        let name = self.editor.add(pattern, &format!("{CONTENT_TYPE}.{kind}+xml"), empty)?;
        self.parts.remove(&name);
        let id = self.editor.relate(&self.main, kind, &name)?;
        Ok((name, id))
    }

    /// In the order that their paragraphs are numbered.
    pub fn stories(&mut self) -> Result<Vec<Story>> {
        let related = self.editor.relationships(&self.main)?;
        let mut stories = vec![Story { kind: "body", part: self.main.clone() }];
        for kind in ["header", "footer", "footnotes", "endnotes"] {
            let parts = related.iter().filter(|link| link.kind == kind && self.editor.has(&link.target));
            let parts: BTreeSet<_> = parts.map(|link| &link.target).collect();
            stories.extend(parts.into_iter().map(|part| Story { kind, part: part.clone() }));
        }
        Ok(stories)
    }

    /// The ids of the pictures, charts and links that a part shows.
    pub fn used_links(&mut self, part: &str) -> Result<BTreeSet<String>> {
        let mut ids: BTreeSet<_> = self.editor.relationships(part)?.into_iter().map(|link| link.id).collect();
        let attributes = self.part(part)?.descendants().flat_map(|found| &found.attributes);
        let used: BTreeSet<_> = attributes.map(|(_, value)| value).filter(|value| ids.contains(*value)).collect();
        ids.retain(|id| used.contains(id));
        Ok(ids)
    }

    /// A picture that was taken off the page must not stay hidden in the file.
    pub fn drop_unused_links(&mut self, part: &str, used_before: &BTreeSet<String>) -> Result<()> {
        used_before.difference(&self.used_links(part)?).try_for_each(|id| self.editor.unrelate(part, id))
    }

    pub fn finish(mut self) -> Result<Vec<u8>> {
        for (name, root) in self.parts {
            if self.editor.has(&name) && root != load(&mut self.editor, &name)? {
                self.editor.put(&name, root.to_part());
            }
        }
        self.editor.finish()
    }
}

/// Parses a part, and gives its vocabulary the usual prefix if it has another.
fn load(editor: &mut Editor, name: &str) -> Result<Element> {
    let mut root = editor.xml(name)?;
    if root.kind().is_empty() {
        let own = root.name.split_once(':').map_or("xmlns".into(), |(prefix, _)| format!("xmlns:{prefix}"));
        let namespace = root.get(&own).unwrap_or(WORD).to_owned();
        let declarations = root.attributes.iter().filter(|(_, value)| *value == namespace);
        let prefixes: Vec<String> =
            declarations.filter_map(|(name, _)| Some(name.strip_prefix("xmlns:")?.into())).collect();
        let rename = |name: &mut String, takes_default: bool| match name.split_once(':') {
            Some((prefix, local)) if prefixes.iter().any(|known| known == prefix) => *name = format!("w:{local}"),
            None if takes_default => *name = format!("w:{name}"),
            _ => {}
        };
        root.visit_mut(&mut |found| {
            rename(
                &mut found.name,
                own == "xmlns" && found.attributes.iter().all(|(name, value)| name != "xmlns" || *value == namespace),
            );
            found.attributes.iter_mut().for_each(|(name, _)| rename(name, false));
        });
        root.set("xmlns:w", namespace);
    }
    root.visit_mut(&mut drop_indentation);
    Ok(root)
}
